"""Each metric against the percentage of features kept, one line a ranker."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlreduce.report import contests, names, notes
from mlreduce.report.figures.style import Plot, legend, look, panels, short
from mlreduce.report.study import NotApplicable, Study


def _draw(axes: Axes, rows: pd.DataFrame, metric: str) -> None:
    by_dataset = rows.groupby(["method", "percent", "dataset"])[metric].agg(["mean", "std"])
    summary = by_dataset.groupby(["method", "percent"]).mean().fillna({"std": 0})
    for ranker in summary.index.unique("method"):
        mean, spread, style = summary.loc[ranker, "mean"], summary.loc[ranker, "std"], look(ranker)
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
        figure, {key: text for key, text in contests.ranker_labels(study).items() if key in held}
    )


def holdout(study: Study) -> Plot:
    rows = contests.ranking_rows(study, "holdout")
    ranked = set(rows["dataset"].unique())
    datasets = [dataset for dataset in contests.shown_datasets(study) if dataset in ranked]
    rows, width = rows[rows["dataset"].isin(datasets)], len(datasets)
    figure, axes = panels(width * len(names.RANKING_METRICS), width, height=1.6, sharex=True)
    for number, one in enumerate(axes):
        metric, dataset = names.RANKING_METRICS[number // width], datasets[number % width]
        _draw(one, rows[rows["dataset"] == dataset], metric)
        one.set_title(short(dataset) if number < width else "")
        one.set_ylabel("" if number % width else names.METRIC_NAMES[metric])
    for one in axes[-width:]:
        one.set_xlabel("% of features kept")
    _legend(study, figure, rows)
    caption = "ML-kNN on the top features, on the 70/30 hold-out. Lower is better for the losses."
    if rows["fold"].nunique() > 1:
        caption += " Bands are one standard deviation over the repeats."
    return Plot(caption, figure, notes.coverage(study, datasets, names.ACC2_DATASETS))


def cross_validation(study: Study) -> Plot:
    rows = contests.ranking_rows(study, "cv")
    rows = rows[rows.groupby("dataset")["method"].transform("nunique") == rows["method"].nunique()]
    if rows.empty:
        raise NotApplicable("No dataset has scores of every ranker.")
    figure, axes = panels(len(names.RANKING_METRICS), columns=3, height=2.2)
    for one, metric in zip(axes, names.RANKING_METRICS, strict=True):
        _draw(one, rows, metric)
        one.set(title=names.heading(metric), xlabel="% of features kept")
    _legend(study, figure, rows)
    caption = (
        "ML-kNN on the top features, by cross-validation, averaged over datasets. Bands are the "
        "mean standard deviation over folds. Lower is better for the losses."
    )
    return Plot(caption, figure, notes.coverage(study, rows["dataset"], names.ACC2_DATASETS))
