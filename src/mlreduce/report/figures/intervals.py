"""Effects with their intervals, a row each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.report import names, pairings
from mlreduce.report.figures.style import GREY, Plot, look, panels, short
from mlreduce.report.study import Study

INTERVALS = (
    "Hodges–Lehmann estimates over datasets, with 95% intervals, which need six datasets. A marker "
    "is filled where its interval excludes zero."
)
# A marker of bare strokes could not show whether it is filled.
_FILLABLE = {"x": "X", "+": "P"}


def draw_interval(axes: Axes, row: float, effect: Any, filled: bool, style: dict[str, Any]) -> None:
    if np.isfinite(effect.low):
        axes.plot([effect.low, effect.high], [row, row], color=style["color"])
    fill = style["color"] if filled else "white"
    style = style | {"marker": _FILLABLE.get(style["marker"], style["marker"])}
    axes.plot(effect.estimate, row, markersize=5, markerfacecolor=fill, **style)


def forest(
    titles: Sequence[str], rows: Sequence[str], row_height: float, columns: int = 0
) -> tuple[Figure, list[Axes]]:
    """A panel for each title: side by side on one scale, or in `columns` on their own."""
    height = 0.75 + row_height * len(rows)
    figure, axes = panels(
        len(titles), columns or len(titles), height, sharey=True, sharex=not columns
    )
    for one, title in zip(axes, titles, strict=True):
        one.axvline(0, color=GREY, linewidth=0.6)
        one.set(title=title, ylim=(len(rows) - 0.5, -0.5))
        one.tick_params(axis="y", length=0)
        one.locator_params(axis="x", nbins=4)
        one.grid(axis="y")
    axes[0].set_yticks(range(len(rows)), rows)
    return figure, axes


def by_metric(study: Study, pairs: Sequence[pairings.Pairing], metrics: Sequence[str]) -> Plot:
    by_panel = {
        names.heading(metric): pairings.compare(study, pairs, [metric]) for metric in metrics
    }
    found = pairings.require([compared for panel in by_panel.values() for compared in panel])
    rows = {}
    for compared in found:
        pair = " − ".join(short(study.label(method)) for method in compared.scores)
        rows[compared.question] = f"{compared.question}\n{pair}"
    figure, axes = forest(list(by_panel), list(rows.values()), 0.34)
    for one, panel in zip(axes, by_panel.values(), strict=True):
        one.set_xlabel("difference")
        for compared in panel:
            effect, row = compared.effect, list(rows).index(compared.question)
            draw_interval(
                one, row, effect, effect.excludes_zero, look(study, compared.scores.columns[0])
            )
    return Plot(INTERVALS, figure, pairings.scope(study, found))
