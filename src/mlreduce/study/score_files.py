"""The score files of a study: their columns, and what each is made from."""

from pathlib import Path

from mlreduce.fingerprint import digest
from mlreduce.study.plan import Plan

_SCORES = "fold f1 f1_macro f1_micro reduction row_reduction evaluations seconds"
_RANKING_SCORES = "hamming_loss subset_accuracy f1_micro f1_macro ranking_loss"
_COUNTS = "instances inputs labels positives unlabelled_rows"
COLUMNS = {
    name: columns.split()
    for name, columns in {
        "scores.csv": f"dataset method {_SCORES}",
        "fitness.csv": "dataset method evaluation fitness",
        "selections.csv": "dataset method label positives negatives kept_positives kept_negatives",
        "ranking_scores.csv": f"dataset method protocol fold percent {_RANKING_SCORES}",
        "curves.csv": f"dataset curve method value {_SCORES}",
        "datasets.csv": f"dataset family {_COUNTS} LCard LDen LDiv PLDiv MeanIR CVIR",
        "labels.csv": "dataset label positives",
    }.items()
}
STAGE_FILES = {
    "method": ["scores.csv", "fitness.csv", "selections.csv"],
    "ranking": ["ranking_scores.csv"],
    "curve": ["curves.csv"],
    "datasets": ["datasets.csv", "labels.csv"],
    "study": ["study.json"],
}


def ingredients(plan: Plan, stage: str) -> list[str]:
    """The files that a stage gathers, finished or not."""
    files = [job.output for job in plan.jobs if stage in (job.stage, "study")]
    if stage in ("datasets", "study"):
        files += [source.description for source in plan.sources.values()]
    return files


def stamp(plan: Plan, stage: str) -> str:
    """A file whose name says which jobs a stage's files hold, so that other jobs replace them."""
    config = {k: v for k, v in plan.config.items() if k not in ("finished_only", "threads")}
    labels = [[method.label, method.note] for method in plan.registry.values()]
    context = [config, labels, list(plan.missing)] if stage == "study" else None
    files = ingredients(plan, stage)
    if plan.config["finished_only"]:
        files = [file for file in files if Path(file).is_file()]
    return f"{plan.results}/stamps/{stage}.{digest([files, context])}.json"
