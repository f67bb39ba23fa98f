"""What the datasets are like."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from mlreduce.report import notes
from mlreduce.report.figures.style import (
    GREY,
    SPARE_COLOURS,
    Plot,
    legend_of,
    log_axis,
    panels,
)
from mlreduce.report.study import NotApplicable, Study

_BAR_WIDTH, _LAST_BAR = 25, 1000
_SHAPES = (("instances", "inputs"), ("labels", "LCard"), ("MeanIR", "CVIR"))


def imbalance(study: Study) -> Plot:
    labels = study.labels.merge(study.datasets[["dataset", "instances"]])
    if labels.empty:
        raise NotApplicable("There are no counts of positives by label.")
    minority = np.minimum(labels["positives"], labels["instances"] - labels["positives"])
    ratios = ((labels["instances"] - minority) / minority)[minority > 0]
    bars = np.minimum(np.ceil(ratios / _BAR_WIDTH) - 1, _LAST_BAR // _BAR_WIDTH).value_counts()
    figure, (axes,) = panels(1, columns=1, height=2.6)
    axes.bar((bars.index + 0.5) * _BAR_WIDTH, bars, width=0.9 * _BAR_WIDTH, color=GREY)
    ticks = range(0, _LAST_BAR, 100)
    axes.set_xticks([*ticks, _LAST_BAR + _BAR_WIDTH / 2], [*map(str, ticks), f">{_LAST_BAR:,}"])
    axes.set(xlabel="rows of the majority class for each of the minority", ylabel="labels")
    axes.locator_params(axis="y", integer=True)
    axes.grid(axis="y")
    caption = f"{len(ratios):,} labels. The last bar holds all ratios above {_LAST_BAR:,}."
    if constant := len(labels) - len(ratios):
        caption += f" Labels with one class only ({constant}) are left out."
    return Plot(caption, figure, notes.coverage(study, labels["dataset"]))


def shapes(study: Study) -> Plot:
    frame = study.characteristics
    if frame.empty:
        raise NotApplicable("No dataset was measured.")
    family = study.families
    related = family[family.duplicated(keep=False)]
    looks = zip(sorted(related.unique()), cycle(SPARE_COLOURS), cycle("s^Dv<>"))
    groups: list[tuple[str, pd.DataFrame, dict[str, Any]]] = [
        (name, frame[family == name], {"color": colour, "marker": marker})
        for name, colour, marker in looks
    ]
    alone = {"color": GREY, "marker": "o", "markerfacecolor": "none"}
    groups.append(("of no family", frame.drop(related.index), alone))
    figure, axes = panels(len(_SHAPES), columns=3, height=2.3)
    for one, (x, y) in zip(axes, _SHAPES, strict=True):
        for _, members, style in groups:
            one.plot(members[x], members[y], linestyle="", **style)
        one.set(xlabel=x, ylabel=y)
        for which, name in (("x", x), ("y", y)):
            if frame[name].min() > 0 and frame[name].max() > 10 * frame[name].min():
                log_axis(one, which)
    handles = [Line2D([], [], linestyle="", **style) for *_, style in groups]
    legend_of(figure, handles, [name for name, *_ in groups])
    caption = "Each point is a dataset. Those of one family come from one source."
    return Plot(caption, figure, notes.coverage(study, frame.index))
