"""ACC2 against its rivals before each classifier, at each percentage."""

from functools import lru_cache

import pandas as pd

from mlreduce import stats
from mlreduce.papers.acc2 import contests, sets
from mlreduce.report import folds, names, notes
from mlreduce.report.figures.style import Plot, legend, look, panels
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import Table, best_in_rows, from_records, with_interval

ACC2, RANDOM = "acc2-br", "random-ranking"
QUOTED = (ACC2, "ig-br", RANDOM)
_METRICS = ("f1_micro", *names.BESIDE_F1)
_SHOWN = [*sets.RANKERS, RANDOM, contests.ALL_FEATURES]


@lru_cache(maxsize=8)
def means(study: Study, metric: str) -> pd.DataFrame:
    """(classifier, percent, dataset) × rankers, on the folds that have them all."""
    rows = study.experiment("rankers").query("method in @_SHOWN")
    rows = rows.assign(percent=(100 * rows["keep"]).round().astype(int))
    matrix = folds.complete(folds.by_fold(rows, metric, "method", "classifier", "percent"))
    if matrix.empty or not {ACC2, RANDOM} <= set(rows["method"]):
        raise NotApplicable("No dataset has every ranker before every classifier.")
    found = matrix.groupby("dataset").mean().stack(["classifier", "percent"])
    found = found.reorder_levels(["classifier", "percent", "dataset"]).sort_index()
    return found[[one for one in _SHOWN if one in found]].loc[rows["classifier"].unique()]


def _scope(study: Study) -> list[str]:
    held = folds.span(study.experiment("rankers").groupby("dataset")["fold"].nunique())
    datasets = means(study, "f1_micro").index.unique("dataset")
    return [*notes.coverage(study, datasets), f"On {held} of {study.planned_folds} folds."]


def figure(study: Study) -> Plot:
    classifiers = means(study, "f1_micro").index.unique("classifier")
    width = len(classifiers)
    drawn, axes = panels(width * len(_METRICS), width, height=1.9, sharex=True, sharey="row")
    for number, panel in enumerate(axes):
        metric, classifier = _METRICS[number // width], classifiers[number % width]
        lines = means(study, metric).loc[classifier].groupby("percent").mean()
        for ranker in lines:
            panel.plot(lines[ranker], markersize=2.5, linewidth=1, **look(study, ranker))
        panel.set_title(f"Then {study.label(classifier)}" * (number < width))
        panel.set_ylabel("" if number % width else names.title(metric))
        panel.set_xlabel("% of features kept" * (number >= len(axes) - width))
    labels = contests.ranker_labels(study)
    legend(study, drawn, {one: labels.get(one, study.label(one)) for one in lines})
    return Plot("Means over datasets. Lower is better for the loss.", drawn, _scope(study))


def table(study: Study) -> Table:
    records, labels = [], contests.ranker_labels(study)
    cells = means(study, "f1_micro").groupby(["classifier", "percent"], sort=False)
    for (classifier, percent), scores in cells:
        record = {"then": study.label(classifier), "% kept": str(percent)}
        record |= {labels.get(one, one): scores[one].mean() for one in scores}
        for rival in (one for one in (RANDOM, "ig-br") if one in scores):
            lead = with_interval(stats.shift(scores[rival], scores[ACC2]))
            record[f"lead over {labels.get(rival, rival)}"] = lead
        for metric in names.BESIDE_F1:
            beside = means(study, metric).loc[classifier].loc[percent].mean()
            shown = (f"{beside[one]:.3f}" for one in QUOTED if one in beside)
            record[names.title(metric)] = " / ".join(shown)
        records.append(record)
    body = from_records(records, "then", "% kept")
    caption = (
        "Micro-F1, as means over datasets; the best of each row is bold. The leads are ACC2-BR's, "
        "with 95% intervals that are not corrected for their number. The last two columns are "
        "those of ACC2-BR / IG-BR / a random ranking."
    )
    return Table(caption, body, _scope(study), ".3f", best=best_in_rows(body.select_dtypes(float)))
