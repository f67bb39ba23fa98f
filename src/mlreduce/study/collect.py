"""Gathering finished jobs into a study's score files, which are all that the report reads."""

import platform
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mlreduce.datasets.catalogue import catalogue, missing_message
from mlreduce.errors import InputError
from mlreduce.paths import PROJECT
from mlreduce.results.storage import load_json, save_json
from mlreduce.results.tables import read_rows, write_table
from mlreduce.study.datasets import downloads_folder
from mlreduce.study.job import Job
from mlreduce.study.plan import Plan, job_key
from mlreduce.study.score_files import STAGE_FILES, contents, recorded_config, stamp

_PACKAGES = ("mlreduce", "numpy", "scipy", "scikit-learn", "numba", "pandas", "snakemake")
_SELECTIONS_SHOWN = ("ml-knn-paris", "ml-knn-paris-initial", "br-paris", "ml-knn-is")


def _finished(plan: Plan, stage: str | None = None) -> list[Job]:
    order = list(plan.sources)
    jobs = (job for job in plan.jobs if stage in (None, job.stage) and plan.is_finished(job))
    return sorted(jobs, key=lambda job: order.index(job.dataset))


def _seconds(plan: Plan, job: Job) -> float:
    if plan.is_reused(job):
        return plan.reused[job_key(job)]
    return round(sum(row["seconds"] for row in load_json(Path(job.output), "scores")["scores"]), 1)


def _job_rows(plan: Plan, stage: str, name: str) -> Iterator[dict[str, Any]]:
    part = {"fitness.csv": "fitness", "selections.csv": "selections"}.get(name, "scores")
    earlier = defaultdict(list)
    for row in read_rows(Path(plan.config["reuse"], name)) if plan.reused else []:
        variant = row.get("curve") or row.get("protocol") or "cv"
        earlier[row["dataset"], row["method"], variant].append(row)
    for job in _finished(plan, stage):
        if plan.is_reused(job):
            yield from earlier[job.dataset, job.method, job.variant]
        elif part != "selections" or job.method in _SELECTIONS_SHOWN:
            for row in load_json(Path(job.output), "scores")[part]:
                yield {"dataset": job.dataset, "method": job.method, **row}


def _descriptions(plan: Plan) -> dict[str, dict[str, Any]]:
    paths = {name: Path(source.description) for name, source in plan.sources.items()}
    return {name: load_json(path, "description") for name, path in paths.items() if path.is_file()}


def _commit() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        if (PROJECT / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
            return subprocess.check_output(command, cwd=PROJECT, text=True).strip()
    return f"release {version('mlreduce')}"


def _study(plan: Plan) -> dict[str, Any]:
    config, described = plan.config, _descriptions(plan)
    seconds = {job_key(job): _seconds(plan, job) for job in _finished(plan)}
    missing = dict(plan.missing)
    for name in (name for name in plan.sources if name not in described):
        missing[name] = f"{name} is not converted. If that failed, its log says why."
        if name in catalogue():
            missing[name] += f" {missing_message(catalogue()[name], downloads_folder(config))}"
    chosen = {name: plan.registry[name] for name in plan.methods}
    unfinished = {(j.stage, j.dataset, j.method) for j in plan.jobs if not plan.is_finished(j)}
    return {
        "study": config["name"],
        "generated": any(source.kind == "generated" for source in plan.sources.values()),
        "datasets": [*plan.sources, *plan.missing],
        "missing_datasets": missing,
        "unfinished": [
            {"stage": stage, "dataset": dataset, "method": method}
            for stage, dataset, method in sorted(unfinished)
            if dataset in described
        ],
        "methods": {
            name: {
                "label": method.label,
                "role": method.role,
                "budget": method.budget,
                "note": method.note,
                "settings": method.estimator,
            }
            for name, method in chosen.items()
            if not method.ranks_features
        },
        "rankers": {
            name: {"label": method.label, "role": method.role}
            for name, method in chosen.items()
            if method.ranks_features
        },
        "development_datasets": config["development_datasets"],
        "config": recorded_config(plan),
        "provenance": {
            "commit": _commit(),
            "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
            "machine": f"{platform.system()} {platform.machine()}",
            "checksums": {name: each["checksums"] for name, each in described.items()},
            "seconds": round(sum(seconds.values())),
        },
        "jobs": seconds,
    }


def collect(config: Mapping[str, Any], stages: list[str], expected: str | None = None) -> None:
    """Write the files of these stages from whatever has finished."""
    plan = Plan(config)
    folder = Path(plan.results)
    if expected and expected != contents(plan, stages[0]):
        raise InputError("The code or the data changed during the run. Run the study again.")
    # It describes the other files, so it goes first and is written last.
    (folder / "study.json").unlink(missing_ok=True)
    for stage in stages:
        Path(stamp(plan, stage)).unlink(missing_ok=True)
        if stage == "study":
            save_json(folder / "study.json", "study", _study(plan))
        elif stage == "datasets":
            described = _descriptions(plan)
            write_table(folder, "datasets.csv", (d["characteristics"] for d in described.values()))
            labels = (
                {"dataset": name, "label": label, "positives": count}
                for name, each in described.items()
                for label, count in enumerate(each["positives"])
            )
            write_table(folder, "labels.csv", labels)
        else:
            for name in STAGE_FILES[stage]:
                write_table(folder, name, _job_rows(plan, stage, name))
        # Files gathered outside a rule get no stamp, so the next run gathers them again.
        if expected:
            facts = {"files": STAGE_FILES[stage], "contents": expected}
            save_json(Path(stamp(plan, stage)), "stamp", facts)
