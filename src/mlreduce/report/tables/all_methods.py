"""Every measure of every method. Each measure has its own shared datasets, so holes stay local."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.metrics import METRICS
from mlreduce.report import names, notes
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import COUNT, P_VALUE, Table, best_in_rows, format_value
from mlreduce.report.tables.ranks import testable
from mlreduce.results.tables import COSTS

_SIZES = ("reduction", "row_reduction")
_SPECS = {"datasets": COUNT, "budget": COUNT, names.title("model_bytes"): COUNT} | {
    names.title(time): ",.3f" for time in ("seconds", "fit_seconds", "predict_seconds")
}


class _Group(NamedTuple):
    methods: list[str]
    datasets: frozenset[str]


def _groups(study: Study) -> list[_Group]:
    """First users' methods and those planned on every dataset; then the others, by their datasets.

    Each later group starts with the first group's first method, as a yardstick.
    """
    ran = {method: frozenset(on) for method, on in study.scores.groupby("method")["dataset"]}
    everywhere, own = set(study.scores["dataset"].unique()), study.methods("own")
    unfinished = study.unfinished("scores")
    methods = [method for method in study.methods() if method in ran]
    if not methods:
        raise NotApplicable("There are no scores of any method.")
    main = [
        method
        for method in methods
        if method in own or all((lack, method) in unfinished for lack in everywhere - ran[method])
    ]
    if not main or not frozenset.intersection(*map(ran.__getitem__, main)):
        # Early in a run, no dataset may have them all.
        widest = max(ran.values(), key=len)
        main = [method for method in methods if ran[method] == widest]
    others: dict[frozenset[str], list[str]] = defaultdict(lambda: main[:1])
    for method in methods:
        if method not in main:
            others[ran[method]].append(method)
    return [
        _Group(group, frozenset.intersection(*map(ran.__getitem__, group)))
        for group in (main, *others.values())
    ]


def main_methods(study: Study) -> list[str]:
    """Users' methods, and those planned on every dataset."""
    return _groups(study)[0].methods


def _means(study: Study, group: _Group, metrics: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """Methods × metrics, and what to say of the metrics that holes leave on fewer datasets."""
    body, fewer = pd.DataFrame(np.nan, group.methods, metrics), defaultdict(list)
    for metric in metrics:
        try:
            scores = study.means(metric, group.methods)
        except NotApplicable:
            continue
        scores = scores[scores.index.isin(group.datasets)].dropna(how="all", axis=1).dropna()
        body[metric] = scores.mean()
        if len(scores) < len(group.datasets):
            fewer[len(scores)].append(names.title(metric))
    return body, [
        f"Holes leave {count} of the {len(group.datasets)} datasets for {', '.join(titles)}."
        for count, titles in fewer.items()
    ]


def _table_of_means(study: Study, metrics: Sequence[str], with_budget: bool) -> Table:
    groups, parts, holes = _groups(study), list[pd.DataFrame](), []
    for group in groups:
        part, fewer = _means(study, group, metrics)
        if with_budget:
            part.insert(0, "budget", np.array(list(map(study.budget, group.methods)), dtype=float))
        part.insert(0, "datasets", float(len(group.datasets)))
        labels = list(map(study.label, group.methods))
        if parts:
            labels[0] += ", beside those below"
        parts.append(part.set_axis(labels))
        holes += fewer
    body = pd.concat(parts).rename_axis("method")
    best = pd.DataFrame(False, body.index, body.columns)
    for metric in set(metrics) - set(_SIZES):
        marks = best_in_rows(parts[0][[metric]].T, names.is_loss(metric)).iloc[0]
        best[metric] = np.pad(marks.to_numpy(), (0, len(body) - len(marks)))
    titles = {metric: names.title(metric) for metric in metrics}
    caption = "Means over the datasets that the methods share; the best of each column is bold."
    if losses := [titles[key] for key in metrics if key in METRICS and names.is_loss(key)]:
        caption += f" Lower is better in {', '.join(losses)}."
    if len(groups) > 1:
        caption += " The last rows ran on other datasets, and compare only within their group."
    methods = list(dict.fromkeys(method for group in groups for method in group.methods))
    scope = [
        *notes.coverage(study, groups[0].datasets),
        *holes,
        *notes.shared_folds(study, study.scores["dataset"].unique(), methods, metrics),
        *(notes.remarks if with_budget else notes.about_methods)(study, methods),
    ]
    body, best = body.rename(columns=titles), best.rename(columns=titles)
    return Table(
        caption, body, scope, specs=_SPECS, best=best, summary_rows=len(body) - len(parts[0])
    )


def summary(study: Study) -> Table:
    shown = (*names.F1S, *names.BESIDE_F1, *_SIZES, "seconds", *COSTS)
    return _table_of_means(study, shown, with_budget=True)


def means(study: Study) -> Table:
    return _table_of_means(study, list(METRICS), with_budget=False)


def _ranked(scores: pd.DataFrame) -> pd.DataFrame:
    """Each method's mean rank and its adjusted p against the best, which has none."""
    test = stats.friedman(scores)
    steps = stats.holm(test.ranks, len(scores))
    holm = np.full(scores.shape[1], np.nan)
    holm[[step.column for step in steps]] = stats.holm_adjust([step.p for step in steps])
    columns = {"rank": test.ranks, "Holm p": holm, "datasets": len(scores), "omnibus p": test.p}
    return pd.DataFrame(columns, scores.columns)


def tests(study: Study) -> Table:
    metrics, main = (*METRICS, *COSTS), _groups(study)[0]
    found = possible(
        metrics,
        lambda key: _ranked(names.oriented(testable(study.complete(key, main.methods)), key)),
    )
    order = next(iter(found.values()))["rank"].reindex(main.methods).sort_values(kind="stable")
    labels = pd.Index(order.index.map(study.label), name="method")
    blank = next(iter(found.values())).iloc[:0]
    by_title = {names.heading(key): found.get(key, blank).reindex(order.index) for key in metrics}
    tidy = pd.concat(by_title, axis=1).set_axis(labels).astype(float)
    ranks, holm, datasets, omnibus = (tidy.xs(name, axis=1, level=1) for name in blank.columns)
    foot = {
        "Datasets": datasets.max().map(lambda count: format_value(count, COUNT)),
        "Iman–Davenport p": omnibus.max().map(lambda p: format_value(p, P_VALUE)),
    }
    body = pd.concat([ranks, pd.DataFrame(foot).T]).rename_axis("method")
    best = (ranks.notna() & ~(holm <= stats.LEVEL)).to_numpy()
    flat = tidy.set_axis([" ".join(column) for column in tidy.columns], axis=1)
    caption = (
        "Mean ranks; 1 is best, also in a loss, a time or a size. Bold are the best method and "
        f"those that Holm's test does not set apart from it at level {stats.LEVEL}. The CSV file "
        "holds the p-values. Methods planned on only some datasets are left out."
    )
    return Table(
        caption,
        body,
        notes.scope(study, main.datasets, main.methods, metrics=metrics),
        spec=".2f",
        best=pd.DataFrame(np.pad(best, ((0, len(foot)), (0, 0))), body.index, body.columns),
        summary_rows=len(foot),
        tidy=flat.assign(best=["; ".join(ranks.columns[marks] + " rank") for marks in best]),
    )
