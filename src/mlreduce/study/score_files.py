"""The score files of a study: what each is made from, and when it is out of date."""

from pathlib import Path

from mlreduce.fingerprint import digest
from mlreduce.study.plan import Plan

STAGE_FILES = {
    "method": ["scores.csv", "fitness.csv", "selections.csv"],
    "ranking": ["ranking_scores.csv"],
    "curve": ["curves.csv"],
    "datasets": ["datasets.csv", "labels.csv"],
    "study": ["study.json"],
}


def recorded_config(plan: Plan) -> dict[str, object]:
    """The config without the keys that only say where and how the study ran."""
    incidental = ("mirror", "data_folder", "finished_only", "reuse", "threads")
    return {key: value for key, value in plan.config.items() if key not in incidental}


def ingredients(plan: Plan, stage: str) -> list[str]:
    """The files that a stage gathers, finished or not."""
    jobs = (job for job in plan.jobs if stage in (job.stage, "study"))
    files = [job.output for job in jobs if not plan.is_reused(job)]
    if stage in ("datasets", "study"):
        files += [source.description for source in plan.sources.values()]
    return files


def stamp(plan: Plan, stage: str) -> str:
    """The file that gives the format version and the `contents` of a stage's files."""
    return f"{plan.results}/stamps/{stage}.json"


def contents(plan: Plan, stage: str) -> str:
    """A digest of the jobs that a stage's files hold, so that other jobs replace them."""
    labels = [[method.label, method.note] for method in plan.registry.values()]
    context = [recorded_config(plan), labels, list(plan.missing)] if stage == "study" else None
    files = ingredients(plan, stage)
    if plan.config["finished_only"]:
        files = [file for file in files if Path(file).is_file()]
    reused = [job.output for job in plan.jobs if plan.is_reused(job)]
    return digest([files, reused, context])
