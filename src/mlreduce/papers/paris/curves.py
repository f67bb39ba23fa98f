"""Scores against a setting of the search: the paper's sweeps, the budget, and its progress."""

import pandas as pd

from mlreduce.papers.paris import sets
from mlreduce.report import names, notes
from mlreduce.report.figures import curves
from mlreduce.report.figures.style import Plot, legend, log_axis, look, panels, short
from mlreduce.report.study import NotApplicable, Study

_SWEPT = {"p-undersampling": "p", "p-uniform": "p", "alpha": "α", "k": "k"}
_MOST_FITNESS_PANELS = 9
_FITNESS_METHODS = (
    *sets.PARIS_FORMS,
    *("ml-knn-is", "coop", "ml-knn-paris-lk-per-label", "br-paris-per-label"),
)


def sweep_budget(study: Study, rows: pd.DataFrame) -> int | None:
    """The fewest evaluations that were counted or, where those are holes, planned."""
    planned = rows["method"].map(study.budget).astype(float)
    fewest = rows["evaluations"].fillna(planned).min()
    return None if pd.isna(fewest) else int(fewest)


def sweep(study: Study, curve: str) -> Plot:
    rows = study.curve(curve)
    drawn = curves.draw(study, rows.assign(x=rows["value"]), names.MEASURES, _SWEPT[curve])
    if curve == "k":
        values = sorted(rows["value"].unique())
        for one in drawn.axes:
            log_axis(one)
            one.set_xticks(values, [f"{value:g}" for value in values])
    if len(drawn.methods) > 1:
        curves.add_legend(study, drawn)
    swept = ", ".join(map(study.label, drawn.methods))
    caption = f"{swept}, averaged over datasets, on a hold-out of the training data."
    scope = notes.coverage(study, drawn.held["dataset"])
    if evaluations := sweep_budget(study, rows):
        scope.append(f"Fitness evaluations a block: {evaluations:,}.")
    return Plot(caption, drawn.figure, scope)


def budget(study: Study) -> Plot:
    rows, axis = study.curve("budget"), "fitness evaluations a block"
    bases = [base for base, form in sets.WITH_PARIS.items() if form in set(rows["method"])]
    drawn = curves.draw(study, rows.assign(x=rows["value"]), names.MEASURES, axis, bases)
    for one in drawn.axes:
        log_axis(one)
    curves.add_legend(study, drawn)
    caption = (
        "Test scores against the length of the search, averaged over datasets. Dashed lines are "
        "the classifiers without selection, on the same folds."
    )
    scope = curves.scope(study, drawn) + notes.remarks(study, drawn.methods)
    return Plot(caption, drawn.figure, scope)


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
            one.plot(trace["evaluation"], trace["fitness"], markevery=[-1], **look(study, method))
        one.set(title=short(dataset), xlabel="evaluations")
        log_axis(one)
    for one in axes[::3]:
        one.set_ylabel("best fitness")
    methods = [method for method in study.methods() if method in set(rows["method"])]
    legend(study, figure, {method: study.label(method) for method in methods})
    caption = (
        "The best fitness so far in the first fold, on the smallest datasets. It is measured on "
        "training rows and weighs reduction by method, so compare the shapes and not the heights."
    )
    return Plot(
        caption, figure, notes.coverage(study, datasets) + notes.about_methods(study, methods)
    )
