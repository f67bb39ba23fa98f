"""A plan as Snakemake's graph: the files that the rules make and need, and their resources.

A job saves each fold as it ends, and declares only a mark: Snakemake deletes the outputs of an
unfinished job. Files are named by what they depend on, so their dates mean nothing.
"""

import os
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from mlreduce.catalogue.specs import import_paths
from mlreduce.errors import plain_messages
from mlreduce.experiment import costs, terminal
from mlreduce.experiment.checkout import DIRTY, commit
from mlreduce.experiment.datasets import file_name
from mlreduce.experiment.facts import declared
from mlreduce.experiment.identity import digest
from mlreduce.experiment.jobs import Job, rule_of
from mlreduce.experiment.plan import USUAL_TARGETS, Plan

# A shorter job gains too little from threads to make others wait for its cores.
_THREADED_FROM_SECONDS = 300


def _meant_by(target: str) -> tuple[str, ...]:
    """The targets of experiments that one of Snakemake's stands for."""
    if target.endswith("scores.csv"):
        return ("scores",)
    return USUAL_TARGETS if target in ("all", "publish") or "/" in target else (target,)


class Graph:
    """`targets` is called late, as Snakemake tells them only after it has read the rules."""

    def __init__(self, config: Mapping[str, Any], targets: Callable[[], Collection[str]]) -> None:
        self.plan = plan = Plan(config)
        self._targets = targets
        # A cluster's jobs plan again, and belong to this run all the same.
        plan.store.run = os.environ.setdefault("MLREDUCE_RUN", plan.store.run)
        self.jobs = {job.key: job for job in plan.all_jobs}
        self.sources = {source.key: source for source in plan.sources.values()}
        self.splits = {plan.store.folds(entry.point): entry.point for entry in plan.entries}
        named = (rule_of(entry, "predictions") for entry in plan.entries)
        self.rules = list(dict.fromkeys([*named, *(job.rule for job in plan.all_jobs)]))
        self.runs_the_study = False
        self._marks: dict[str, str] = {}

    def mark(self, job: Job) -> str:
        """A job that has lost a fold, or whose folds are stale, takes another turn."""
        if job.key not in self._marks:
            stem = f"{self.plan.store.folder}/jobs/{job.rule}/{file_name(job.point.source.name)}"
            free = next(n for n in count() if not Path(f"{stem}.{job.key}.{n}").exists())
            turn = free - 1 if free and self.plan.is_finished(job) else free
            self._marks[job.key] = f"{stem}.{job.key}.{turn}"
        return self._marks[job.key]

    def job_inputs(self, wildcards: Any) -> list[str]:
        job = self.jobs[wildcards.job]
        data = (job.point.source.converted, self.plan.store.folds(job.point))
        return [ancient(path) for path in (*data, *sorted(map(self.mark, job.needs)))]

    def to_score(self, wildcards: Any) -> list[str]:
        source = self.sources[wildcards.key]
        marks = [self.mark(job) for job in self.plan.jobs if job.point.source is source]
        return [] if self.plan.config["finished_only"] else [source.description, *marks]

    @cached_property
    def _stamp(self) -> str:
        """It changes with all that the tables are to hold, which makes them out of date."""
        plan = self.plan
        entries = [(each.table, each.names, each.point.key, each.folds) for each in plan.entries]
        jobs = dict.fromkeys(plan.jobs)
        states = [self.mark(job) if job in jobs else plan.is_finished(job) for job in plan.all_jobs]
        reused = [folder.facts["provenance"] for folder in plan.reused.folders]
        is_committed = not commit().endswith(DIRTY)
        held = [declared(plan), entries, states, reused, sorted(plan.targets), is_committed]
        return digest(held) + "-so-far" * plan.config["finished_only"]

    def stamps(self, wildcards: Any = None) -> list[str]:
        if not self.runs_the_study:
            self.runs_the_study = True
            with plain_messages():
                self.plan.want([one for each in self._targets() for one in _meant_by(each)])
            terminal.say(self.plan.summary())
        folder = f"{self.plan.store.folder}/scored"
        return [
            f"{folder}/{file_name(one.name)}.{key}.{self._stamp}"
            for key, one in self.sources.items()
        ]

    def all_files(self, wildcards: Any) -> list[str]:
        """Snakemake rebuilds a lost file only if a target asks for it, so targets ask for all."""
        stamps = self.stamps()
        points = [job.point for job in self.plan.jobs]
        data = {
            path for one in points for path in (one.source.converted, self.plan.store.folds(one))
        }
        return [*sorted(data), *map(self.mark, self.plan.jobs), *stamps]

    def threads(self, wildcards: Any) -> int:
        job = self.jobs[wildcards.job]
        is_long = costs.job_seconds(job) > _THREADED_FROM_SECONDS
        # Threads would share whatever global state others' code has, such as a random generator.
        paths = import_paths([method.estimator for method in job.point.methods])
        is_ours = all(path.startswith("mlreduce.") for path in paths)
        return min(self.plan.config["threads"], len(job.runs)) if is_long and is_ours else 1

    def memory_mb(self, wildcards: Any, threads: int, attempt: int) -> int:
        return costs.memory_mb(self.jobs[wildcards.job].point.source, threads) * 2 ** (attempt - 1)

    def minutes(self, wildcards: Any, threads: int, attempt: int) -> int:
        """Generous, because the estimate is rough and the first job on a node compiles."""
        seconds = costs.job_seconds(self.jobs[wildcards.job])
        return round(15 + 4 * seconds / threads / 60) * 2 ** (attempt - 1)

    def convert_mb(self, wildcards: Any, attempt: int) -> int:
        return costs.PROCESS_MB + self.sources[wildcards.key].convert_mb * attempt
