"""The CSV files of a folder of scores. An empty cell is a hole: a value that is not known."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError
from mlreduce.metrics import METRICS
from mlreduce.results.storage import write_text

Row = dict[str, Any]

FORMULA_STARTS = tuple("=+-@\t\r")
TEXT_COLUMNS = ("dataset", "method", "protocol", "curve", "family")
COSTS = ("fit_seconds", "predict_seconds", "model_bytes")
_SCORES = "fold f1 f1_macro f1_micro reduction row_reduction evaluations seconds"
_RANKING_SCORES = "hamming_loss subset_accuracy f1_micro f1_macro ranking_loss"
_COUNTS = "instances inputs labels positives unlabelled_rows"
# The columns that every format version has.
REQUIRED = {
    name: columns.split()
    for name, columns in {
        "scores.csv": f"dataset method {_SCORES}",
        "fitness.csv": "dataset method evaluation fitness",
        "selections.csv": "dataset method label positives negatives kept_positives kept_negatives",
        "ranking_scores.csv": f"dataset method protocol fold percent {_RANKING_SCORES}",
        "curves.csv": f"dataset curve method value {_SCORES}",
        "datasets.csv": f"dataset family {_COUNTS} LCard LDen LDiv PLDiv MeanIR CVIR",
        "labels.csv": "dataset label positives",
    }.items()
}
# The file that holds the scores of each stage's jobs.
STAGE_TABLES = {"method": "scores.csv", "ranking": "ranking_scores.csv", "curve": "curves.csv"}
COLUMNS = REQUIRED | {
    name: list(dict.fromkeys([*REQUIRED[name], *METRICS, *COSTS])) for name in STAGE_TABLES.values()
}


def _cell(column: str, value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6)
    # A spreadsheet would run a name such as =1+1, so it gets an apostrophe; `as_name` undoes that.
    is_risky = column in TEXT_COLUMNS and value.startswith((*FORMULA_STARTS, "'"))
    return f"'{value}" if is_risky else value


def as_name(cell: str) -> str:
    return cell.removeprefix("'")


def write_table(folder: Path, name: str, rows: Iterable[Mapping[str, Any]]) -> int:
    """Write one of `COLUMNS`, and return its number of rows."""
    text, rows = io.StringIO(), list(rows)
    writer = csv.DictWriter(text, COLUMNS[name], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: _cell(column, row[column]) for column in row} for row in rows)
    write_text(folder / name, text.getvalue())
    return len(rows)


def read_rows(path: Path) -> list[Row]:
    """The cells as text."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for line, row in enumerate(rows, start=2):
        if None in row or None in row.values():
            raise InputError(f"{path}, line {line}: its cells do not match the header.")
    return [{column: as_name(cell) for column, cell in row.items()} for row in rows]


def job_of(row: Row) -> tuple[str, str, str]:
    """The dataset, method and variant of the job that a row came from."""
    return row["dataset"], row["method"], row.get("curve") or row.get("protocol") or "cv"
