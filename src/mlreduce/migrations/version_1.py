"""What folders of format version 1 do not say, worked out from what they do say."""

from collections import Counter
from typing import Any

from mlreduce.catalogue.specs import Spec, spec, with_settings
from mlreduce.metrics import METRICS
from mlreduce.results.tables import Row

# The table that held each kind of job's scores. Version 1 had the first three.
TABLE_OF = {
    **{"method": "scores", "ranking": "ranking_scores", "curve": "curves"},
    **{"grid": "grid", "reading": "readings"},
}
# The estimators of the ranking study, which study.json left out.
_UNRECORDED = {
    **{
        f"{measure}-{by}": spec("FeatureRanker", measure=measure, transformation=by)
        for measure in ("acc2", "ig", "relieff")
        for by in ("br", "lp")
    },
    "ig-lp": spec("FeatureRanker", measure="ig", transformation="lp", discretisation="presence"),
    "random-ranking": spec("FeatureRanker", measure="random"),
    "all-features": spec("FeatureRanker", measure="random", percent=100),
    "ml-knn": spec("MLkNN"),
}


def with_todays_facts(facts: dict[str, Any]) -> dict[str, Any]:
    """Of version 1 or 2. In the first, every metric was at its version 1."""
    unfinished = [
        {"table": TABLE_OF[job["stage"]], "dataset": job["dataset"], "method": job["method"]}
        for job in facts["unfinished"]
    ]
    return {"metrics": dict.fromkeys(METRICS, 1)} | facts | {"unfinished": unfinished}


def job_of(row: Row) -> tuple[str, str, str]:
    """The dataset, method and variant of the job that a row came from."""
    variants = (row.get(column) for column in ("curve", "protocol", "classifier", "reading"))
    return row["dataset"], row.get("method") or row["reducer"], next(filter(None, variants), "cv")


def estimators(facts: dict[str, Any]) -> dict[str, Spec]:
    """Those of the built-in methods as they ran. Their declarations may have changed since."""
    own, settings = facts["config"]["own_methods"], facts["config"]["settings"]
    then = {name: with_settings(one, settings.get(name, {})) for name, one in _UNRECORDED.items()}
    return then | {
        name: one["settings"] for name, one in facts["methods"].items() if name not in own
    }


def _rows_of_job(config: dict[str, Any], stage: str, method: str, variant: str) -> int:
    if stage == "curve":
        curve = config["curves"][variant]
        folds = min(config["folds"], curve.get("folds", config["folds"]))
        return len(curve["values"]) * (folds if curve["split"] == "cv" else 1)
    folds = config["ranking"]["holdout_repeats"] if variant == "holdout" else config["folds"]
    tries_percents = stage == "ranking" and method != "all-features"
    return folds * (len(config["ranking"]["percents"]) if tries_percents else 1)


def cut_table(facts: dict[str, Any], tables: dict[str, list[Row]]) -> str | None:
    """The file that lacks rows. These folders count their jobs, and not their rows."""
    jobs, stages = 0, list(TABLE_OF.items())[:3]
    for stage, name in stages:
        counts = Counter(map(job_of, tables[name]))
        if any(n != _rows_of_job(facts["config"], stage, *job[1:]) for job, n in counts.items()):
            return f"{name}.csv"
        jobs += len(counts)
    if len(tables["datasets"]) != len(facts["provenance"]["checksums"]):
        return "datasets.csv"
    if len(tables["labels"]) != sum(int(row["labels"]) for row in tables["datasets"]):
        return "labels.csv"
    return None if jobs == len(facts["jobs"]) else " or ".join(f"{name}.csv" for _, name in stages)
