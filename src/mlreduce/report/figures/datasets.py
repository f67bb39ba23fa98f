"""What the datasets are like, and what the selectors keep of them."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from mlreduce.report import gains, notes
from mlreduce.report.figures.style import (
    GREY,
    SPARE_COLOURS,
    Plot,
    legend,
    legend_of,
    log_axis,
    look,
    panels,
)
from mlreduce.report.study import NotApplicable, Study

_BAR_WIDTH, _LAST_BAR = 25, 1000
_SHAPES = (("instances", "inputs"), ("labels", "LCard"), ("MeanIR", "CVIR"))
_PREVALENCE_BINS = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1])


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
    family = gains.families(frame)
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


def selections(study: Study) -> Plot:
    rows = study.selections.query("positives > 0 and negatives > 0")
    if rows.empty:
        raise NotApplicable("There are no saved selections.")
    prevalence = rows["positives"] / (rows["positives"] + rows["negatives"])
    kept = rows["kept_positives"] + rows["kept_negatives"]
    shares = pd.DataFrame(
        {
            "prevalence": prevalence,
            "Positives kept": rows["kept_positives"] / rows["positives"],
            "Negatives kept": rows["kept_negatives"] / rows["negatives"],
            "Positive share of the kept": rows["kept_positives"] / kept,
        }
    )
    binned = shares.groupby([rows["method"], np.searchsorted(_PREVALENCE_BINS, prevalence)]).mean()
    methods = list(rows["method"].unique())
    figure, axes = panels(3, columns=3, height=2.4)
    for one, share in zip(axes, shares.columns[1:], strict=True):
        for method in methods:
            one.plot(binned.loc[method, "prevalence"], binned.loc[method, share], **look(method))
        one.set(title=share, xlabel="positive share of the label", ylim=(-0.03, 1.03))
        one.grid(axis="y")
        log_axis(one)
    unchanged = np.geomspace(binned["prevalence"].min(), binned["prevalence"].max())
    axes[-1].plot(unchanged, unchanged, ":", color=GREY)
    legend(figure, {method: study.label(method) for method in methods})
    caption = (
        "What is selected for a label, by how common the label is: means over labels of like "
        "frequency, in the first fold. On the dotted line, selection leaves the prior unchanged."
    )
    return Plot(caption, figure, notes.scope(study, rows["dataset"], methods))
