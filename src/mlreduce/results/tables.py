"""The tables of a folder of scores. An empty cell is a hole: a value that is not known."""

import csv
import gzip
import io
import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError
from mlreduce.files import write_output
from mlreduce.metrics import METRICS

Row = dict[str, Any]

FORMULA_STARTS = tuple("=+-@\t\r")
TEXT_COLUMNS = (
    *("dataset", "method", "protocol", "curve", "family", "reducer", "classifier", "reading"),
    *("point", "split", "sized_like", "state", "table", "names"),
)
# The grid's reducers that are none of the methods: no reduction, and random rows sized like one.
UNREDUCED, CONTROL_PREFIX = "none", "random-like-"
DEFAULT_READING = "default"
SIZES = ("kept_rows", "kept_bytes", "training_rows", "training_bytes")
COSTS = ("fit_seconds", "predict_seconds", "model_bytes")
# The ACC2 paper scores 1 where nothing is true and nothing is predicted. The rankings show these.
EMPTY_AS_ONE = {name: f"{name}_empty_1" for name, metric in METRICS.items() if metric.takes_empty}
_SCORES = "f1 f1_macro f1_micro reduction row_reduction evaluations seconds"
_RANKING_SCORES = "hamming_loss subset_accuracy f1_micro f1_macro ranking_loss"
_COUNTS = "instances inputs labels positives unlabelled_rows"
_USUAL = list(dict.fromkeys([*_SCORES.split(), *METRICS, *COSTS]))
MEASURED = [*_USUAL, *SIZES, *EMPTY_AS_ONE.values()]
# The columns that every format version has.
REQUIRED = {
    name: columns.split()
    for name, columns in {
        "scores": f"dataset method fold {_SCORES}",
        "fitness": "dataset method evaluation fitness",
        "selections": "dataset method label positives negatives kept_positives kept_negatives",
        "ranking_scores": f"dataset method protocol fold percent {_RANKING_SCORES}",
        "curves": f"dataset curve method value fold {_SCORES}",
        "datasets": f"dataset family {_COUNTS} LCard LDen LDiv PLDiv MeanIR CVIR",
        "labels": "dataset label positives",
    }.items()
}
# The views: the points' scores under the names that an experiment gives them.
VIEWS = {
    **{
        name: list(dict.fromkeys([*REQUIRED[name], *METRICS, *COSTS]))
        for name in ("scores", "ranking_scores", "curves")
    },
    "grid": ["dataset", "reducer", "keep", "classifier", "fold", *_USUAL, *SIZES],
    "readings": ["dataset", "reading", "method", "fold", *_USUAL],
}
COLUMNS = REQUIRED | VIEWS | {"datasets": [*REQUIRED["datasets"], "bytes"]}
FILES = {
    name: f"{name}.csv.gz" if name in ("grid", "points", "entries") else f"{name}.csv"
    for name in (*COLUMNS, "points", "entries")
}


def metric_versions() -> dict[str, int]:
    return {name: metric.version for name, metric in METRICS.items()}


def view(table: str, entries: list[Row], points: list[Row]) -> list[Row]:
    """The scores of a table's points, under its names for them."""
    scores = {(row["point"], int(row["fold"])): row for row in points}
    columns = {name: name for name in ("fold", *MEASURED)}
    columns |= EMPTY_AS_ONE if table == "ranking_scores" else {}
    lines = defaultdict(list)
    for entry in (entry for entry in entries if entry["table"] == table):
        names = {"dataset": entry["dataset"], **json.loads(entry["names"])}
        for row in (scores[entry["point"], fold] for fold in range(int(entry["folds"]))):
            # A ranking's percentages take turns within each fold.
            line = json.dumps(names | {"percent": None}), row["fold"]
            lines[line].append(names | {name: row[column] for name, column in columns.items()})
    return [row for rows in lines.values() for row in rows]


def needed_by(table: str) -> str:
    """The column without which a point that an earlier version stored is of no use to a table."""
    return {"ranking_scores": EMPTY_AS_ONE["f1_micro"], "grid": "kept_rows"}.get(table, "f1_micro")


def as_cell(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6)
    return int(value) if isinstance(value, bool) else value


def as_text_cell(name: str) -> str:
    """A spreadsheet would run a name such as =1+1, so it gets an apostrophe. Reading drops it."""
    return f"'{name}" if name.startswith((*FORMULA_STARTS, "'")) else name


def write_table(folder: Path, name: str, rows: Sequence[Mapping[str, Any]]) -> int:
    """Write one of `FILES`, and return its number of rows."""
    held = dict.fromkeys(chain.from_iterable(rows))
    columns, text = COLUMNS.get(name) or list(held or ["point"]), io.StringIO()
    cells = {column: as_text_cell if column in TEXT_COLUMNS else as_cell for column in columns}
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(row.get(column, "")) for column, cell in cells.items()] for row in rows)
    content, path = text.getvalue().encode(), folder / FILES[name]
    write_output(path, gzip.compress(content, 6, mtime=0) if path.suffix == ".gz" else content)
    return len(rows)


def read_rows(path: Path) -> list[Row]:
    """The cells as text."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for line, row in enumerate(rows, start=2):
        if None in row or None in row.values():
            raise InputError(f"{path}, line {line}: its cells do not match the header.")
        row |= {column: row[column].removeprefix("'") for column in TEXT_COLUMNS if column in row}
    return rows
