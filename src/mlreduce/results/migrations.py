"""What folders of format version 1 do not say, worked out from what they do say."""

from collections import Counter
from typing import Any

from mlreduce.results.tables import STAGE_TABLES, Row, job_of


def _rows_of_job(config: dict[str, Any], stage: str, method: str, variant: str) -> int:
    if stage == "curve":
        curve = config["curves"][variant]
        folds = min(config["folds"], curve.get("folds", config["folds"]))
        return len(curve["values"]) * (folds if curve["split"] == "cv" else 1)
    folds = config["ranking"]["holdout_repeats"] if variant == "holdout" else config["folds"]
    tries_percents = stage == "ranking" and method != "all-features"
    return folds * (len(config["ranking"]["percents"]) if tries_percents else 1)


def cut_table_of_version_1(facts: dict[str, Any], tables: dict[str, list[Row]]) -> str | None:
    """The table that lacks rows. These folders count their jobs, and not their rows."""
    jobs = 0
    for stage, name in STAGE_TABLES.items():
        counts = Counter(map(job_of, tables[name]))
        if any(
            count != _rows_of_job(facts["config"], stage, *job[1:]) for job, count in counts.items()
        ):
            return name
        jobs += len(counts)
    if len(tables["datasets.csv"]) != len(facts["provenance"]["checksums"]):
        return "datasets.csv"
    if len(tables["labels.csv"]) != sum(int(row["labels"]) for row in tables["datasets.csv"]):
        return "labels.csv"
    return None if jobs == len(facts["jobs"]) else " or ".join(STAGE_TABLES.values())


def seconds_of_version_1(facts: dict[str, Any], tables: dict[str, list[Row]]) -> dict[Any, float]:
    """Each job's time, by `job_of`. They are listed by dataset, and then in the tables' order."""
    jobs = dict.fromkeys(job_of(row) for name in STAGE_TABLES.values() for row in tables[name])
    in_order = sorted(jobs, key=lambda job: facts["datasets"].index(job[0]))
    return dict(zip(in_order, facts["jobs"].values(), strict=True))
