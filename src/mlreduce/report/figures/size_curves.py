"""Scores against the size that was measured: a line for each method, a mark for each size."""

import re
from collections.abc import Collection
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator

from mlreduce.report import folds, notes
from mlreduce.report.figures.style import legend_of, look
from mlreduce.report.study import NotApplicable, Study, with_derived
from mlreduce.results.tables import CONTROL_PREFIX, UNREDUCED

AXES = {"rows": "share of the training rows kept", "bytes": "share of the training set's bytes"}
CAPTION = (
    "Scores, and the sizes that were in fact kept, are means over datasets. A single mark is a "
    "method that finds its own size."
)
_LEVEL: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.8}


def grid_rows(study: Study, size: str) -> pd.DataFrame:
    """The grid with the columns `method`, and `x` for the share of the rows or bytes kept."""
    if study.grid.empty:
        raise NotApplicable("The grid has not run. Its target is `grid`.")
    rows = with_derived(study.grid).fillna({"keep": 0})
    return rows.assign(method=rows["reducer"], x=rows[f"kept_{size}"] / rows[f"training_{size}"])


def mean_points(rows: pd.DataFrame, metric: str) -> tuple[pd.DataFrame, pd.MultiIndex]:
    """`x` and `y` by method and keep, on the folds that have every point; and those folds."""
    scores = folds.complete(folds.by_fold(rows, metric, "method", "keep"))
    if scores.empty:
        raise NotApplicable("No dataset has every point of these curves.")
    sizes = folds.by_fold(rows, "x", "method", "keep").reindex_like(scores)
    x = sizes.groupby("dataset").mean().mean()
    points = pd.DataFrame({"x": x, "y": scores.groupby("dataset").mean().mean()})
    return points.loc[[one for one in rows["method"].unique() if one in points.index]], scores.index


def draw(axes: Axes, study: Study, points: pd.DataFrame, bold: Collection[str] = ()) -> None:
    for method, line in points.groupby("method", sort=False):
        if method == UNREDUCED:
            axes.axhline(line["y"].iloc[0], **_LEVEL)
        else:
            weight = {"linewidth": 2.2, "zorder": 3} if method in bold else {"linewidth": 1}
            size = 4 if len(line) > 1 and method not in bold else 5.5
            line = line.sort_values("x")
            axes.plot(line["x"], line["y"], markersize=size, **look(study, method), **weight)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(FixedLocator([0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]))
    axes.minorticks_off()
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.grid(axis="y")


def label(study: Study, method: str) -> str:
    """A reducer's name without the classifier or the size that it has elsewhere."""
    if method.startswith(CONTROL_PREFIX):
        return f"Random, as many as {label(study, method.removeprefix(CONTROL_PREFIX))}"
    entry = study.facts.get("grid_methods", {}).get(method)
    if not entry or entry.get("role") == "own":
        return study.label(method)
    return re.sub(r"^\S+\((\w+)\)$", r"\1", entry["label"])


def add_legend(
    study: Study, figure: Figure, points: pd.DataFrame, level: str | None = None
) -> None:
    handles, labels = [], []
    sizes = points.groupby("method", sort=False).size()
    for method in sorted(sizes.index, key=lambda one: (one != UNREDUCED, sizes[one] == 1)):
        line = {"linestyle": "-" if sizes[method] > 1 else "", "markersize": 4.5}
        handles.append(
            Line2D([], [], **(_LEVEL if method == UNREDUCED else line | look(study, method)))
        )
        labels.append((level or "All rows") if method == UNREDUCED else label(study, method))
    legend_of(figure, handles, labels)


def scope(study: Study, held: pd.MultiIndex) -> list[str]:
    counts = held.to_frame(index=False).groupby("dataset").size()
    fewer = counts[counts < study.planned_folds]
    lines = notes.coverage(study, counts.index)
    if len(fewer):
        lines.append(
            f"{len(fewer)} of them have {folds.span(fewer)} of {study.planned_folds} folds."
        )
    return lines
