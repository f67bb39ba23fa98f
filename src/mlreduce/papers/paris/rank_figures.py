"""The paper's figures of Nemenyi's and Holm's tests."""

from collections.abc import Sequence

import pandas as pd

from mlreduce.papers.paris import sets
from mlreduce.report import names
from mlreduce.report.figures import ranks
from mlreduce.report.figures.style import Plot
from mlreduce.report.study import Study, possible
from mlreduce.report.tables.ranks import testable


def _by_metric(study: Study, methods: Sequence[str], metrics: Sequence[str]) -> ranks.Scores:
    """Reduction is compared among the methods that reduce, if two of them ran."""
    reducing = [method for method in methods if method in (*sets.PARIS_FORMS, *sets.SELECTORS)]

    def scores(metric: str) -> pd.DataFrame:
        return testable(study.complete(metric, reducing if metric == "reduction" else methods))

    return possible(metrics, scores)


def nemenyi(study: Study, methods: Sequence[str]) -> Plot:
    by_metric = _by_metric(study, methods, names.MEASURES)
    return ranks.nemenyi(study, by_metric, study.label, ranks.scope(study, by_metric, methods))


def holm(study: Study, methods: Sequence[str], metrics: Sequence[str] = names.MEASURES) -> Plot:
    by_metric = _by_metric(study, methods, metrics)
    return ranks.holm(study, by_metric, study.label, ranks.scope(study, by_metric, methods))
