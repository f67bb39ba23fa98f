"""A column of a second file, coded as the first file's was."""

from pathlib import Path

import numpy as np

from mlreduce.datasets.layout import Input
from mlreduce.datasets.readers.cells import folded, is_missing, number, truth
from mlreduce.datasets.readers.faults import notify, shown, some
from mlreduce.datasets.readers.nominals import Coding, not_a_number
from mlreduce.datasets.readers.table import Table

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
    similar = {folded(value): meaning for value, meaning in known.items()}
    return [
        known.get(text) or (_MISSING if is_missing(text) else similar.get(folded(text)))
        for text in texts
    ]


def code_like(path: Path, table: Table, index: int, like: Input) -> tuple[Coding, np.ndarray]:
    """The coding, and each row's code (−1 if missing)."""
    texts, codes = table.texts(index)
    if like.kind in ("number", "yes/no"):
        meanings = [_amount(text, like) for text in texts]
    else:
        meanings = _categories(texts, like, numeric=table.columns[index].values is None)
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
