"""A table, apart from any file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlreduce.stats import Effect

HOLE = "–"
COUNT, SIGNED, P_VALUE = ",.0f", "+.3f", "p"
DECIMALS = 4


class Cell(NamedTuple):
    text: str
    best: bool = False


def format_value(value: Any, spec: str) -> str:
    """Text stays as it is; a number follows a format specification, or `P_VALUE`."""
    if isinstance(value, str):
        return value
    if pd.isna(value) or np.isinf(value):
        return HOLE
    if spec == P_VALUE:
        return "<0.0001" if value < 0.0001 else f"{value:.4f}"
    return format(float(value), spec).replace("-", "−")


def with_interval(effect: Effect, between: str = " to ") -> str:
    estimate, low, high = (format_value(value, SIGNED) for value in effect[:3])
    return f"{estimate} ({low}{between}{high})" if np.isfinite(effect.low) else estimate


def best_in_rows(values: pd.DataFrame, lowest: bool = False) -> pd.DataFrame:
    """Where each row has its best value. Values that print alike tie."""
    shown = values.round(DECIMALS) * (-1 if lowest else 1)
    return shown.eq(shown.max(axis=1), axis=0) & (shown.count(axis=1) > 1).to_numpy()[:, None]


@dataclass
class Table:
    """`body`'s named index levels head the rows. An empty body has its reason as the caption."""

    caption: str
    body: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: Sequence[str] = ()
    spec: str = f".{DECIMALS}f"
    specs: Mapping[str, str] = field(default_factory=dict)
    best: pd.DataFrame | None = None
    # How many of the last rows summarise the others.
    summary_rows: int = 0
    # Columns of running text, with their widths in characters.
    prose: Mapping[str, int] = field(default_factory=dict)
    # What the CSV file holds in place of `body`, where cells join several numbers.
    tidy: pd.DataFrame | None = None
    title: str = ""
    warning: str = ""

    @property
    def header(self) -> list[str]:
        return [str(name) for name in (*self.body.index.names, *self.body.columns)]

    @property
    def is_text(self) -> list[bool]:
        """For each column of `header`, whether it is aligned left."""
        columns = [name in self.prose for name in self.body.columns]
        return [True] * self.body.index.nlevels + columns

    @property
    def marks(self) -> np.ndarray:
        if self.best is None:
            return np.zeros(self.body.shape, dtype=bool)
        return self.best.reindex(columns=self.body.columns, fill_value=False).to_numpy(dtype=bool)

    @property
    def rows(self) -> list[list[Cell]]:
        specs = [self.specs.get(name, self.spec) for name in self.body.columns]
        heads = self.body.index.to_frame().to_numpy(dtype=object)
        rows = []
        above: list[str] = []
        for head, values, marks in zip(heads, self.body.to_numpy(object), self.marks, strict=True):
            # An outer heading is written only where it changes.
            outer = list(head[:-1])
            cells = [
                Cell("" if outer[: i + 1] == above[: i + 1] else str(name))
                for i, name in enumerate(outer)
            ]
            cells.append(Cell(str(head[-1])))
            texts = map(format_value, values, specs)
            rows.append(cells + list(map(Cell, texts, map(bool, marks))))
            above = outer
        return rows

    @property
    def footnotes(self) -> list[str]:
        holes = any(cell.text == HOLE for row in self.rows for cell in row)
        return [*([f"{HOLE} marks a value that is absent or undefined."] * holes), *self.notes]


def from_records(records: Sequence[Mapping[str, Any]], *heads: str) -> pd.DataFrame:
    return pd.DataFrame(records).set_index(list(heads))
