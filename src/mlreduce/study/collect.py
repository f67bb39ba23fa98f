"""Gathering finished jobs into a folder of scores, which is all that the report reads."""

import platform
import shutil
import subprocess
from collections import defaultdict
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mlreduce.datasets.catalogue import catalogue, missing_message
from mlreduce.errors import InputError
from mlreduce.files import atomic
from mlreduce.methods import Method
from mlreduce.paths import PROJECT
from mlreduce.results.folder import ALL_FILES, load_folder
from mlreduce.results.storage import load_json, save_json
from mlreduce.results.tables import COLUMNS, TABLE_OF, Row, write_table
from mlreduce.study.datasets import downloads_folder
from mlreduce.study.identity import digest
from mlreduce.study.job import METRIC_VERSIONS, Job
from mlreduce.study.plan import Plan
from mlreduce.study.usage import job_usage, total_usage

_PACKAGES = ("mlreduce", "numpy", "scipy", "scikit-learn", "numba", "pandas", "snakemake")
# These config keys only say where and how the study ran.
_INCIDENTAL = (
    *("mirror", "data_folder", "finished_only", "reuse"),
    *("fill_holes", "threads", "publish_to"),
)


def _job_tables(plan: Plan, job: Job, content: str) -> dict[str, list[Row]]:
    names = {TABLE_OF[job.stage]: "scores"}
    if job.stage == "method":
        names["fitness.csv"] = "fitness"
        names |= {"selections.csv": "selections"} if job.points[0].lists_cells else {}
    if plan.is_reused(job):
        return {name: plan.reused[job.key].rows(job, name) for name in names}
    if not Path(job.output).is_file():
        from mlreduce.study.scoring import score

        score(job)
    stored = load_json(Path(job.output), "scores")
    if not stored["content"].startswith(content):
        raise job.on_other_data()
    place = {"dataset": job.dataset, "method": job.method}
    return {name: [place | row for row in stored[part]] for name, part in names.items()}


def _commit() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        if (PROJECT / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
            return subprocess.check_output(command, cwd=PROJECT, text=True).strip()
    return f"release {version('mlreduce')}"


def _entry(method: Method) -> dict[str, Any]:
    fields = ("label", "role", "budget", "note", "version", "citation", "look")
    steps = {"settings": method.estimator, "classifier": method.classifier and method.classifier.id}
    return {name: getattr(method, name) for name in fields} | steps


def _declared(plan: Plan) -> dict[str, Any]:
    """The part of study.json that is known before any job has run."""
    chosen = [plan.registry[name] for name in plan.methods]
    named = (name for job in plan.of_stages(["grid"]) for name in (job.method, job.variant))
    in_grid = [name for name in dict.fromkeys(named) if name in plan.registry]
    return {
        "study": plan.config["name"],
        "generated": any(source.kind == "generated" for source in plan.sources.values()),
        "datasets": [*plan.sources, *plan.missing],
        "methods": {each.id: _entry(each) for each in chosen if not each.ranks_features},
        "rankers": {each.id: _entry(each) for each in chosen if each.ranks_features},
        "grid_methods": {name: _entry(plan.registry[name]) for name in in_grid},
        "metrics": METRIC_VERSIONS,
        "development_datasets": plan.config["development_datasets"],
        "config": {key: value for key, value in plan.config.items() if key not in _INCIDENTAL},
        "incomplete": [key for key, folder in plan.reused.items() if folder.has_holes(key)],
    }


def _holes(plan: Plan, converted: list[str]) -> dict[str, Any]:
    missing = dict(plan.missing)
    for name in (name for name in plan.sources if name not in converted):
        missing[name] = f"{name} is not converted. If that failed, its log says why."
        if name in catalogue():
            missing[name] += f" {missing_message(catalogue()[name], downloads_folder(plan.config))}"
    jobs = (job for job in plan.jobs if job.dataset in converted and not plan.is_finished(job))
    unfinished = sorted({(job.stage, job.dataset, job.method) for job in jobs})
    fields = ("stage", "dataset", "method")
    return {
        "missing_datasets": missing,
        "unfinished": [dict(zip(fields, job, strict=True)) for job in unfinished],
    }


def stamp(plan: Plan) -> str:
    """A file named by what the folder is to hold. Without it, the tables are gathered again."""
    awaited = [] if plan.config["finished_only"] else plan.jobs
    jobs = [*awaited, *filter(plan.is_finished, plan.all_jobs[len(awaited) :])]
    contents = [_declared(plan), [job.output for job in jobs], sorted(plan.reused)]
    return f"{plan.results}/stamps/{digest(contents)}"


def collect(plan: Plan, stamped: str = "") -> None:
    """Write all files from whatever has finished, and remove every stamp but that one."""
    folder = Path(plan.results)
    for other in set(folder.glob("stamps/*")) - {Path(stamped)}:
        other.unlink()
    # It describes the other files, so it goes first and is written last.
    (folder / "study.json").unlink(missing_ok=True)
    tables: dict[str, list[Row]] = defaultdict(list)
    checksums, seconds, usage = {}, {}, {}
    counted: set[Path] = set()
    finished = list(filter(plan.is_finished, plan.all_jobs))
    for name, source in plan.sources.items():
        if not Path(source.description).is_file():
            continue
        described = load_json(Path(source.description), "description")
        checksums[name] = described["checksums"]
        tables["datasets.csv"].append(described["characteristics"])
        tables["labels.csv"] += [
            {"dataset": name, "label": label, "positives": count}
            for label, count in enumerate(described["positives"])
        ]
        for job in (job for job in finished if job.dataset == name):
            found = _job_tables(plan, job, described.get("content", ""))
            for table, rows in found.items():
                tables[table] += rows
            times = (row["seconds"] for row in found[TABLE_OF[job.stage]])
            reused = plan.reused.get(job.key)
            seconds[job.key] = reused.seconds[job.key] if reused else round(sum(times), 1)
            if used := reused.usage.get(job.key) if reused else job_usage(job, counted):
                usage[job.key] = used
    provenance = {
        "commit": _commit(),
        "reused_commits": sorted({one for each in plan.reused.values() for one in each.commits}),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
        "machine": f"{platform.system()} {platform.machine()}",
        "checksums": checksums,
        "seconds": round(sum(seconds.values())),
        "usage": total_usage(usage.values()),
    }
    counts = {name: write_table(folder, name, tables[name]) for name in COLUMNS}
    facts = {"provenance": provenance, "rows": counts, "jobs": seconds, "usage": usage}
    facts = _declared(plan) | _holes(plan, list(checksums)) | facts
    save_json(folder / "study.json", "study", facts)


def publish(results: str, reference: str) -> None:
    """Copy a study's scores to a folder that is committed."""
    if load_folder(Path(results))[0]["generated"]:
        raise InputError(f"{results} holds scores on generated data, which are no reference.")
    for name in ALL_FILES:
        with atomic(Path(reference, name)) as scratch:
            shutil.copyfile(Path(results, name), scratch)
