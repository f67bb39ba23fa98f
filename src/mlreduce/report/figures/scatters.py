"""One score against another, a point a dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlreduce import stats
from mlreduce.report import names, notes
from mlreduce.report.figures.style import GREY, Plot, legend, look, panels, short
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import format_value
from mlreduce.report.tables.against_print import shared_measures


def _square(axes: Axes, values: ArrayLike) -> None:
    low = max(np.floor(np.min(values) * 10) / 10, 0) - 0.03
    high = min(np.ceil(np.max(values) * 10) / 10, 1) + 0.03
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.6, zorder=0)
    axes.set(xlim=(low, high), ylim=(low, high))
    axes.locator_params(nbins=5)


def head_to_head(study: Study, pairs: Sequence[tuple[str, str]], metrics: Sequence[str]) -> Plot:
    """A row of panels for each pair (PARIS form, rival) that has scores."""
    rows, reasons = [], []
    for pair in pairs:
        try:
            rows += [(metric, study.complete(metric, pair)) for metric in metrics]
        except NotApplicable as reason:
            reasons.append(reason)
    if not rows:
        raise reasons[0]
    figure, axes = panels(len(rows), columns=len(metrics), height=2.25)
    for one, (metric, scores) in zip(axes, rows, strict=True):
        method, rival = scores.columns
        test = stats.wilcoxon(scores[rival], scores[method])
        one.plot(scores[rival], scores[method], linestyle="", alpha=0.75, **look(rival))
        one.set(xlabel=short(study.label(rival)), ylabel=short(study.label(method)))
        one.set_title(f"{names.heading(metric)}\nwon {test.wins}, lost {test.losses}", size=8)
        _square(one, scores)
    datasets = {dataset for _, scores in rows for dataset in scores.index}
    methods = dict.fromkeys(method for _, scores in rows for method in scores)
    wanted = list(dict.fromkeys(method for pair in pairs for method in pair))
    caption = "Each point is a dataset. Above the diagonal, PARIS is the better of the two."
    return Plot(caption, figure, notes.scope(study, datasets, methods, wanted))


def against_print(study: Study) -> Plot:
    found = shared_measures(study)
    figure, axes = panels(len(found), columns=2, height=3)
    for one, (measure, both) in zip(axes, found.items(), strict=True):
        for method, points in both.groupby("method"):
            style: dict[str, Any] = look(method) | {
                "markersize": 3,
                "markeredgewidth": 0,
                "alpha": 0.85,
            }
            one.plot(points["printed"], points["ours"], linestyle="", **style)
        rho = stats.rank_correlation(both["printed"], both["ours"])
        title = names.heading(measure) + (
            "" if np.isnan(rho) else f", rank correlation {format_value(rho, '.2f')}"
        )
        one.set(xlabel="printed", ylabel="ours", title=title)
        _square(one, both[["printed", "ours"]])
    index = found["f1"].index
    methods = [method for method in names.ELEVEN if method in index.unique("method")]
    legend(figure, {method: study.label(method) for method in methods}, line="")
    caption = "Each point is a method on a dataset. On the diagonal, our score equals the printed."
    return Plot(caption, figure, notes.scope(study, index.unique("dataset"), methods, names.ELEVEN))
