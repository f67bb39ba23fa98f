"""How a column of categories becomes features: in a first file, and alike in a second."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mlreduce.datasets.layout import Input, Kind
from mlreduce.datasets.readers.cells import (
    check_exact,
    is_missing,
    looks_numeric,
    number,
    truth,
    value_key,
)
from mlreduce.datasets.readers.faults import Fault, notify, shown, some
from mlreduce.datasets.readers.table import Column, RawTable

# In fewer rows, a real category may well differ in each.
MIN_IDENTIFIER_ROWS = 20
_TELLING_NAME = re.compile(r"(?i:unnamed: \d+|index|level_0|row|no\.?|#|(.*[\W_])?id)|.*[a-z]I[dD]")
# In fewer rows, a measurement may well take each value once.
_MIN_ROWS_BY_NAME, _MIN_ROWS_BY_VALUES = 3, 10
_ADVICE = "or list the column under nominal or drop, or count its words with text=."


@dataclass
class Coding:
    """Code c writes values[c] to the feature slots[c]. NaN goes to all the features."""

    source: Input
    slots: np.ndarray
    values: np.ndarray


def not_a_number(text: str, column: str, place: int | str) -> Fault:
    cause = f"{shown(text)} in the column {shown(column)} is not a number."
    if re.search(r"\d\W\d{3}\b", text):
        cause += " If thousands are grouped, set decimal."
    return Fault(f"{cause} Correct it, {_ADVICE}", place)


def plain_input(column: Column) -> Input | None:
    """The column's one feature, if the cells are its values already: zeros need not be visited."""
    if column.values is None:
        return Input(column.name)
    if column.declared and len(column.values) == 2:
        coding = _categorical(column.name, column.values, np.arange(2))
        return coding.source if coding.values[0] == 0 else None
    return None


def _categorical(
    name: str, categories: list[str], category_of_code: np.ndarray, kind: Kind = "categories"
) -> Coding:
    """One 0/1 feature for two categories, or else one-hot. Category −1 is a missing value."""
    meanings = [truth(category) for category in categories]
    slots = np.zeros_like(category_of_code)
    if meanings in ([0, 1], [1, 0], [0], [1]):
        source, values = Input(name, "yes/no"), np.array(meanings)[category_of_code]
    elif len(categories) == 2:
        source, values = Input(name, kind, (categories[1],), (categories[0],)), category_of_code
    else:
        source = Input(name, kind, tuple(categories))
        slots, values = category_of_code, np.ones(len(slots))
    return Coding(source, slots, np.where(category_of_code < 0, np.nan, values))


def _from_texts(name: str, texts: list[str | None], ignore_case: bool) -> Coding:
    keys = [value_key(text) if text and ignore_case else text for text in texts]
    spelling = {
        key: text for key, text in zip(keys[::-1], texts[::-1], strict=True) if key and text
    }
    category_of = {key: category for category, key in enumerate(sorted(spelling))}
    category_of_code = np.array([category_of[key] if key else -1 for key in keys])
    kind: Kind = "categories" if ignore_case else "exact categories"
    return _categorical(name, [spelling[key] for key in category_of], category_of_code, kind)


def _inferred(path: Path, table: RawTable, index: int, codes: np.ndarray) -> Coding:
    """Text that nothing declares nominal is taken as such only if it can be nothing else."""
    name, values = table.columns[index].name, table.columns[index].values or []
    texts = [None if is_missing(text) else text.strip() for text in values]
    present = {text for text in texts if text}
    if all(truth(text) in (0, 1) for text in present):
        words = any(number(text) is None for text in present)
        meanings = [truth(text) if text else None for text in texts]
        return _single(name, meanings, "yes/no" if words else "number")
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
    if len({value_key(text) for text in present}) < len(present):
        notify(path, f"values of {shown(name)} that differ only in spelling are one category.")
    if len(present) > table.n_rows / 2 and any(" " in text for text in present):
        notify(path, f"{shown(name)} is read as categories. To count its words, name it in text=.")
    return _from_texts(name, texts, ignore_case=True)


def _single(name: str, values: list[float | None], kind: Kind = "number") -> Coding:
    return Coding(
        Input(name, kind), np.zeros(len(values), dtype=int), np.array(values, dtype=float)
    )


def _is_identifier(column: Column, codes: np.ndarray) -> bool:
    return (
        MIN_IDENTIFIER_ROWS <= len(codes) <= len(column.values or [])
        and len(np.unique(codes)) == len(codes)
        and (column.declared or not any(map(looks_numeric, column.values or [])))
    )


