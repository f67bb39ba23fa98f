"""Scores against a setting, or against the size that a setting gave."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.report import folds, names, notes
from mlreduce.report.figures.style import Plot, legend, look, panels
from mlreduce.report.study import NotApplicable, Study, possible

# A flat curve should look flat, and not have its noise magnified.
_LEAST_SPAN = 0.06
# The `value` of a method that is drawn as a dashed level.
_LEVEL = np.inf


class Curves(NamedTuple):
    """`methods` are drawn as curves and `levels` as dashed lines, on the folds of `held`."""

    figure: Figure
    axes: list[Axes]
    methods: list[str]
    levels: list[str]
    held: pd.DataFrame


def _points(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Only the folds with every point, so that a hole cannot bend a mean curve."""
    points = folds.complete(folds.by_fold(rows, metric, "method", "value"))
    if points.empty:
        raise NotApplicable("No dataset has every point of this curve.")
    return points


def _mean(points: pd.DataFrame) -> pd.Series:
    return points.groupby("dataset").mean().mean().sort_index()


def _with_levels(study: Study, rows: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Add the F1s of those of the methods that have all the datasets of the curve."""
    others = [method for method in methods if method not in set(rows["method"])]
    levels = study.on_folds_of(rows, others).dropna(subset=list(names.F1S))
    held = levels.groupby("method")["dataset"].transform("nunique")
    levels = levels[held == rows["dataset"].nunique()][["dataset", "method", "fold", *names.F1S]]
    return pd.concat([rows, levels.assign(value=_LEVEL, x=_LEVEL)], ignore_index=True)


def draw(
    study: Study, rows: pd.DataFrame, metrics: Sequence[str], axis: str, levels: Sequence[str] = ()
) -> Curves:
    """A panel a metric. A point is a `method` at a `value`, and stands at the mean of its `x`."""
    rows = _with_levels(study, rows, levels)
    found = possible(metrics, lambda metric: _points(rows, metric))
    titles = names.headings({key: points.index.unique("dataset") for key, points in found.items()})
    places = folds.by_fold(rows, "x", "method", "value")
    figure, axes = panels(len(found), columns=3 if len(found) == 3 else 2, height=2.15)
    for one, (metric, points) in zip(axes, found.items(), strict=True):
        means, x = _mean(points), _mean(places.loc[points.index, points.columns])
        for method in means.index.unique("method"):
            style = look(study, method)
            if _LEVEL in means[method].index:
                one.axhline(means[method].iloc[0], c=style["color"], linestyle="--", linewidth=0.9)
            else:
                order = x[method].sort_values(kind="stable").index
                one.plot(x[method][order], means[method][order], label=method, **style)
        one.set(title=titles[metric], xlabel=axis)
        one.grid(axis="y")
        if (slack := _LEAST_SPAN - (means.max() - means.min())) > 0:
            one.update_datalim([(1, means.min() - slack / 2), (1, means.max() + slack / 2)], False)
    curves, dashed = (
        list(rows["method"][(rows["value"] == _LEVEL) == flat].unique()) for flat in (False, True)
    )
    return Curves(figure, axes, curves, dashed, next(iter(found.values())).index.to_frame(False))


def add_legend(study: Study, curves: Curves) -> None:
    labels = {method: study.label(method) for method in (*curves.methods, *curves.levels)}
    legend(study, curves.figure, labels)
    for handle in curves.figure.legends[0].get_lines()[len(curves.methods) :]:
        handle.set(linestyle="--", marker="")


def scope(study: Study, curves: Curves) -> list[str]:
    """The datasets and folds of curves that come from cross-validation."""
    counts, planned = curves.held.groupby("dataset").size(), study.planned_folds
    fewer = [f"{folds.SHARED}: {folds.span(counts)} of {planned} folds."] * bool(
        counts.min() < planned
    )
    return notes.coverage(study, counts.index) + fewer


def against_size(study: Study, curve: str, levels: Sequence[str]) -> Plot:
    """A method may keep more or less than it was asked to, so x is what it did keep."""
    asked = study.curve(curve)
    rows = asked.assign(x=1 - asked["row_reduction"]).dropna(subset="x")
    if rows.empty:
        raise NotApplicable("The rows that the methods of this curve kept were not measured.")
    curves = draw(study, rows, names.F1S, "measured share of rows kept", levels)
    add_legend(study, curves)
    caption = (
        "Test scores against the rows that were in fact kept, both averaged over datasets. Dashed "
        "lines are other methods, on the same folds."
    )
    unknown = [study.label(one) for one in asked["method"].unique() if one not in curves.methods]
    left_out = [f"Left out, as the size is not known: {', '.join(unknown)}."] * bool(unknown)
    about = notes.about_methods(study, [*curves.methods, *curves.levels])
    return Plot(caption, curves.figure, scope(study, curves) + left_out + about)
