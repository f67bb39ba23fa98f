"""Tables as CSV and Markdown, in which a user's text stays text."""

import csv
import io
import re
from typing import Any

import numpy as np
import pandas as pd

from mlreduce.report.table import Cell, Table
from mlreduce.results.tables import FORMULA_STARTS

_MARKUP = re.compile(r"[\\`*_\[\]|~#]")
# Jupyter and GitHub pair dollar signs into formulas before they read backslashes.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "<span>$</span>"})


def one_line(text: str) -> str:
    return " ".join(text.split())


def csv_field(value: Any) -> str:
    if isinstance(value, str):
        text = one_line(value)
        # A spreadsheet would run it as a formula, quoted or not.
        return f"'{text}" if text.startswith(FORMULA_STARTS) else text
    return "" if pd.isna(value) or np.isinf(value) else f"{value + 0.0:.8g}"


def as_csv(table: Table) -> str:
    """A plain rectangle. `best` names the marked columns; the first row has the `notes`."""
    frame = table.body if table.tidy is None else table.tidy
    notes = " ".join(filter(None, [table.warning, f"{table.title}.", table.caption, *table.notes]))
    header = [] if frame.empty else [*frame.index.names, *frame.columns]
    heads, values = frame.index.to_frame().to_numpy(object), frame.to_numpy(object)
    rows = [[*head, *row] for head, row in zip(heads, values, strict=True)] or [[]]
    if table.best is not None and table.tidy is None:
        header.append("best")
        for row, marks in zip(rows, table.marks, strict=True):
            row.append("; ".join(frame.columns[marks]))
    lines = [[*header, "notes"], [*rows[0], notes], *([*row, ""] for row in rows[1:])]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_field, line) for line in lines)
    return text.getvalue()


def markdown_text(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)
    # At the start of a paragraph, these would open a list.
    return re.sub(r"^(\d*)([-+.)])(?= |$)", r"\1\\\2", escaped)


def markdown_around(title: str, warning: str, caption: str, body: str, notes: list[str]) -> str:
    blocks = [
        f"**{markdown_text(title)}.** {markdown_text(caption)}",
        f"**{markdown_text(warning)}**" if warning else "",
        body,
        *map(markdown_text, notes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_cell(cell: Cell) -> str:
    return f"**{markdown_text(cell.text)}**" if cell.best else markdown_text(cell.text)


def as_markdown(table: Table) -> str:
    lines = [
        [markdown_text(name) for name in table.header],
        [":--" if is_text else "--:" for is_text in table.is_text],
        *([_markdown_cell(cell) for cell in row] for row in table.rows),
    ]
    body = "" if table.body.empty else "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return markdown_around(table.title, table.warning, table.caption, body, table.footnotes)