def numbers_the_rows(path: Path, table: RawTable, index: int) -> bool:
    """Only its name shows that for sure: a year or a dose may have the same values."""
    start, end = table.cells.indptr[index : index + 2]
    if end - start < table.n_rows - 1 or table.n_rows < _MIN_ROWS_BY_NAME:
        return False
    name, cells = table.columns[index].name, table.column_cells(index)
    if not np.isfinite(cells).all() or (cells != np.round(cells)).any():
        return False
    steps = np.diff(np.sort(cells))
    is_named_so = steps.all() and _TELLING_NAME.fullmatch(name)
    if is_named_so and table.n_rows >= MIN_IDENTIFIER_ROWS:
        notify(
            path,
            f"the column {shown(name)} numbers the rows, so it is left out as an identifier. "
            "List it under drop to silence this, or rename it to keep it.",
        )
        return True
    if is_named_so or (table.n_rows >= _MIN_ROWS_BY_VALUES and (steps == 1).all()):
        notify(
            path,
            f"the column {shown(name)} seems only to number the rows, yet it is a feature. "
            "List it under drop to leave it out.",
        )
    return False


def code_column(
    path: Path, table: RawTable, index: int, forced_nominal: bool
) -> tuple[Coding, np.ndarray] | None:
    """The coding of a column and each row's code (−1 if missing); None for an identifier."""
    column, (values, codes) = table.columns[index], table.texts(index)
    if not any(values):
        return _single(column.name, [None]), codes
    if column.values is None:
        check_exact(column.name, table.column_cells(index))
        short = [f"{float(value):.15g}" for value in values]
        categories = short if len(set(short)) == len(short) else values
        return _categorical(column.name, categories, np.arange(len(values))), codes
    if column.dates and not forced_nominal:
        raise Fault(
            f"the column {shown(column.name)} holds dates or times. Turn it into numbers, "
            "or list it under nominal or drop."
        )
    if not forced_nominal and _is_identifier(column, codes):
        notify(
            path,
            f"the column {shown(column.name)} differs in every row, so it is left out as an "
            "identifier. Name it in text= to count its words, under nominal to keep it as "
            "categories, or under drop to silence this.",
        )
        return None
    if column.declared:
        return _categorical(column.name, column.values, np.arange(len(column.values))), codes
    if forced_nominal:
        texts = [None if text in ("", "?") else text for text in column.values]
        return _from_texts(column.name, texts, ignore_case=False), codes
    return _inferred(path, table, index, codes), codes


# For each distinct text: the feature that it sets, and to what. None if the text is new.
Meaning = tuple[int, float] | None
_MISSING = 0, np.nan


def _amount(text: str, like: Input) -> Meaning:
    value = truth(text)
    if is_missing(text):
        return _MISSING
    return None if value is None or (like.kind == "yes/no" and value not in (0, 1)) else (0, value)


def _categories(texts: list[str], like: Input, numeric: bool) -> list[Meaning]:
    known = dict.fromkeys(like.others, (0, 0.0))
    known |= {value: (slot, 1.0) for slot, value in enumerate(like.values)}
    if numeric:  # the file has lost the spelling, as of the postcode 01234
        by_number = {number(value): meaning for value, meaning in known.items()}
        return [known.get(text) or by_number.get(number(text)) for text in texts]
    if like.kind == "exact categories":
        return [known.get(text, _MISSING if text in ("", "?") else None) for text in texts]
    similar = {value_key(value): meaning for value, meaning in known.items()}
    return [
        known.get(text) or (_MISSING if is_missing(text) else similar.get(value_key(text)))
        for text in texts
    ]


def code_like(path: Path, table: RawTable, index: int, like: Input) -> tuple[Coding, np.ndarray]:
    """The coding, and each row's code (−1 if missing)."""
    texts, codes = table.texts(index)
    if like.kind in ("number", "yes/no"):
        meanings = [_amount(text, like) for text in texts]
    else:
        if numeric := table.columns[index].values is None:
            check_exact(like.name, table.column_cells(index))
        meanings = _categories(texts, like, numeric)
    unseen = [code for code in np.unique(codes) if code >= 0 and meanings[code] is None]
    if unseen and like.kind == "number":
        raise not_a_number(texts[unseen[0]], like.name, table.place((codes == unseen[0]).argmax()))
    if unseen:
        notify(
            path,
            f"{shown(like.name)} has categories that the first dataset lacks, which are 0 in all "
            f"its features: {some([texts[code] for code in unseen])}.",
        )
    slots, values = zip(*(meaning or (0, 0.0) for meaning in [*meanings, _MISSING]), strict=True)
    return Coding(like, np.array(slots), np.array(values)), codes
