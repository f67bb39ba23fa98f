"""The effects of pairs of methods, outside the verdicts."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from mlreduce import stats
from mlreduce.report import notes
from mlreduce.report.study import NotApplicable, Study

# A question, a method and its rival.
Pairing = tuple[str, str, str]


class Compared(NamedTuple):
    """`scores` has the method's column, then the rival's."""

    question: str
    metric: str
    scores: pd.DataFrame
    effect: stats.Effect


def compare(
    study: Study,
    pairings: Sequence[Pairing],
    metrics: Sequence[str],
    datasets: Collection[str] | None = None,
) -> list[Compared]:
    """The effects of those pairings that the study has scores for."""
    found = []
    for question, method, rival in pairings:
        for metric in metrics:
            try:
                scores = study.complete(metric, (method, rival))
            except NotApplicable:
                continue
            scores = scores if datasets is None else scores[scores.index.isin(datasets)]
            if not scores.empty:
                ours, theirs = scores.to_numpy().T
                found.append(Compared(question, metric, scores, stats.shift(theirs, ours)))
    return found


def require(found: list[Compared]) -> list[Compared]:
    if not found:
        raise NotApplicable("None of the pairs compared here has scores of both its methods.")
    return found


def scope(study: Study, found: Sequence[Compared]) -> list[str]:
    datasets = {dataset for compared in found for dataset in compared.scores.index}
    methods = dict.fromkeys(method for compared in found for method in compared.scores.columns)
    return notes.scope(study, datasets, methods, metrics=[compared.metric for compared in found])
