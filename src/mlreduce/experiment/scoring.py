"""The third step: from saved answers and the truth to a row of scores. It fits nothing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from mlreduce.errors import InputError
from mlreduce.experiment.folds import Fold
from mlreduce.metrics import METRICS, all_scores
from mlreduce.results.records import Record
from mlreduce.results.storage import load_json, save_json
from mlreduce.results.tables import EMPTY_AS_ONE, MEASURED, Row, metric_versions


def _fitness_rows(record: Record) -> list[Row]:
    """The best fitness so far, at evaluations spaced evenly on a logarithmic scale."""
    history = record.arrays.get("history", np.empty(0))
    steps = [step * 10**power for power in range(8) for step in (1, 1.5, 2.5, 3.5, 5, 7)]
    marks = sorted({int(min(step, len(history))) for step in steps} - {0})
    return [{"evaluation": mark, "fitness": float(history[mark - 1])} for mark in marks]


def _selection_rows(record: Record, Y: np.ndarray) -> list[Row]:
    if "selection" not in record.arrays:
        return []
    kept, positive = record.arrays["selection"], Y == 1
    cells = (positive, ~positive, kept & positive, kept & ~positive)
    names = ("label", "positives", "negatives", "kept_positives", "kept_negatives")
    table = np.column_stack([np.arange(Y.shape[1]), *(each.sum(axis=0) for each in cells)])
    return [dict(zip(names, row, strict=True)) for row in table.tolist()]


def _scored(record: Record, fold: Fold) -> dict[str, Any]:
    truth, predictions = fold.data.Y[record.arrays["test_rows"]], record.arrays["predictions"]
    row = {name: record.facts.get(name) for name in MEASURED}
    row |= all_scores(truth, predictions, record.arrays.get("confidences"))
    for name, column in EMPTY_AS_ONE.items():
        row[column] = METRICS[name].function(truth, predictions, empty=1.0)
    row = {name: None if value != value else value for name, value in row.items()}
    # Another folder cannot tell whether what this one's methods read has changed.
    row["state"] = "unverified" if "reads" in record.facts else ""
    row["uncommitted"] = record.facts.get("uncommitted", False)
    if fold.number:
        return {"row": row}
    selections = _selection_rows(record, fold.training_labels())
    return {"row": row, "fitness": _fitness_rows(record), "selections": selections}


def score(path: Path, content: str, fold: Callable[[], Fold]) -> dict[str, Any]:
    """The scores of the record at `path`, which are kept beside it. `content` is its dataset's."""
    kept, basis = path.with_suffix(".json"), [path.stat().st_mtime_ns, content, metric_versions()]
    with suppress(FileNotFoundError, InputError):
        if (found := load_json(kept, "scores"))["basis"] == basis:
            return found
    record = Record.load(path)
    if record.facts["content"] != fold().content:
        raise InputError(
            f"{path}: made from another conversion of its dataset. "
            "Run the study with `--forcerun convert`."
        )
    save_json(kept, "scores", found := _scored(record, fold()) | {"basis": basis})
    return found
