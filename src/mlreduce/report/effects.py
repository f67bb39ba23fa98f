"""The effects that the claims and the controls are judged by."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.report import names
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.verdicts import Measured, UnequalBudgets


def measured(
    study: Study, estimate: Callable[..., stats.Effect], datasets: pd.Index, methods: Sequence[str]
) -> Measured:
    budget = min(filter(None, map(study.budget, methods)), default=None)
    return Measured(estimate(), list(datasets), budget, methods, estimate=estimate)


def equal_budget_pair(study: Study, method: str, rival: str) -> tuple[str, str]:
    """The two methods, unless both search and one does so for longer."""
    if len({study.budget(method), study.budget(rival)} - {None}) > 1:
        message = f"{study.label(method)} and {study.label(rival)} have unequal budgets."
        raise UnequalBudgets(message)
    return method, rival


def lead(study: Study, method: str, rival: str, metric: str) -> Measured:
    """How far one method is better than another, at equal budgets if both search."""
    pair = equal_budget_pair(study, method, rival)
    scores = names.oriented(study.complete(metric, pair), metric)
    return measured(
        study, partial(stats.shift, scores[pair[1]], scores[pair[0]]), scores.index, pair
    )


def level(study: Study, method: str, metric: str) -> Measured:
    scores = study.means(metric, [method])[method]
    found = measured(study, partial(stats.shift, 0 * scores, scores), scores.index, [method])
    return found._replace(effect=found.effect._replace(p=np.nan))


def among_best(
    study: Study, method: str, methods: Sequence[str], places: int, metric: str
) -> Measured:
    """By how much mean rank a method is within the best `places` of all the methods."""
    scores = study.complete(metric, methods)
    if absent := [study.label(one) for one in methods if one not in scores]:
        raise NotApplicable(f"There are no scores of {', '.join(absent)}.")
    if len(set(map(study.budget, methods)) - {None}) > 1:
        raise UnequalBudgets("The searches that are ranked have unequal budgets.")
    margin = partial(
        stats.rank_margin, names.oriented(scores, metric), methods.index(method), places
    )
    found = measured(study, margin, scores.index, methods)
    share = f"In the best {places} in {1 - found.effect.p:.0%} of resamples."
    return found._replace(remark="" if np.isnan(found.effect.p) else share)
