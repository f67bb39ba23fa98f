"""The CSV files of a folder of scores."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlreduce.results.storage import write_text

FORMULA_STARTS = tuple("=+-@\t\r")
_SCORES = "fold f1 f1_macro f1_micro reduction row_reduction evaluations seconds"
_RANKING_SCORES = "hamming_loss subset_accuracy f1_micro f1_macro ranking_loss"
_COUNTS = "instances inputs labels positives unlabelled_rows"
COLUMNS = {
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


def _cell(value: Any) -> Any:
    # A spreadsheet would run a name such as =1+1, so it gets an apostrophe; `as_name` undoes that.
    if isinstance(value, str) and value.startswith((*FORMULA_STARTS, "'")):
        return f"'{value}"
    return round(value, 6) if isinstance(value, float) else value


def as_name(cell: str) -> str:
    return cell.removeprefix("'")


def write_table(folder: Path, name: str, rows: Iterable[Mapping[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS[name])
    writer.writerows([_cell(row[column]) for column in COLUMNS[name]] for row in rows)
    write_text(folder / name, text.getvalue())


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return [{k: as_name(cell) for k, cell in row.items()} for row in csv.DictReader(stream)]
