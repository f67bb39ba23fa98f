"""How a column of categories or text becomes numeric features."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mlreduce.datasets.readers.cells import folded, is_missing, looks_numeric, number, truth
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.table import Column, Table

# In fewer rows, a real category may well differ in each.
MIN_IDENTIFIER_ROWS = 20
_ADVICE = "or list the column under nominal or drop."


@dataclass
class Coding:
    """Code c writes values[c] to the feature names[slots[c]]. NaN goes to all the features."""

    names: list[str]
    slots: np.ndarray
    values: np.ndarray


def not_a_number(text: str, column: str, place: int | str) -> Fault:
    cause = f"{shown(text)} in the column {shown(column)} is not a number."
    if re.search(r"\d\W\d{3}\b", text):
        cause += " If thousands are grouped, set decimal."
    return Fault(f"{cause} Correct it, {_ADVICE}", place)


def plain_name(column: Column) -> str | None:
    """The feature's name if the cells are its values already, so zeros need not be visited."""
    if column.values is None:
        return column.name
    if column.declared and len(column.values) == 2:
        coding = _categorical(column.name, column.values, np.arange(2))
        return coding.names[0] if coding.values[0] == 0 else None
    return None


def _categorical(name: str, categories: list[str], category_of_code: np.ndarray) -> Coding:
    """One 0/1 feature for two categories, or else one-hot. Category −1 is a missing value."""
    meanings = [truth(category) for category in categories]
    slots = np.zeros_like(category_of_code)
    if meanings in ([0, 1], [1, 0], [0], [1]):
        names, values = [name], np.array(meanings)[category_of_code]
    elif len(categories) == 2:
        names, values = [f"{name}={categories[1]}"], category_of_code
    else:
        names = [f"{name}={category}" for category in categories]
        slots, values = category_of_code, np.ones(len(slots))
    return Coding(names, slots, np.where(category_of_code < 0, np.nan, values))


def _from_texts(name: str, texts: list[str | None], ignore_case: bool) -> Coding:
    keys = [folded(text) if text and ignore_case else text for text in texts]
    spelling = {
        key: text for key, text in zip(keys[::-1], texts[::-1], strict=True) if key and text
    }
    category_of = {key: category for category, key in enumerate(sorted(spelling))}
    category_of_code = np.array([category_of[key] if key else -1 for key in keys])
    return _categorical(name, [spelling[key] for key in category_of], category_of_code)


def _inferred(path: Path, table: Table, index: int, codes: np.ndarray) -> Coding:
    """Text that nothing declares nominal is taken as such only if it can be nothing else."""
    name, values = table.columns[index].name, table.columns[index].values or []
    texts = [None if is_missing(text) else text.strip() for text in values]
    present = {text for text in texts if text}
    if all(truth(text) in (0, 1) for text in present):
        return _single(name, [truth(text) if text else None for text in texts])
    if all(number(text) is not None for text in present):
        return _single(name, [number(text) if text else None for text in texts])
    if any(map(looks_numeric, present)) or all(text[0].isdigit() for text in present):
        code = next(code for code, text in enumerate(texts) if text and number(text) is None)
        raise not_a_number(values[code], name, table.place((codes == code).argmax()))
    if len(present) > max(MIN_IDENTIFIER_ROWS, table.n_rows / 2):
        raise Fault(
            f"the column {shown(name)} holds {len(present)} different texts in {table.n_rows} "
            f"rows, too many for categories. Turn it into numbers, {_ADVICE}"
        )
    if len({folded(text) for text in present}) < len(present):
        notify(
            path, f"values of {shown(name)} that differ only in case or spacing are one category."
        )
    return _from_texts(name, texts, ignore_case=True)


def _single(name: str, values: list[float | None]) -> Coding:
    return Coding([name], np.zeros(len(values), dtype=int), np.array(values, dtype=float))


def _is_identifier(column: Column, codes: np.ndarray) -> bool:
    return (
        MIN_IDENTIFIER_ROWS <= len(codes) <= len(column.values or [])
        and len(np.unique(codes)) == len(codes)
        and (column.declared or not any(map(looks_numeric, column.values or [])))
    )


def code_column(
    path: Path, table: Table, index: int, forced_nominal: bool
) -> tuple[Coding, np.ndarray] | None:
    """The coding of a column and each row's code (−1 if missing); None for an identifier."""
    column, cells = table.columns[index], table.column_cells(index)
    if column.values is None:
        levels = np.unique(cells[~np.isnan(cells)])
        codes = np.where(np.isnan(cells), -1, np.searchsorted(levels, cells))
        if not len(levels):
            return _single(column.name, [None]), codes
        categories = [f"{level:.15g}" for level in levels]
        return _categorical(column.name, categories, np.arange(len(levels))), codes
    codes = np.nan_to_num(cells, nan=-1).astype(int)
    if not forced_nominal and _is_identifier(column, codes):
        notify(
            path,
            f"the column {shown(column.name)} differs in every row, so it is left out as an "
            "identifier. List it under drop to silence this, or under nominal to keep it.",
        )
        return None
    if not any(column.values):
        return _single(column.name, [None]), codes
    if column.declared:
        return _categorical(column.name, column.values, np.arange(len(column.values))), codes
    if forced_nominal:
        texts = [None if text in ("", "?") else text for text in column.values]
        return _from_texts(column.name, texts, ignore_case=False), codes
    return _inferred(path, table, index, codes), codes
