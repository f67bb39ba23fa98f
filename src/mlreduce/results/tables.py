"""The CSV files of a folder of scores. An empty cell is a hole: a value that is not known."""

import csv
import gzip
import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError
from mlreduce.files import atomic
from mlreduce.metrics import METRICS

Row = dict[str, Any]

FORMULA_STARTS = tuple("=+-@\t\r")
TEXT_COLUMNS = (
    *("dataset", "method", "protocol", "curve", "family"),
    *("reducer", "classifier", "reading"),
)
# The grid's reducers that are none of the methods: no reduction, and random rows sized like one.
UNREDUCED, CONTROL_PREFIX = "none", "random-like-"
DEFAULT_READING = "default"
SIZES = ("kept_rows", "kept_bytes", "training_rows", "training_bytes")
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
# These stages run only for their own targets, and older folders lack their files.
OPTIONAL_TABLES = {"grid": "grid.csv.gz", "reading": "readings.csv"}
TABLE_OF = STAGE_TABLES | OPTIONAL_TABLES
_MEASURED = list(dict.fromkeys([*_SCORES.split(), *METRICS, *COSTS]))
COLUMNS = REQUIRED | {
    **{
        name: list(dict.fromkeys([*REQUIRED[name], *METRICS, *COSTS]))
        for name in STAGE_TABLES.values()
    },
    "datasets.csv": [*REQUIRED["datasets.csv"], "bytes"],
    "grid.csv.gz": ["dataset", "reducer", "keep", "classifier", *_MEASURED, *SIZES],
    "readings.csv": ["dataset", "reading", "method", *_MEASURED],
}


def stem(name: str) -> str:
    return name.partition(".")[0]


def as_cell(column: str, value: Any) -> Any:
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
    writer.writerows({column: as_cell(column, row[column]) for column in row} for row in rows)
    content = text.getvalue().encode()
    with atomic(folder / name) as scratch:
        scratch.write_bytes(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)
    return len(rows)


def read_rows(path: Path) -> list[Row]:
    """The cells as text."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for line, row in enumerate(rows, start=2):
        if None in row or None in row.values():
            raise InputError(f"{path}, line {line}: its cells do not match the header.")
    return [{column: as_name(cell) for column, cell in row.items()} for row in rows]


def job_of(row: Row) -> tuple[str, str, str]:
    """The dataset, method and variant of the job that a row came from."""
    variants = (row.get(column) for column in ("curve", "protocol", "classifier", "reading"))
    return row["dataset"], row.get("method") or row["reducer"], next(filter(None, variants), "cv")
