"""The effects that the claims and the controls are judged by."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.report import contests, gains, names
from mlreduce.report.study import NotApplicable, Study, with_derived
from mlreduce.report.verdicts import Measured, UnequalBudgets


def _measured(
    study: Study, effect: stats.Effect, datasets: pd.Index, methods: Sequence[str]
) -> Measured:
    budget = min(filter(None, map(study.budget, methods)), default=None)
    return Measured(effect, list(datasets), budget, methods)


def equal_budget_pair(study: Study, method: str, rival: str) -> tuple[str, str]:
    """The two methods, or runs of them at other budgets, so that both search equally long."""
    if study.budget(method) is None or study.budget(rival) is None:
        return method, rival
    scored = set(study.scores["method"].unique())
    runs = [
        [one, *(run for run in names.AT_OTHER_BUDGETS.get(one, ()) if run in scored)]
        for one in (method, rival)
    ]
    for first, second in product(*runs):
        if study.budget(first) == study.budget(second):
            return first, second
    raise UnequalBudgets(f"{study.label(method)} and {study.label(rival)} have unequal budgets.")


def lead(study: Study, method: str, rival: str, metric: str) -> Measured:
    """How far one method scores above another, at equal budgets if both search."""
    pair = equal_budget_pair(study, method, rival)
    scores = study.complete(metric, pair)
    return _measured(study, stats.shift(scores[pair[1]], scores[pair[0]]), scores.index, pair)


def level(study: Study, method: str, metric: str) -> Measured:
    scores = study.means(metric, [method])[method]
    effect = stats.shift(np.zeros(len(scores)), scores)._replace(p=np.nan)
    return _measured(study, effect, scores.index, [method])


def gain_trend(study: Study, classifier: str, characteristic: str) -> Measured:
    frame = gains.gains(study, classifier)
    methods = (classifier, names.WITH_PARIS[classifier])
    return _measured(study, gains.trend(frame, characteristic), frame.index, methods)


def sweep_lead(study: Study, chosen: str, other: str, metric: str) -> Measured:
    """How far one part of the sweeps scores above another. Each is a query on curves.csv."""
    parts = [study.curves.query(query) for query in (other, chosen)]
    if any(part.empty for part in parts):
        raise NotApplicable("The sweeps lack the values that this check compares.")
    sides = [with_derived(part).groupby("dataset")[metric].mean() for part in parts]
    both = pd.concat(sides, axis=1).dropna()
    if both.empty:
        raise NotApplicable("The sweeps that this check compares share no dataset.")
    budget = int(min(part["evaluations"].min() for part in parts))
    return Measured(stats.shift(*both.to_numpy().T), list(both.index), budget)


def ranker_lead(study: Study, ranker: str, rival: str, metric: str) -> Measured:
    """How far one ranker is better than another, in the mean over percentages."""
    means = contests.by_dataset(study, contests.verdict_protocol(study), metric)
    scores = contests.oriented(contests.complete_for(means, (ranker, rival)), metric)
    return Measured(stats.shift(scores[rival], scores[ranker]), list(scores.index))


def _share(won: pd.Series) -> Measured:
    counts = won.groupby("dataset").agg(["sum", "size"])
    return Measured(stats.share(counts["sum"], counts["size"]), list(counts.index))


def acc2_contests(study: Study) -> Measured:
    """The share of contests, under BR and under LP, in which ACC2 is best or tied."""
    protocol = contests.verdict_protocol(study)
    won = [contests.winners(study, protocol, kind)[f"acc2-{kind}"] for kind in names.TRIPLES]
    return _share(pd.concat(won))


def acc2_rows(study: Study) -> Measured:
    """The share of dataset and metric pairs in which no BR ranker wins more often than ACC2."""
    shares = contests.win_shares(study, contests.verdict_protocol(study), "br").round(9)
    return _share(shares["acc2-br"] == shares.max(axis=1))
