"""Quality against the measured size, a panel for each classifier."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlreduce.papers.grid import lines
from mlreduce.report import folds, names
from mlreduce.report.figures import size_curves
from mlreduce.report.figures.style import GREY, Plot, panels
from mlreduce.report.study import Study, possible
from mlreduce.results.tables import CONTROL_PREFIX, UNREDUCED

_MOST_NAMED = 10
_DISTILLED = {"distilled-tiny": 0.02, "distilled": 0.1}


def _draw_trivial(axes: Axes, study: Study, rows: pd.DataFrame) -> None:
    scores = study.on_folds_of(rows, study.methods("trivial"))
    means = scores.groupby(["method", "dataset"])["quality"].mean().groupby("method").mean()
    for method, level in means.items():
        axes.axhline(level, color=GREY, linestyle=":", linewidth=0.6)
        if axes.get_subplotspec().is_last_col():  # type: ignore[union-attr]
            place = {"transform": axes.get_yaxis_transform(), "ha": "right", "size": 6}
            side = "top" if 0 < level < means.max() else "bottom"
            axes.text(1, level, study.label(str(method)), color=GREY, va=side, **place)  # type: ignore[arg-type]


def _named(study: Study, panels: Collection[pd.DataFrame]) -> set[str]:
    """In a crowd, the baselines and each panel's three that lie farthest above random rows."""
    held = {method for points in panels for method in points.index.unique("method")}
    if len(held) <= _MOST_NAMED or any(lines.RANDOM not in points.index for points in panels):
        return held
    named = {UNREDUCED, lines.RANDOM, "distilled", *study.methods("own")}
    for points in panels:
        random = points.loc[[lines.RANDOM, UNREDUCED]].sort_values("x")
        level = np.interp(np.log(points["x"]), np.log(random["x"]), random["y"])
        above = (points["y"] - level).groupby("method").mean()
        named.update(above.drop("distilled", errors="ignore").nlargest(3).index)
    return named


def _plot(study: Study, rows: pd.DataFrame, size: str, caption: str) -> Plot:
    rows = rows[~rows["method"].str.startswith(CONTROL_PREFIX)]
    by_classifier = possible(
        rows["classifier"].unique(),
        lambda one: size_curves.mean_points(rows[rows["classifier"] == one], "quality")[0],
    )
    figure, axes = panels(len(by_classifier), columns=3, height=3.1, sharex=True, sharey=True)
    named = _named(study, by_classifier.values())
    for one, (classifier, every) in zip(axes, by_classifier.items(), strict=True):
        is_named = every.index.isin(named, level="method")
        for _, line in every[~is_named].sort_values("x").groupby("method"):
            one.plot(line["x"], line["y"], ".-", color="#cccccc", linewidth=0.7, zorder=1)
        points = every[is_named]
        size_curves.draw(
            one, study, points, bold=[lines.RANDOM, "distilled", *study.methods("own")]
        )
        _draw_trivial(one, study, rows)
        one.set_title(f"Then {study.label(classifier)}")
    axes[0].set_ylabel(names.title("quality"))
    axes[len(axes) // 2].set_xlabel(size_curves.AXES[size])
    fullest = max(by_classifier.values(), key=len)
    size_curves.add_legend(study, figure, fullest[fullest.index.isin(named, level="method")])
    if others := len({*fullest.index.unique("method")} - named):
        caption += f" The {others} reducers in pale grey are named on the leaderboard."
    return Plot(caption, figure, lines.scope(study, rows))


def against_rows(study: Study) -> Plot:
    rows, on = lines.leading_rows(study)
    return _plot(study, rows, "rows", f"On {on}. {size_curves.CAPTION}")


def _distilled(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """The whole model's share of the bytes, on the grid's folds, repeated for each panel."""
    places = rows[["dataset", "fold", "classifier", "training_bytes"]]
    held = folds.with_all(study.derived[study.derived["method"].isin(_DISTILLED)], places)
    share = held["model_bytes"] / held["training_bytes"]
    return held.assign(method="distilled", keep=held["method"].map(_DISTILLED), x=share)


def against_bytes(study: Study) -> Plot:
    rows, on = lines.leading_rows(study, "bytes")
    caption = f"What each reducer keeps, on {on}; up and left is better."
    if len(distilled := _distilled(study, rows)):
        rows = pd.concat([distilled, rows], ignore_index=True)
        caption += " The distilled model needs no classifier, so it is the same in each panel."
    return _plot(study, rows, "bytes", caption)
