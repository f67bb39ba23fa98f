"""Figures of PARIS's gain against the characteristics of the datasets."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlreduce import stats
from mlreduce.papers.paris import gains, sets
from mlreduce.report import names, notes
from mlreduce.report.figures.intervals import draw_interval, forest
from mlreduce.report.figures.style import GREY, Plot, log_axis, look, panels, short
from mlreduce.report.study import Study
from mlreduce.report.table import P_VALUE, format_value

_MOST_NAMED_DATASETS = 50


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
        frame, method = whole.dropna(subset=characteristic), sets.WITH_PARIS[classifier]
        x, style = frame[characteristic], look(study, method)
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


def gain_slopes(study: Study) -> Plot:
    frames = gains.all_gains(study)
    found = gains.trends(frames)
    titles = [short(study.label(sets.WITH_PARIS[classifier])) for classifier in frames]
    figure, drawn = forest(titles, names.CHARACTERISTICS, 0.2)
    axes = dict(zip(frames, drawn, strict=True))
    for trend in found.reset_index().itertuples():
        one, row = axes[trend.classifier], names.CHARACTERISTICS.index(trend.characteristic)
        draw_interval(
            one,
            row,
            trend,
            trend.holm <= stats.LEVEL,
            look(study, sets.WITH_PARIS[trend.classifier]),
        )
        one.set_xlabel("change in F1 gain")
    caption = (
        "The fitted change in PARIS's gain from the lowest-ranked dataset to the highest, with 95% "
        f"intervals. Filled markers survive Holm's correction over all {len(found)} regressions."
    )
    scope = notes.scope(study, gains.datasets_behind(frames), gains.methods_behind(frames))
    return Plot(caption, figure, scope)
