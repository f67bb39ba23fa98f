"""What PARIS adds to ML-kNN under each distance, and each way of counting neighbours."""

from functools import lru_cache

import pandas as pd

from mlreduce.report import effects, folds, names, notes
from mlreduce.report.figures.intervals import INTERVALS, draw_interval, forest
from mlreduce.report.figures.style import Plot, legend, look
from mlreduce.report.study import Study
from mlreduce.report.table import Table, best_in_rows, with_interval

PLAIN, TUNED, PARIS = "ml-knn", "ml-knn-tuned", "ml-knn-paris"
_WORDS = {
    "range": "range scaling",
    "unscaled": "no scaling",
    "best": "the best distance",
    "others": "",
    "itself": ", own neighbour",
}
_MEANING = (
    "Range scaling is the paper's distance. The best distance is that, cosine or cosine on tf-idf, "
    "chosen on the training rows. Own neighbour: a training row counts among its own k = 10, as in "
    "scikit-multilearn. All three methods of a row share both choices."
)


@lru_cache(maxsize=4)
def readings(study: Study) -> dict[str, Study]:
    cells = study.experiment("distances").groupby(["distance", "counting"], sort=False)
    return {
        "".join(_WORDS.get(word, f" {word}") for word in cell).strip(): study.with_scores(rows)  # type: ignore[attr-defined]
        for cell, rows in cells
    }


def _scope(study: Study) -> list[str]:
    rows = study.experiment("distances")
    held = folds.span(rows.groupby("dataset")["fold"].nunique())
    lines = notes.coverage(study, rows["dataset"].unique())
    return [*lines, f"On {held} of {study.planned_folds} folds.", _MEANING]


def figure(study: Study) -> Plot:
    views, metrics = readings(study), ("quality", *names.BESIDE_F1)
    titles = [names.heading(metric) for metric in metrics]
    drawn, axes = forest(titles, list(views), 0.34, columns=len(metrics))
    for panel, metric in zip(axes, metrics, strict=True):
        panel.set_xlabel("better than plain ML-kNN by")
        for row, view in enumerate(views.values()):
            for method, offset in ((PARIS, -0.16), (TUNED, 0.16)):
                effect = effects.lead(view, method, PLAIN, metric).effect
                draw_interval(
                    panel, row + offset, effect, effect.excludes_zero, look(study, method)
                )
    legend(study, drawn, {method: study.label(method) for method in (PARIS, TUNED)})
    caption = f"Right is better, also in the loss. A threshold changes no ranking. {INTERVALS}"
    return Plot(caption, drawn, _scope(study))


def table(study: Study) -> Table:
    parts, best = {}, []
    for metric in ("quality", *names.F1S, *names.BESIDE_F1):
        rows = {}
        for name, view in readings(study).items():
            means = view.complete(metric, [PLAIN, TUNED, PARIS]).mean().rename(study.label)
            gain = with_interval(effects.lead(view, PARIS, PLAIN, metric).effect)
            rows[name] = {**means, "PARIS's gain": gain}
            best.append(best_in_rows(means.to_frame().T, names.is_loss(metric)))
        parts[names.title(metric)] = pd.DataFrame.from_dict(rows, orient="index")
    caption = (
        "Means over datasets; the best of each row is bold. The gain is over plain ML-kNN, with "
        "its 95% interval, and is positive where PARIS is better."
    )
    body = pd.concat(parts, names=["metric", "under"])
    return Table(caption, body, _scope(study), ".3f", best=pd.concat(best))
