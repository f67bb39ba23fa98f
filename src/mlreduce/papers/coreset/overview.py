"""The front page's figure: both papers' methods beside what we advise, on one basis."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.papers.coreset import equal_bytes
from mlreduce.papers.coreset.equal_bytes import CORESET, LINEAR
from mlreduce.papers.grid import lines
from mlreduce.report import folds, names
from mlreduce.report.figures import size_curves
from mlreduce.report.figures.style import GREY, Plot, look
from mlreduce.report.study import Study
from mlreduce.report.table import Table
from mlreduce.results.tables import UNREDUCED

_CURVES = {CORESET: "Coreset (ours)", lines.RANDOM: "Random rows", "acc2-br": "ACC2's features"}
_PAPERS = ("ml-knn-paris", "ml-knn")
# PARIS's own colour is also ACC2's, which it meets only here.
_COLOURS = {UNREDUCED: "black", "ml-knn-paris": "#0072B2"}
_METRICS = ("quality", *names.BESIDE_F1)
# Narrow, with large type, so that a phone shows all of it.
_SIZE, _TYPE = (4.3, 3.9), 10


def _rows(study: Study) -> tuple[pd.DataFrame, str]:
    """The grid's rows before the linear model, and whole models on the same folds."""
    rows, on = equal_bytes.rows_before(study, LINEAR)
    rows = rows[rows["method"].isin([*_CURVES, UNREDUCED])]
    models = study.on_folds_of(rows, [*_PAPERS, *study.methods("trivial")])
    models = folds.with_all(models, rows[["dataset", "fold"]])
    return pd.concat([rows, models.assign(keep=1.0, x=np.nan)], ignore_index=True), on


def _points(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    return size_curves.mean_points(rows, metric)[0]


def _label(study: Study, method: str) -> str:
    return "All data" if method == UNREDUCED else _CURVES.get(method) or study.label(method)


def table(study: Study) -> Table:
    rows, on = _rows(study)
    points = _points(rows, "quality")
    held = [one for one in _METRICS if rows[one].notna().any()]
    body = pd.DataFrame({names.heading(one): _points(rows, one)["y"] for one in held})
    body = body.reindex(points.index).assign(**{"Bytes kept": points["x"]})
    body["Share of the F1"] = points["y"] / (points.loc[(UNREDUCED, 1), "y"] or np.nan)
    heads = [
        _label(study, one) + f", asked for {keep:.0%}" * (keep < 1) for one, keep in body.index
    ]
    caption = (
        f"Means on {on}. {study.label(LINEAR)} learns from all data and from what each reducer "
        "keeps. The rows without a size are classifiers of their own, on the same folds."
    )
    specs = dict.fromkeys(("Bytes kept", "Share of the F1"), ".1%")
    body = body.set_axis(pd.Index(heads, name="method"))
    return Table(caption, body, lines.scope(study, rows), ".3f", specs)


def _name_lines(axes: Axes, ends: list[tuple[float, float, str, str]]) -> None:
    """Each name stands right of the plot, as near to its line's end as the others allow."""
    low, high = axes.get_ylim()
    level = np.inf
    for x, y, text, colour in sorted(ends, key=lambda end: -end[1]):
        level = min(y, level - 0.06 * (high - low))
        leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "linestyle": ":"}
        axes.annotate(
            text,
            (x, y),
            (1.2, level),
            color=colour,
            size=_TYPE,
            va="center",
            annotation_clip=False,
            arrowprops=leader | {"relpos": (0, 0.5)},
        )


def figure(study: Study) -> Plot:
    rows, on = _rows(study)
    points = _points(rows, "quality")
    trivial = points["y"][points.index.isin(study.methods("trivial"), level="method")]
    points = points.drop(trivial.sort_values().index[:-1])
    drawn = Figure(figsize=_SIZE, layout="constrained")
    axes, ends = drawn.subplots(), []
    size_curves.draw(axes, study, points[points["x"].notna()], bold=[CORESET])
    for method, line in points.groupby("method", sort=False):
        name, (x, y) = str(method), line.sort_values("x").iloc[-1]
        colour = _COLOURS.get(name) or look(study, name)["color"]
        colour = GREY if name in (lines.RANDOM, *study.methods("trivial")) else colour
        if np.isnan(x):
            axes.axhline(y, color=colour, linewidth=1.2)
        ends.append((1 if np.isnan(x) else x, y, _label(study, name), colour))
    axes.set(xlim=(None, 1), ylim=(0, None))
    axes.set_xlabel("share of the bytes kept", size=_TYPE)
    axes.set_ylabel(names.title("quality"), size=_TYPE)
    axes.tick_params(labelsize=_TYPE - 1)
    _name_lines(axes, ends)
    caption = (
        f"On {on}. A linear model learns from all data, or from what a reducer keeps. The solid "
        "levels are classifiers of their own; the last is the best of three trivial ones."
    )
    return Plot(caption, drawn, lines.scope(study, rows))
