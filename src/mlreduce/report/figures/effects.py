"""Effects with their intervals: regressions of the gain, controls and the ablation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlreduce import stats
from mlreduce.report import gains, names, notes, pairings
from mlreduce.report.figures.style import GREY, Plot, log_axis, look, panels, short
from mlreduce.report.study import Study
from mlreduce.report.table import P_VALUE, format_value

_MOST_NAMED_DATASETS = 50
_INTERVALS = (
    "Hodges–Lehmann estimates over datasets, with 95% intervals, which need six datasets. A marker "
    "is filled where its interval excludes zero."
)


def _draw_fit(axes: Axes, x: pd.Series, frame: pd.DataFrame, logarithmic: bool = False) -> None:
    regressor = np.log10(x) if logarithmic else x
    line = np.polynomial.Polynomial.fit(regressor, frame["gain"], deg=1)
    axes.plot([x.min(), x.max()], line(np.array([regressor.min(), regressor.max()])), color="black")
    axes.axhline(0, color=GREY, linewidth=0.6)


def _slope_text(effect: stats.Effect) -> str:
    slope, p = format_value(effect.estimate, "+.3f"), format_value(effect.p, P_VALUE)
    return f"slope {slope} (p {p})"


def gain_by(study: Study, characteristic: str) -> Plot:
    every = gains.all_gains(study)
    # If none has enough datasets, the first regression says so.
    frames = {key: one for key, one in every.items() if gains.can_regress(one, characteristic)}
    frames = frames or every
    datasets = gains.datasets_behind(frames)
    values = study.characteristics[characteristic].dropna()
    order = values[values.index.isin(datasets)].sort_values(kind="stable").index
    places = pd.Series(range(len(order)), order)
    figure, axes = panels(2 * len(frames), 2, 1.6, width_ratios=(2.5, 1), sharey="row")
    figure.set_figheight(figure.get_figheight() + 0.9)
    for (classifier, whole), left, right in zip(frames.items(), axes[::2], axes[1::2], strict=True):
        frame, method = whole.dropna(subset=characteristic), names.WITH_PARIS[classifier]
        x, style = frame[characteristic], look(method)
        on_rank = _slope_text(gains.trend(frame, characteristic))
        left.bar(places[frame.index], frame["gain"], color=style["color"])
        if len(holes := places.drop(frame.index)):
            left.plot(holes, 0 * holes, "x", color=GREY, markersize=3, label="no scores")
            left.legend(loc="lower right", fontsize=6, handletextpad=0)
        left.set(xticks=[], xlim=(-0.8, len(order) - 0.2), ylabel="F1 gain")
        left.set_title(f"{short(study.label(method))}, on rank: {on_rank}", size=8)
        # Tied datasets stand side by side, so the line runs through their mean place.
        _draw_fit(left, places[frame.index].groupby(x).transform("mean"), frame)
        right.plot(x, frame["gain"], linestyle="", markersize=2.5, **style)
        right.set_title(_slope_text(gains.trend(frame, characteristic, by_rank=False)), size=8)
        _draw_fit(right, x, frame, gains.spans_decades(x))
        if gains.spans_decades(x):
            log_axis(right)
    if len(order) <= _MOST_NAMED_DATASETS:
        axes[-2].set_xticks(places, [short(name, 20) for name in order], rotation=90, size=6)
    axes[-2].set_xlabel(f"datasets, by rising {characteristic}")
    axes[-1].set_xlabel(characteristic)
    caption = (
        f"F1 with PARIS minus F1 without, with the datasets sorted by {characteristic} as in the "
        "paper (left) and against the values (right). A slope is the fitted change from the "
        "lowest dataset to the highest; its p is not corrected for multiple tests."
    )
    return Plot(caption, figure, notes.scope(study, order, gains.methods_behind(frames)))


def _draw_interval(axes: Axes, row: int, effect: Any, filled: bool, method: str) -> None:
    style = look(method)
    if np.isfinite(effect.low):
        axes.plot([effect.low, effect.high], [row, row], color=style["color"])
    fill = style["color"] if filled else "white"
    axes.plot(effect.estimate, row, markersize=5, markerfacecolor=fill, **style)


def _forest(titles: Sequence[str], rows: Sequence[str], row_height: float) -> list[Axes]:
    height = 0.75 + row_height * len(rows)
    _, axes = panels(len(titles), len(titles), height, sharey=True, sharex=True)
    for one, title in zip(axes, titles, strict=True):
        one.axvline(0, color=GREY, linewidth=0.6)
        one.set(title=title, ylim=(len(rows) - 0.5, -0.5))
        one.tick_params(axis="y", length=0)
        one.locator_params(axis="x", nbins=4)
        one.grid(axis="y")
    axes[0].set_yticks(range(len(rows)), rows)
    return axes


def gain_slopes(study: Study) -> Plot:
    frames = gains.all_gains(study)
    found = gains.trends(frames)
    titles = [short(study.label(names.WITH_PARIS[classifier])) for classifier in frames]
    axes = dict(zip(frames, _forest(titles, names.CHARACTERISTICS, 0.2), strict=True))
    for trend in found.reset_index().itertuples():
        one, row = axes[trend.classifier], names.CHARACTERISTICS.index(trend.characteristic)
        _draw_interval(
            one, row, trend, trend.holm <= stats.LEVEL, names.WITH_PARIS[trend.classifier]
        )
        one.set_xlabel("change in F1 gain")
    caption = (
        "The fitted change in PARIS's gain from the lowest-ranked dataset to the highest, with 95% "
        f"intervals. Filled markers survive Holm's correction over all {len(found)} regressions."
    )
    scope = notes.scope(study, gains.datasets_behind(frames), gains.methods_behind(frames))
    return Plot(caption, one.get_figure(root=True), scope)


def _comparisons(study: Study, by_panel: dict[str, list[pairings.Compared]], unit: str) -> Plot:
    found = pairings.require([compared for panel in by_panel.values() for compared in panel])
    rows = {}
    for compared in found:
        pair = " − ".join(short(study.label(method)) for method in compared.scores)
        rows[compared.question] = f"{compared.question}\n{pair}"
    axes = _forest(list(by_panel), list(rows.values()), 0.34)
    for one, panel in zip(axes, by_panel.values(), strict=True):
        one.set_xlabel(unit)
        for compared in panel:
            effect, row = compared.effect, list(rows).index(compared.question)
            clear = effect.low > 0 or effect.high < 0
            _draw_interval(one, row, effect, clear, compared.scores.columns[0])
    scope = notes.scope(study, *pairings.held(found))
    return Plot(_INTERVALS, axes[0].get_figure(root=True), scope)


def controls(study: Study) -> Plot:
    by_panel = {
        names.heading(metric): pairings.compare(study, pairings.CONTROLS, [metric])
        for metric in names.F1S
    }
    return _comparisons(study, by_panel, "difference")


def ablation(study: Study) -> Plot:
    by_panel = {
        f"{group.capitalize()} datasets": pairings.compare(
            study, pairings.ABLATION, ["quality"], datasets
        )
        for group, datasets in pairings.dataset_groups(study).items()
        if group != "all"
    }
    plot = _comparisons(study, by_panel, "difference in mean F1")
    plot.notes = [*plot.notes, *pairings.development_note(study)]
    return plot
