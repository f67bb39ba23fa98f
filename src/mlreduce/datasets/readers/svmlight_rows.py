"""The rows of an svmlight file. scikit-learn parses them; our checks name the line of a fault."""

import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from scipy import sparse

from mlreduce.datasets.options import Options
from mlreduce.datasets.quoting import SVMLIGHT_NAMES
from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.text import text_lines
from mlreduce.migrations.svmlight import with_present_comment

# The Extreme Classification Repository starts its files with: rows features labels.
_COUNTS = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})\s*")
_STATED_BASE = re.compile(r"# Column indices are (zero|one)-based")  # by scikit-learn
_ROW = re.compile(r"\s*((?:[^\s:]*,\s+)*[^\s:]+(?!\S))?(.*)", re.S)
_LABELS = re.compile(r"[+-]1(?:\.0)?|\d{1,9}(?:\.0)?(?:,\d{1,9}(?:\.0)?)*")


@dataclass
class Content:
    """A file's rows, and what it states of them."""

    rows: dict[int, str] = field(default_factory=dict)  # by line
    n_rows: int | None = None
    n_features: int | None = None
    n_labels: int | None = None
    first_feature: int | None = None
    feature_names: list[str] | None = None
    label_names: list[str] | None = None

    def state_names(self, text: str, line: int) -> None:
        try:
            rows, *names = json.loads(text)
            self.feature_names, self.label_names = (list(map(str, each)) for each in names)
            self.n_rows, self.first_feature = int(rows), 1
        except (ValueError, TypeError):
            raise Fault("the comment that names the columns is damaged.", line) from None
        self.n_features, self.n_labels = map(len, names)

    def add(self, text: str, line: int) -> None:
        listed, cells = _ROW.findall(text)[0]
        labels = "".join(listed.split()).removesuffix(",")
        if listed and not _LABELS.fullmatch(labels):
            raise Fault(f"{shown(listed)} is not a list of label numbers, such as 0,3.", line)
        # scikit-learn would skip an empty row, and read 1_0 as ten.
        cells = _in_order(cells, line) if "_" in cells else cells.strip()
        self.rows[line] = f"{labels} {cells or 'qid:0'}"


def read_content(path: Path, options: Options) -> Content:
    found = Content()
    for line, text in enumerate(text_lines(path, options), start=1):
        row, mark, comment = text.partition("#")
        if not found.rows:
            if counts := _COUNTS.fullmatch(row):
                found.n_rows, found.n_features, found.n_labels = map(int, counts.groups())
                check_limit("columns", max(found.n_features, found.n_labels))
                continue
            comment = with_present_comment(mark + comment)
            if comment.startswith(SVMLIGHT_NAMES):
                found.state_names(comment.removeprefix(SVMLIGHT_NAMES), line)
            elif base := _STATED_BASE.match(comment):
                found.first_feature = int(base[1] == "one")
        if text == " \n":  # how scikit-learn writes it
            notify(path, "a line of one space is read as a row with no label and only zeros.")
        if text == " \n" or row.strip():
            found.add(row, line)
    if found.n_rows not in (None, len(found.rows)):
        raise Fault(
            f"{len(found.rows)} rows where the first line announces {found.n_rows}: "
            "the file may be truncated."
        )
    if not found.rows:
        raise Fault("there are no data rows.")
    return found


def _in_order(cells: str, line: int) -> str:
    values: dict[int, float] = {}
    for word in cells.split():
        index, _, amount = word.partition(":")
        if index == "qid":
            continue
        if (value := number(amount)) is None or not re.fullmatch(r"\d{1,18}", index):
            raise Fault(f"{shown(word)} is not index:value. The file may be truncated.", line)
        if int(index) in values:
            raise Fault("the row gives one index twice.", line)
        check_limit("columns", int(index), line)
        values[int(index)] = value
    return " ".join(f"{index}:{value!r}" for index, value in sorted(values.items()))


def parse_rows(rows: dict[int, str]) -> tuple[sparse.csr_matrix, list[tuple[float, ...]]]:
    """The features, each in the column of its number, and each row's labels."""
    from sklearn.datasets import load_svmlight_file  # takes a second to import

    def parsed(texts: Iterable[str]) -> tuple[sparse.csr_matrix, list[tuple[float, ...]]]:
        stream = io.BytesIO("\n".join(texts).encode())
        return load_svmlight_file(stream, multilabel=True, zero_based=True)

    try:
        return parsed(rows.values())
    except (ValueError, OverflowError):  # it names no line, and wants ascending indices
        parts = {line: text.partition(" ") for line, text in rows.items()}
        return parsed(
            f"{labels} qid:0 {_in_order(cells, line)}" for line, (labels, _, cells) in parts.items()
        )
