"""Each metric against the percentage of features kept, one line a ranker; and their ranks."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.papers.acc2 import contests, sets
from mlreduce.report import folds, names
from mlreduce.report.figures import ranks
from mlreduce.report.figures.style import Plot, legend, look, panels, short
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.tables.ranks import testable


def _points(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """(dataset, fold) × (ranker, percent), on the folds that have every point."""
    return folds.complete(folds.by_fold(rows, metric, "method", "percent"))


def _draw(axes: Axes, study: Study, points: pd.DataFrame) -> None:
    if points.empty:
        return
    by_dataset = points.sort_index(axis=1).groupby("dataset")
    means, spreads = by_dataset.mean().mean(), by_dataset.std().mean().fillna(0)
    for ranker in means.index.unique("method"):
        mean, spread, style = means[ranker], spreads[ranker], look(study, ranker)
        if ranker == contests.ALL_FEATURES:
            axes.axhline(mean.iloc[0], color=style["color"], linewidth=0.8)
            continue
        band = (mean - spread, mean + spread)
        axes.fill_between(mean.index, *band, color=style["color"], alpha=0.1, linewidth=0)
        axes.plot(mean, markersize=2.5, linewidth=1, **style)
    axes.locator_params(nbins=5)


def _legend(study: Study, figure: Figure, rows: pd.DataFrame) -> None:
    held = set(rows["method"].unique())
    legend(
        study,
        figure,
        {key: text for key, text in contests.ranker_labels(study).items() if key in held},
    )


def holdout(study: Study) -> Plot:
    rows = contests.ranking_rows(study, "holdout")
    ranked = set(rows["dataset"].unique())
    datasets = [dataset for dataset in contests.shown_datasets(study) if dataset in ranked]
    rows, width = rows[rows["dataset"].isin(datasets)], len(datasets)
    figure, axes = panels(width * len(sets.FIVE_METRICS), width, height=1.6, sharex=True)
    for number, one in enumerate(axes):
        metric, dataset = sets.FIVE_METRICS[number // width], datasets[number % width]
        _draw(one, study, _points(rows[rows["dataset"] == dataset], metric))
        one.set_title(short(dataset) if number < width else "")
        one.set_ylabel("" if number % width else names.title(metric))
    for one in axes[-width:]:
        one.set_xlabel("% of features kept")
    _legend(study, figure, rows)
    caption = "ML-kNN on the top features, on the 70/30 hold-out. Lower is better for the losses."
    if rows["fold"].nunique() > 1:
        caption += " Bands are one standard deviation over the repeats."
    return Plot(caption, figure, contests.scope(study, "holdout", datasets))


def cross_validation(study: Study) -> Plot:
    rows = contests.ranking_rows(study, "cv")
    rows = rows[rows.groupby("dataset")["method"].transform("nunique") == rows["method"].nunique()]
    if rows.empty:
        raise NotApplicable("No dataset has scores of every ranker.")
    figure, axes = panels(len(sets.FIVE_METRICS), columns=3, height=2.2)
    found = {metric: _points(rows, metric) for metric in sets.FIVE_METRICS}
    datasets = {metric: points.index.unique("dataset") for metric, points in found.items()}
    for one, (metric, title) in zip(axes, names.headings(datasets).items(), strict=True):
        _draw(one, study, found[metric])
        one.set(title=title, xlabel="% of features kept")
    _legend(study, figure, rows)
    caption = (
        "ML-kNN on the top features, by cross-validation, averaged over datasets. Bands are the "
        "mean standard deviation over folds. Lower is better for the losses."
    )
    return Plot(caption, figure, contests.scope(study, "cv", datasets[sets.FIVE_METRICS[0]]))


def nemenyi(study: Study) -> Plot:
    found = possible(sets.FIVE_METRICS, lambda metric: testable(contests.rivals(study, metric)))
    protocol, datasets = contests.verdict_protocol(study), next(iter(found.values())).index
    label = contests.ranker_labels(study).__getitem__
    return ranks.nemenyi(study, found, label, contests.scope(study, protocol, datasets))
