"""Columns of numbers that only count or identify the rows."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mlreduce.datasets.readers.faults import notify, shown
from mlreduce.datasets.readers.table import RawTable

_TELLING_NAME = re.compile(r"(?i:unnamed: \d+|index|level_0|row|no\.?|#|(.*[\W_])?id)|.*[a-z]I[dD]")
# In fewer rows, a measurement may well take each value once.
_MIN_ROWS_BY_NAME, _MIN_ROWS_BY_VALUES = 3, 10


def warn_of_counters(path: Path, table: RawTable, indices: Iterable[int]) -> None:
    """They stay features, because a year or a dose may look the same."""
    stored = np.diff(table.cells.indptr)
    for index in indices:
        if stored[index] < table.n_rows - 1 or table.n_rows < _MIN_ROWS_BY_NAME:
            continue
        name, cells = table.columns[index].name, table.column_cells(index)
        if not np.isfinite(cells).all() or (cells != np.round(cells)).any():
            continue
        steps = np.diff(np.sort(cells))
        counts = table.n_rows >= _MIN_ROWS_BY_VALUES and (steps == 1).all()
        if counts or (steps.all() and _TELLING_NAME.fullmatch(name)):
            notify(
                path,
                f"the column {shown(name)} seems only to number the rows, yet it is a feature. "
                "List it under drop to leave it out.",
            )
