"""Nemenyi's critical-difference diagrams and Holm's tests."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce import stats
from mlreduce.report import names, notes
from mlreduce.report.figures.style import FAINT, GREY, Plot, look, panels, short
from mlreduce.report.study import Study
from mlreduce.report.table import P_VALUE, format_value
from mlreduce.report.tables.ranks import omnibus

Label = Callable[[str], str]
# By metric, datasets × methods without holes.
Scores = Mapping[str, pd.DataFrame]
_NEMENYI = (
    "Mean ranks over datasets; 1 is best. Methods joined by a bar do not differ by Nemenyi's test "
    f"at level {stats.LEVEL}: their ranks are closer than the critical difference, CD."
)
_SMALLEST_P = 1e-6


def _draw_nemenyi(axes: Axes, study: Study, title: str, scores: pd.DataFrame, label: Label) -> None:
    """One row a method, so that labels cannot collide however many there are."""
    ranks = pd.Series(stats.mean_ranks(scores), scores.columns).sort_values(kind="stable")
    k = len(ranks)
    difference = stats.critical_difference(k, len(scores))
    for row, (method, rank) in enumerate(ranks.items()):
        axes.axhline(row, color=FAINT, linewidth=0.6, zorder=0)
        axes.plot(rank, row, markersize=5, clip_on=False, zorder=3, **look(study, method))
    spans = stats.cliques(ranks, difference)
    step = max(k - 1, 1) * min(0.04, 0.4 / max(len(spans), 1))
    for number, (low, high) in enumerate(spans, start=1):
        rows = np.flatnonzero(ranks.between(low, high))
        x = k + number * step
        axes.plot([x, x], [rows[0] - 0.2, rows[-1] + 0.2], color="black", linewidth=1.6)
    axes.set_yticks(range(k), [f"{short(label(m))}  {rank:.2f}" for m, rank in ranks.items()])
    axes.set_xticks(range(1, k + 1, -(-k // 7)))
    axes.set(xlim=(1, k + (len(spans) + 1) * step), ylim=(k - 0.4, -0.6), xlabel="mean rank")
    axes.spines["bottom"].set_bounds(1, k)
    axes.tick_params(axis="y", length=0, pad=5)
    axes.set_title(f"{title}, CD = {difference:.2f}\n{omnibus(scores)}", size=8)


def _draw_holm(axes: Axes, study: Study, title: str, scores: pd.DataFrame, label: Label) -> None:
    ranks = stats.mean_ranks(scores)
    steps = stats.holm(ranks, len(scores))
    methods = [scores.columns[step.column] for step in steps]
    for row, (method, step) in enumerate(zip(methods, steps, strict=True)):
        p, style = max(step.p, _SMALLEST_P), look(study, method)
        axes.axhline(row, color=FAINT, linewidth=0.6, zorder=0)
        axes.plot(step.threshold, row, "|", color="black", markersize=9)
        fill = style["color"] if step.rejected else "white"
        axes.plot(p, row, markersize=5, markerfacecolor=fill, clip_on=False, zorder=3, **style)
        text = format_value(step.p, P_VALUE)
        weight = "bold" if step.rejected else "normal"
        axes.text(2.2, row, f"{text}    ", size=7, va="center", color=GREY, weight=weight)
    axes.set(xscale="log", xlim=(_SMALLEST_P, 1), ylim=(len(steps) - 0.4, -0.6), xlabel="p")
    axes.set_xticks([_SMALLEST_P, 1e-4, 0.01, 1], ["≤1e−6", "1e−4", "0.01", "1"])
    axes.minorticks_off()
    axes.set_yticks(range(len(steps)), [short(label(method)) for method in methods])
    axes.tick_params(axis="y", length=0, pad=5)
    best = short(label(scores.columns[ranks.argmin()]))
    axes.set_title(f"{title}\nagainst {best}", size=8)


def _figure(draw: Callable[..., None], study: Study, by_metric: Scores, label: Label) -> Figure:
    most = max(scores.shape[1] for scores in by_metric.values())
    figure, axes = panels(len(by_metric), columns=2, height=0.85 + 0.145 * most)
    titles = names.headings(by_metric)
    for one, (metric, scores) in zip(axes, by_metric.items(), strict=True):
        draw(one, study, titles[metric], names.oriented(scores, metric), label)
    return figure


def scope(study: Study, by_metric: Scores, wanted: Sequence[str] = ()) -> list[str]:
    first = next(iter(by_metric.values()))
    return notes.scope(study, first.index, first.columns, wanted, list(by_metric))


def nemenyi(study: Study, by_metric: Scores, label: Label, scope: Sequence[str]) -> Plot:
    return Plot(_NEMENYI, _figure(_draw_nemenyi, study, by_metric, label), scope)


def holm(study: Study, by_metric: Scores, label: Label, scope: Sequence[str]) -> Plot:
    caption = (
        "Each method's p-value against the best-ranked one, beside Holm's threshold (the black "
        "tick). A filled marker and a bold value mean that the method is significantly worse."
    )
    return Plot(caption, _figure(_draw_holm, study, by_metric, label), scope)
