"""One run of the workflow: what it does at its start, in each rule, and at its end."""

import atexit
import logging
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from snakemake import benchmark

from mlreduce import paths
from mlreduce.errors import plain_messages
from mlreduce.experiment.terminal import REPORT, Progress, say
from mlreduce.files import require_replaceable
from mlreduce.migrations.folders import adopt_report, carry_on
from mlreduce.report import outputs
from mlreduce.results.folder import SCORE_FILES
from mlreduce.workflow.graph import Graph
from mlreduce.workflow.workers import StepFailed, step

# Snakemake's names of what it reports about itself and about each job.
_ROUTINE = {"job_info", "job_started", "job_finished", "group_info", "progress", "resources_info"}
_ROUTINE |= {"workflow_started"}


def _say_last(text: str) -> None:
    # Snakemake prints more after its handlers.
    atexit.register(say, text)


class Run:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.plan = graph, graph.plan
        self.results, self.figures = self.plan.store.folder, f"figures/{self.plan.config['name']}"
        self._progress, self._held = Progress([]), ExitStack()
        self._has_lock = False

    def leave_routine_to_the_log(self, logger: logging.Logger, is_dry: bool) -> None:
        """Keep Snakemake's account of each job off the terminal; in a study, all but errors."""

        def is_shown(record: logging.LogRecord) -> bool:
            event, text = str(getattr(record, "event", "")), record.getMessage()
            if event in _ROUTINE or StepFailed.__name__ in text:
                return False
            if is_dry or not self.graph.runs_the_study or "Nothing to be done" in text:
                return True
            return record.levelno > logging.WARNING and event != "job_error"

        for handler in logger.handlers:
            if (
                isinstance(handler, logging.StreamHandler)
                and type(handler) is not logging.FileHandler
            ):
                handler.addFilter(is_shown)

    def start(self, workflow: Any) -> None:
        # Under its default limit, each finished job leaves Snakemake a timer that polls until the
        # run ends. No option lifts the limit. One that the user has set stays.
        limit = workflow.scheduler.job_rate_limiter
        if limit and (limit.max_jobs, limit.timespan) == (100, 1):
            workflow.scheduler.job_rate_limiter = None
        # It would read all processes' memory twice a second, which slows short jobs by a tenth.
        benchmark.BENCHMARK_INTERVAL_SHORT = 4
        with plain_messages():
            # With `finished_only` no job runs, so it may report on a study that is under way.
            if self.graph.runs_the_study and not self.plan.config["finished_only"]:
                self._held.enter_context(self.plan.store.locked())
                self._has_lock = True
            if self.graph.runs_the_study:
                carry_on(self.plan.store, self.plan.config, self.plan.sources.values())
                waiting = (job for job in self.plan.jobs if not self.plan.is_finished(job))
                draws = any(job.name == "draw_report" for job in workflow.dag.needrun_jobs())
                self._progress = Progress(waiting, report=draws)
            # Snakemake deletes a job's outputs before it starts, whoever wrote them.
            for job in workflow.dag.needrun_jobs():
                if job.name in ("collect_scores", "draw_report", "run_notebook", "printed"):
                    adopt_report(Path(*Path(job.output[0]).parts[:2]), outputs.WITH_NOTEBOOKS)
                    require_replaceable(map(Path, job.output))

    def fetch(self, function: str, key: str, log: Any) -> None:
        source = self.graph.sources[key]
        options: Any = {
            "log": log,
            "shown": function == "convert",
            "fresh": source.kind == "catalogue",
        }
        step(f"experiment.converting:{function}", source, self.plan.config, **options)

    def split(self, output: Any, log: Any) -> None:
        point = self.graph.splits[str(output)]
        step("experiment.folds:write_folds", point.source, point.protocol, str(output), log=log)

    def perform(self, key: str, threads: int, log: Any) -> None:
        step("experiment.running:perform", self.graph.jobs[key], self.plan.store, threads, log=log)
        self._progress.finished(key)

    def score(self, key: str, output: Any, log: Any) -> None:
        # A report on a study that is under way has longer stamps, and leaves the study's alone.
        new = Path(str(output))
        for stamp in new.parent.glob(f"*.{key}.{'?' * len(new.suffix[1:])}"):
            stamp.unlink()
        jobs = (job for job in self.plan.jobs if job.point.source.key == key)
        runs = [run for job in jobs if job.step != "reduction" for run in job.runs]
        step("experiment.collect:scores_of", runs, self.plan.store, log=log)

    def draw_printed(self, log: Any) -> None:
        step("report.build:build_printed_report", "figures/printed", log=log)
        _say_last(f"The report is {Path('figures/printed', outputs.PAGE).resolve()}")

    def redraw(self, scores: Path, log: Any) -> None:
        """Rerun notebooks/ and draw figures/reference/."""
        for name in (f"notebooks/{name}.ipynb" for name in outputs.NOTEBOOKS):
            step(
                "report.execute:execute_notebook", paths.PROJECT / name, scores, Path(name), log=log
            )
        step("report.build:build_report", scores, "figures/reference", log=log)
        _say_last(f"The report is {Path('figures/reference', outputs.PAGE).resolve()}")

    def publish(self, log: Any) -> None:
        target = Path(self.plan.config["publish_to"])
        step("experiment.collect:publish", self.results, target, log=log)
        if target == Path("data/reference"):
            self.redraw(target, log)
        _say_last(f"The scores are published in {target.resolve()}")

    def _where_to_look(self) -> str:
        page, scores = Path(self.figures, outputs.PAGE), Path(self.results, SCORE_FILES[0])
        if page.is_file() and scores.is_file() and page.stat().st_mtime >= scores.stat().st_mtime:
            return f"The report is {page.resolve()}"
        return f"The scores are in {scores.resolve()}"

    def succeed(self) -> None:
        self._progress.finished(REPORT)
        self._progress.close()
        if self.graph.runs_the_study:
            _say_last(self._where_to_look())
            if any(source.kind == "generated" for source in self.plan.sources.values()):
                page = paths.PROJECT / "figures" / "reference" / outputs.PAGE
                real = (
                    f"are\n  {page}" if page.is_file() else "come from `mlreduce study reference`."
                )
                _say_last(f"Generated data says nothing about the papers. The real results {real}")

    def fail(self, logs: list[str]) -> None:
        """One dead link or failed job should not leave a night's run without its tables."""
        self._progress.close()
        text = "".join(Path(log).read_text(encoding="utf-8") for log in logs)
        was_stopped = "on user request" in text or "Will exit after finishing" in text
        has_results = self.plan.reused.folders or any(map(self.plan.is_finished, self.plan.jobs))
        if self._has_lock and has_results and not was_stopped:
            with suppress(StepFailed):
                log = f"{self.results}/logs/report_with_holes.log"
                step("experiment.collect:collect", self.plan, log=log)
                step("report.build:build_report", self.results, self.figures, log=log)
                return _say_last(
                    f"Some jobs failed, and their holes are marked. {self._where_to_look()}"
                )
        where = "".join(f"Snakemake's log is {path}\n" for path in logs)
        return _say_last(f"{where}The run is incomplete. The same command resumes it.")
