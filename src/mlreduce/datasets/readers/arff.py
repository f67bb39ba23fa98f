"""Mulan and MEKA ARFF files, with dense or sparse rows."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from mlreduce.datasets.readers.arff_header import Header, read_header, tokens, unquote
from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import Column, RawTable, SparseRows, TextCodes, ragged_row
from mlreduce.datasets.readers.text import text_lines

CellReader = Callable[[str], float]
_NEEDS_TOKENIZER = re.compile(r"""[^\t\n !#$&(-~]""")  # quotes, comments, and all but plain ASCII
_LONE_NUMBER = re.compile(r",\s*\d+\s*[,}]")


def _read_number(token: str) -> float:
    value = number(token)
    if value is None:
        value = math.nan if token == "?" else number(unquote(token))
    if value is None:
        raise Fault("is not a number. A missing value is written ?")
    return value


def _nominal_reader(values: list[str]) -> CellReader:
    codes = {value: code for code, value in enumerate(values)}

    def read(token: str) -> float:
        if token == "?":
            return math.nan
        code = codes.get(token)
        if code is None:
            # Programs that rewrite a file change the case of words, and 1 into 1.0.
            text, amount = unquote(token), number(token)
            matches = [codes[text]] if text in codes else _near(text, amount, values)
            if len(matches) != 1:
                raise Fault(f"is not among its declared values, {shown(', '.join(values))}")
            code = codes[token] = matches[0]
        return code

    return read


def _near(text: str, amount: float | None, values: list[str]) -> list[int]:
    return [
        code
        for code, value in enumerate(values)
        if value.casefold() == text.strip().casefold()
        or (amount is not None and number(value) == amount)
    ]


def _text_reader(column: Column) -> CellReader:
    codes = TextCodes(column)
    return lambda token: math.nan if token == "?" else codes[unquote(token)]


def _cell_readers(header: Header, used: set[int]) -> list[CellReader]:
    readers: list[CellReader] = []
    for index, column in enumerate(header.columns):
        if index not in used:
            readers.append(lambda _: 0)
        elif index in header.text_columns:
            readers.append(_text_reader(column))
        else:
            nominal = column.values is not None
            readers.append(_nominal_reader(column.values or []) if nominal else _read_number)
    return readers


def _row_tokens(text: str, line: int) -> list[str]:
    """As in Weka, commas and white space both separate values."""
    if _NEEDS_TOKENIZER.search(text):
        return [token for token in tokens(text, line) if token != ","]
    if text.lstrip().startswith("{") and _LONE_NUMBER.search(text):
        raise Fault("an entry lacks its index or its value. Look for a decimal comma.", line)
    return text.replace(",", " ").replace("{", " { ").replace("}", " } ").split()


def _without_weight(words: list[str], line: int) -> list[str]:
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        if number(words[-2]) != 1:
            raise Fault("the row has a weight, and weights are not supported.", line)
        return words[:-3]
    return words


def _sparse_row(words: list[str], width: int, line: int) -> tuple[list[int], list[str]]:
    if words[-1] != "}":
        raise Fault("the sparse row does not end with '}': the file may be truncated.", line)
    positions, values = words[1:-1:2], words[2:-1:2]
    try:
        indices = [int(position) for position, _ in zip(positions, values, strict=True)]
    except ValueError:
        raise Fault("a sparse row is written {index value, index value, …}.", line) from None
    if indices and not 0 <= min(indices) <= max(indices) < width:
        wrong = next(index for index in indices if not 0 <= index < width)
        raise Fault(f"the index {wrong} is out of range: they run from 0 to {width - 1}.", line)
    if len(set(indices)) < len(indices):
        raise Fault("the row gives one index twice.", line)
    return indices, values


def read_arff(path: Path, request: Request) -> tuple[RawTable, Roles]:
    lines = enumerate(text_lines(path, request), start=1)
    header = read_header(lines)
    names = [column.name for column in header.columns]
    roles = assign_roles(path, request, names, header.label_count or ())
    readers = _cell_readers(header, roles.used)
    rows, written_sparse = SparseRows(), False
    for line, text in lines:
        if not (words := _without_weight(_row_tokens(text, line), line)):
            continue
        indices: Sequence[int] = range(len(names))
        if words[0] == "{":
            indices, words = _sparse_row(words, len(names), line)
            written_sparse = True
        elif len(words) != len(names):
            raise ragged_row(len(words), len(names), line)
        values = []
        try:
            for index, word in zip(indices, words, strict=True):
                values.append(readers[index](word))
        except Fault as fault:
            cause = f"{shown(unquote(word))} in the column {shown(names[index])} {fault}."
            raise Fault(cause, line) from None
        rows.add(line, indices, values)
    table = RawTable(header.columns, rows.matrix(len(names)).tocsc(), rows.lines, written_sparse)
    return table, roles
