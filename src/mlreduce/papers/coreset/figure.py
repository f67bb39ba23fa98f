"""The one figure on what to cut."""

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlreduce.papers.coreset import equal_bytes
from mlreduce.papers.coreset.equal_bytes import CORESET, LINEAR, ROWS_ALONE
from mlreduce.papers.grid import lines
from mlreduce.report import names
from mlreduce.report.figures import size_curves
from mlreduce.report.figures.style import Plot, legend_of, look, panels
from mlreduce.report.study import Study, possible
from mlreduce.results.tables import UNREDUCED

_METRICS = ("quality", *names.BESIDE_F1)


def series(study: Study) -> dict[str, str]:
    """The lines, with what each cuts."""
    cuts = {CORESET: "Both", ROWS_ALONE: "Rows"}
    cuts |= dict.fromkeys(
        [*equal_bytes.best_of_its_kind(study, "row-selector"), lines.RANDOM], "Rows"
    )
    cuts |= dict.fromkeys(equal_bytes.best_of_its_kind(study, "ranker"), "Features")
    held = equal_bytes.means(study, LINEAR)
    return {one: f"{cuts[one]}: {size_curves.label(study, one)}" for one in cuts if one in held}


def _draw(axes: Axes, study: Study, classifier: str, metric: str) -> None:
    rows = equal_bytes.rows_before(study, classifier)[0]
    rows = rows[rows["method"].isin([*series(study), UNREDUCED])]
    size_curves.draw(axes, study, size_curves.mean_points(rows, metric)[0], bold=[CORESET])


def what_to_cut(study: Study) -> Plot:
    rows, on = equal_bytes.rows_before(study, LINEAR)
    held = possible(
        [LINEAR, *study.grid["classifier"].unique()], lambda one: equal_bytes.means(study, one)
    )
    metrics = [metric for metric in _METRICS if rows[metric].notna().all()]
    figure, axes = panels(len(held) * len(metrics), len(held), 2.2, sharex=True, sharey="row")
    for number, one in enumerate(axes):
        row, column = divmod(number, len(held))
        _draw(one, study, classifier := list(held)[column], metrics[row])
        one.set_title(f"Then {study.label(classifier)}" * (not row))
        one.set_ylabel(names.title(metrics[row]) * (not column))
        one.set_xlabel(size_curves.AXES["bytes"] * (row == len(metrics) - 1))
    handles = [Line2D([], [], **look(study, one)) for one in series(study)]
    handles.append(Line2D([], [], color="black", linestyle="--", linewidth=0.8))
    legend_of(figure, handles, [*series(study).values(), "All data"])
    caption = (
        f"On {on}. Beside our coreset and random rows stand the best other reducer of rows and the "
        "best ranker of features, chosen on these very scores. Sizes are what was in fact kept. "
        "A ranker keeps every row's labels, so it cannot get as small."
    )
    return Plot(caption, figure, lines.scope(study, rows[rows["method"].isin(series(study))]))
