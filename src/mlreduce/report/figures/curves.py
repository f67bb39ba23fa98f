"""Scores against a setting: the paper's sweeps, the budget, the rows kept, and the search."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.report import names, notes, pairings
from mlreduce.report.figures.style import Plot, legend, log_axis, look, panels, short
from mlreduce.report.study import NotApplicable, Study

_SWEPT = {"p-undersampling": "p", "p-uniform": "p", "alpha": "α", "k": "k"}
_MOST_FITNESS_PANELS = 9
# A flat curve should look flat, and not have its noise magnified.
_LEAST_SPAN = 0.06
_FITNESS_METHODS = (
    *names.PARIS_FORMS,
    "ml-knn-is",
    "coop",
    *(p.method for p in pairings.PER_LABEL),
)


def _on_shared_datasets(rows: pd.DataFrame) -> pd.DataFrame:
    """Only the datasets with every point, so that a hole cannot bend a mean curve."""
    points = rows.drop_duplicates(["dataset", "method", "value"]).groupby("dataset").size()
    everywhere = len(rows.drop_duplicates(["method", "value"]))
    shared = rows[rows["dataset"].isin(points.index[points == everywhere])]
    if shared.empty:
        raise NotApplicable("No dataset has every point of this curve.")
    return shared


def _mean(rows: pd.DataFrame, metric: str, *keys: str) -> pd.Series:
    return rows.groupby([*keys, "dataset"])[metric].mean().groupby(list(keys)).mean()


def _mean_curves(
    rows: pd.DataFrame, metrics: Sequence[str], setting: str
) -> tuple[Figure, list[Axes]]:
    figure, axes = panels(len(metrics), columns=3 if len(metrics) == 3 else 2, height=2.15)
    for one, metric in zip(axes, metrics, strict=True):
        means = _mean(rows, metric, "method", "value")
        for method in rows["method"].unique():
            one.plot(means[method], **look(method))
        one.set(title=names.heading(metric), xlabel=setting)
        one.grid(axis="y")
        if (slack := _LEAST_SPAN - (means.max() - means.min())) > 0:
            one.update_datalim([(1, means.min() - slack / 2), (1, means.max() + slack / 2)], False)
    return figure, axes


def _add_levels(
    study: Study, axes: Sequence[Axes], rows: pd.DataFrame, methods: Sequence[str]
) -> list[str]:
    """Dashed F1 levels of those methods that have all the datasets of the curve."""
    scores, wanted = study.on_folds_of(rows, methods), rows["dataset"].nunique()
    held = scores.groupby("method")["dataset"].nunique()
    drawn = [method for method in methods if held.get(method) == wanted]
    for one, metric in zip(axes, names.F1S, strict=False):
        for method in drawn:
            level = _mean(scores, metric, "method")[method]
            one.axhline(level, color=look(method)["color"], linestyle="--", linewidth=0.9)
    return drawn


def _legend(study: Study, figure: Figure, curves: Sequence[str], levels: Sequence[str]) -> None:
    legend(figure, {method: study.label(method) for method in (*curves, *levels)})
    for handle in figure.legends[0].get_lines()[len(curves) :]:
        handle.set(linestyle="--", marker="")


def sweep(study: Study, curve: str) -> Plot:
    rows = _on_shared_datasets(study.curve(curve))
    figure, axes = _mean_curves(rows, names.MEASURES, _SWEPT[curve])
    if curve == "k":
        values = sorted(rows["value"].unique())
        for one in axes:
            log_axis(one)
            one.set_xticks(values, [f"{value:g}" for value in values])
    caption = "ML-kNN(PARIS), averaged over datasets, on a hold-out of the training data."
    budget = f"Fitness evaluations a block: {rows['evaluations'].max():,.0f}."
    return Plot(caption, figure, [*notes.coverage(study, rows["dataset"]), budget])


def budget(study: Study) -> Plot:
    rows = _on_shared_datasets(study.curve("budget"))
    figure, axes = _mean_curves(rows, names.MEASURES, "fitness evaluations a block")
    for one in axes:
        log_axis(one)
    methods = list(rows["method"].unique())
    bases = [base for base, form in names.WITH_PARIS.items() if form in methods]
    _legend(study, figure, methods, _add_levels(study, axes, rows, bases))
    caption = (
        "Test scores against the length of the search, averaged over datasets. Dashed lines are "
        "the classifiers without selection, on the same folds."
    )
    scope = notes.coverage(study, rows["dataset"]) + notes.remarks(study, methods)
    return Plot(caption, figure, scope)


def rows_kept(study: Study) -> Plot:
    rows = _on_shared_datasets(study.curve("keep"))
    figure, axes = _mean_curves(rows, names.F1S, "share of rows kept")
    methods = list(rows["method"].unique())
    levels = _add_levels(study, axes, rows, ["ml-knn", "ml-knn-paris"])
    _legend(study, figure, methods, levels)
    caption = (
        "Test scores, averaged over datasets. Dashed lines are other methods, on the same folds."
    )
    scope = notes.scope(study, rows["dataset"], [*methods, *levels])
    return Plot(caption, figure, scope + pairings.development_note(study))


def fitness(study: Study) -> Plot:
    rows = study.fitness[study.fitness["method"].isin([*_FITNESS_METHODS, *study.methods("own")])]
    if rows.empty:
        raise NotApplicable("There is no record of fitness by evaluation.")
    sizes = study.characteristics["instances"].reindex(rows["dataset"].unique())
    datasets = sizes.sort_values(kind="stable").index[:_MOST_FITNESS_PANELS]
    rows = rows[rows["dataset"].isin(datasets)].sort_values("evaluation", kind="stable")
    figure, axes = panels(len(datasets), columns=3, height=1.9)
    for one, dataset in zip(axes, datasets, strict=True):
        for method, trace in rows[rows["dataset"] == dataset].groupby("method"):
            one.plot(trace["evaluation"], trace["fitness"], markevery=[-1], **look(method))
        one.set(title=short(dataset), xlabel="evaluations")
        log_axis(one)
    for one in axes[::3]:
        one.set_ylabel("best fitness")
    methods = [method for method in study.methods() if method in set(rows["method"])]
    legend(figure, {method: study.label(method) for method in methods})
    caption = (
        "The best fitness so far in the first fold, on the smallest datasets. It is measured on "
        "training rows and weighs reduction by method, so compare the shapes and not the heights."
    )
    return Plot(caption, figure, notes.scope(study, datasets, methods))
