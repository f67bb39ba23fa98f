"""The price of the F1 gain: what PARIS and a tuned threshold do to the other metrics."""

from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.metrics import METRICS
from mlreduce.report import names, notes
from mlreduce.report.figures.intervals import INTERVALS, draw_interval, forest
from mlreduce.report.figures.style import Plot, look, short
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import COUNT, Table, format_value

# Each plain classifier, and what is compared with it.
_FORMS = {
    "ml-knn": ("ml-knn-tuned", "ml-knn-paris", "ml-knn-paris-lk"),
    "br": ("br-paris",),
    "cc": ("cc-paris",),
}
_PLAIN = {form: plain for plain, forms in _FORMS.items() for form in forms}
_METHODS = [method for plain, forms in _FORMS.items() for method in (plain, *forms)]
_COLUMNS = 4
_READING = (
    "One threshold for all labels changes no ranking metric (ranking loss and those after it). A "
    "prior that is moved label by label can change them all, except macro-AUC."
)


def _scores(study: Study) -> dict[str, pd.DataFrame]:
    """By metric, all the methods on the same datasets and folds, so that any two compare."""
    ranking = [name for name, metric in METRICS.items() if metric.reads != "predictions"]
    metrics = ["f1", "hamming_loss", "subset_accuracy", *ranking]
    found = possible(metrics, lambda metric: study.complete(metric, _METHODS))
    found = {metric: scores for metric, scores in found.items() if _gains(scores, metric)}
    if not found.keys() - {"f1"}:
        raise NotApplicable("No form of PARIS and its classifier have a loss or a ranking metric.")
    return found


def _gains(scores: pd.DataFrame, metric: str) -> dict[str, stats.Effect]:
    """How much better each form is than its plain classifier."""
    better = names.oriented(scores, metric)
    return {
        form: stats.shift(better[plain], better[form])
        for form, plain in _PLAIN.items()
        if form in scores and plain in scores
    }


def _held(found: dict[str, pd.DataFrame]) -> list[str]:
    return [method for method in _METHODS if any(method in scores for scores in found.values())]


def _scope(study: Study, found: dict[str, pd.DataFrame]) -> list[str]:
    return notes.scope(study, next(iter(found.values())).index, _held(found), _METHODS, list(found))


def table(study: Study) -> Table:
    found, rows, records = _scores(study), dict[str, dict[str, Any]](), {}
    for metric, scores in found.items():
        title, means, gains = names.heading(metric), scores.mean(), _gains(scores, metric)
        rows[title] = {"datasets": len(scores)}
        for method in _held(found):
            gain, mean = gains.get(method), means.get(method)
            mark = "" if not (gain and gain.excludes_zero) else "▲ " if gain.low > 0 else "▽ "
            rows[title][study.label(method)] = mark + format_value(mean, ".4f")
            effect = dict(zip(("gain", "low", "high", "p"), gain or (), strict=False))
            records[title, study.label(method)] = {"datasets": len(scores), "mean": mean} | effect
    caption = (
        "Means over datasets. ▲ is better than the plain classifier to its left and ▽ worse: the "
        f"95% interval of the paired difference excludes zero. {_READING}"
    )
    body = pd.DataFrame.from_dict(rows, orient="index").rename_axis("metric")
    tidy = pd.DataFrame.from_dict(records, orient="index").rename_axis(["metric", "method"])
    return Table(caption, body, _scope(study, found), COUNT, tidy=tidy)


def figure(study: Study) -> Plot:
    found = _scores(study)
    forms = [method for method in _held(found) if method in _PLAIN]
    labels = [short(study.label(form)) for form in forms]
    # The number of datasets goes on a line of its own, because the panels are narrow.
    titles = [title.replace(" (", "\n(") for title in names.headings(found).values()]
    drawn, axes = forest(titles, labels, 0.11, _COLUMNS)
    for one, (metric, scores) in zip(axes, found.items(), strict=True):
        for form, gain in _gains(scores, metric).items():
            draw_interval(one, forms.index(form), gain, gain.excludes_zero, look(study, form))
        reach = max(map(abs, one.get_xlim()))
        # Three round ticks, which cannot collide in so narrow a panel.
        tick = float(f"{0.7 * reach:.1g}")
        one.set_xticks([-tick, 0, tick], [format_value(x, "g") for x in (-tick, 0, tick)])
        one.set_xlim(-reach, reach)
    for one in axes[-_COLUMNS:]:
        one.set_xlabel("← worse     better →", size=7)
    caption = f"Each method against its plain classifier; a loss is negated. {INTERVALS} {_READING}"
    return Plot(caption, drawn, _scope(study, found))
