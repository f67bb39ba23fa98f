"""A column of texts as word counts."""

import unicodedata
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.layout import Input
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.table import RawTable


def count_words(
    path: Path, table: RawTable, index: int, like: Input | None
) -> tuple[Input, sparse.csr_matrix]:
    """Plain counts: pruning or weighting would learn from rows that may become test rows."""
    from sklearn.feature_extraction.text import CountVectorizer  # takes a second to import

    name = table.columns[index].name
    distinct, codes = table.texts(index)
    texts = (unicodedata.normalize("NFC", distinct[code]) if code >= 0 else "" for code in codes)
    vectoriser = CountVectorizer(vocabulary=like and like.values, dtype=np.float64)
    try:
        counts = vectoriser.fit_transform(texts)
    except ValueError:
        raise Fault(f"the column {shown(name)} holds no word of two letters or more.") from None
    if like and (blank := int((counts.getnnz(axis=1) == 0).sum())):
        notify(path, f"in {blank} of {len(codes)} rows, {shown(name)} holds no known word.")
    return like or Input(name, "words", tuple(vectoriser.get_feature_names_out())), counts
