"""A column of texts as word counts."""

from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.layout import Input
from mlreduce.datasets.readers.faults import Fault, notify, shown
from mlreduce.datasets.readers.table import RawTable
from mlreduce.migrations.words import first_words
from mlreduce.words import WORD_RULE, words

_RULES = {1: first_words, WORD_RULE: words}


def count_words(
    path: Path, table: RawTable, index: int, like: Input | None, rule: int
) -> tuple[Input, sparse.csr_matrix]:
    """Plain counts: pruning or weighting would learn from rows that may become test rows."""
    from sklearn.feature_extraction.text import CountVectorizer  # takes a second to import

    if rule not in _RULES:
        raise Fault("the words of the first dataset were cut by a newer mlreduce. Upgrade.")
    name = table.columns[index].name
    distinct, codes = table.texts(index)
    vectoriser = CountVectorizer(
        analyzer=_RULES[rule], vocabulary=like and like.values, dtype=np.float64
    )
    try:
        counts = vectoriser.fit_transform(distinct[code] if code >= 0 else "" for code in codes)
    except ValueError:
        raise Fault(f"the column {shown(name)} holds no word.") from None
    if like and (blank := int((counts.getnnz(axis=1) == 0).sum())):
        notify(path, f"in {blank} of {len(codes)} rows, {shown(name)} holds no known word.")
    return like or Input(name, "words", tuple(vectoriser.get_feature_names_out())), counts
