"""From a fold's saved record to rows of the score tables."""

from typing import Any

import numpy as np

from mlreduce.metrics import f1_scores, ranking_scores

Rows = list[dict[str, Any]]
_COPIED = ("reduction", "row_reduction", "evaluations", "seconds")


def score_rows(job: Any, index: int, fold: int, record: Any, Y: np.ndarray) -> Rows:
    truth, predictions = Y[record.arrays["test_rows"]], record.arrays["predictions"]
    if job.stage == "ranking":
        shared = {"protocol": job.variant, "fold": fold}
        shared["seconds"] = record.facts["seconds"] / len(job.values)
        return [
            {**shared, "percent": percent, **ranking_scores(truth, predicted, confidences)}
            for percent, predicted, confidences in zip(
                job.values, predictions, record.arrays["confidences"], strict=True
            )
        ]
    point = {"curve": job.variant, "value": job.values[index]} if job.stage == "curve" else {}
    facts = {name: record.facts[name] for name in _COPIED}
    return [{**point, "fold": fold, **f1_scores(truth, predictions), **facts}]


def fitness_rows(record: Any) -> Rows:
    """The best fitness so far, at evaluations spaced evenly on a logarithmic scale."""
    history = record.arrays.get("history", [])
    steps = [step * 10**power for power in range(8) for step in (1, 1.5, 2.5, 3.5, 5, 7)]
    marks = sorted({int(min(step, len(history))) for step in steps} - {0})
    return [{"evaluation": mark, "fitness": float(history[mark - 1])} for mark in marks]


def selection_rows(record: Any, Y: np.ndarray) -> Rows:
    if "selection" not in record.arrays:
        return []
    kept, positive = record.arrays["selection"], Y == 1
    cells = (positive, ~positive, kept & positive, kept & ~positive)
    names = ("label", "positives", "negatives", "kept_positives", "kept_negatives")
    table = np.column_stack([np.arange(Y.shape[1]), *(each.sum(axis=0) for each in cells)])
    return [dict(zip(names, row, strict=True)) for row in table.tolist()]
