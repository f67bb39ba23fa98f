"""The pairs of methods that the controls and the ablation compare, and their effects."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from mlreduce import stats
from mlreduce.report import effects
from mlreduce.report.study import NotApplicable, Study


class Pairing(NamedTuple):
    question: str
    method: str
    rival: str


CONTROLS = (
    Pairing("A moved threshold alone", "ml-knn-tuned", "ml-knn"),
    Pairing("PARIS beyond a moved threshold", "ml-knn-paris", "ml-knn-tuned"),
    Pairing("The initial selection alone", "ml-knn-paris-initial", "ml-knn"),
    Pairing("Evolution beyond the initial selection", "ml-knn-paris", "ml-knn-paris-initial"),
    Pairing("IS beyond random rows", "ml-knn-is", "ml-knn-random"),
    Pairing("Counting all rows, in PARIS", "ml-knn-paris", "ml-knn-paris-selected"),
    Pairing("Counting all rows, in IS", "ml-knn-is-all", "ml-knn-is"),
    Pairing("Cells against rows, counted alike", "ml-knn-paris", "ml-knn-is-all"),
    Pairing("The library's ML-kNN against ours", "ml-knn-skmultilearn", "ml-knn"),
)
ABLATION = (
    Pairing("Against plain ML-kNN", "compact-ml-knn", "ml-knn"),
    Pairing("Against PARIS", "compact-ml-knn", "ml-knn-paris"),
    Pairing("Against PARIS under the same distance", "compact-ml-knn", "ml-knn-paris-auto"),
    Pairing("From the distance", "compact-ml-knn", "compact-euclidean"),
    Pairing("From the thresholds", "compact-ml-knn", "compact-untuned"),
    Pairing("From the choice of rows", "compact-ml-knn", "compact-random"),
    Pairing("Against keeping all rows", "compact-ml-knn", "compact-all-rows"),
)
PER_LABEL = (
    Pairing("Per-label search, local neighbours", "ml-knn-paris-lk-per-label", "ml-knn-paris-lk"),
    Pairing("Per-label search, trees", "br-paris-per-label", "br-paris"),
)


class Compared(NamedTuple):
    """`scores` has the method's column, then the rival's."""

    question: str
    metric: str
    scores: pd.DataFrame
    effect: stats.Effect


def _scores(study: Study, pairing: Pairing, metric: str) -> pd.DataFrame:
    try:
        pair = effects.equal_budget_pair(study, pairing.method, pairing.rival)
    except NotApplicable:
        # These are no verdicts, and the notes state both budgets.
        pair = (pairing.method, pairing.rival)
    return study.complete(metric, pair)


def compare(
    study: Study,
    pairings: Sequence[Pairing],
    metrics: Sequence[str],
    datasets: Collection[str] | None = None,
) -> list[Compared]:
    """The effects of those pairings that the study has scores for."""
    found = []
    for pairing in pairings:
        for metric in metrics:
            try:
                scores = _scores(study, pairing, metric)
            except NotApplicable:
                continue
            scores = scores if datasets is None else scores[scores.index.isin(datasets)]
            if not scores.empty:
                ours, theirs = scores.to_numpy().T
                found.append(Compared(pairing.question, metric, scores, stats.shift(theirs, ours)))
    return found


def require(found: list[Compared]) -> list[Compared]:
    if not found:
        raise NotApplicable("None of the pairs compared here has scores of both its methods.")
    return found


def held(found: Sequence[Compared]) -> tuple[set[str], list[str]]:
    """The datasets and the methods behind some comparisons."""
    datasets = {dataset for compared in found for dataset in compared.scores.index}
    return datasets, list(dict.fromkeys(name for one in found for name in one.scores.columns))


def dataset_groups(study: Study) -> dict[str, set[str]]:
    """Datasets on which the compact model was not developed, those on which it was, and all."""
    scored = set(study.scores["dataset"].unique())
    development = scored & set(study.facts["development_datasets"])
    if not development:
        return {"held-out": scored}
    if development == scored:
        return {"development": scored}
    return {"held-out": scored - development, "development": development, "all": scored}


def development_note(study: Study) -> list[str]:
    used = sorted(dataset_groups(study).get("development", ()), key=str.casefold)
    return [f"The compact model was developed on {', '.join(used)}."] if used else []
