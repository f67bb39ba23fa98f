"""One score against another, a point a dataset."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlreduce import stats
from mlreduce.report import names, notes
from mlreduce.report.figures.style import GREY, Plot, look, panels, short
from mlreduce.report.study import Study, possible


def square(axes: Axes, values: ArrayLike) -> None:
    low = max(np.floor(np.min(values) * 10) / 10, 0) - 0.03
    high = min(np.ceil(np.max(values) * 10) / 10, 1) + 0.03
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.6, zorder=0)
    axes.set(xlim=(low, high), ylim=(low, high))
    axes.locator_params(nbins=5)


def head_to_head(study: Study, pairs: Sequence[tuple[str, str]], metrics: Sequence[str]) -> Plot:
    """A row of panels for each pair (method, rival) that has scores."""
    found = possible(product(pairs, metrics), lambda key: study.complete(key[1], key[0]))
    rows = [(metric, scores) for (_, metric), scores in found.items()]
    figure, axes = panels(len(rows), columns=len(metrics), height=2.25)
    for one, (metric, scores) in zip(axes, rows, strict=True):
        method, rival = scores.columns
        test = stats.wilcoxon(*names.oriented(scores[[rival, method]], metric).to_numpy().T)
        one.plot(scores[rival], scores[method], linestyle="", alpha=0.75, **look(study, rival))
        one.set(xlabel=short(study.label(rival)), ylabel=short(study.label(method)))
        one.set_title(f"{names.heading(metric)}\nwon {test.wins}, lost {test.losses}", size=8)
        square(one, scores)
    datasets = {dataset for _, scores in rows for dataset in scores.index}
    methods = dict.fromkeys(method for _, scores in rows for method in scores)
    wanted = list(dict.fromkeys(method for pair in pairs for method in pair))
    caption = "Each point is a dataset. Above the diagonal, the y axis's method is higher."
    return Plot(caption, figure, notes.scope(study, datasets, methods, wanted, metrics))
