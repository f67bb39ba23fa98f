"""Each label's predictions under its recent columns, which children often inherit unchanged."""

from typing import Any, NamedTuple

import numpy as np

from mlreduce.kernels.bits import WORDS, empty_sets, is_empty, load, store
from mlreduce.kernels.compiling import inline, int64, uint64
from mlreduce.kernels.draws import word_at

_ENTRIES_PER_LABEL = 64


class Memory(NamedTuple):
    """A hash table, in which a new column replaces the one that has its entry."""

    used: np.ndarray
    columns: np.ndarray  # by entry: the set of rows that the label was trained on
    predictions: np.ndarray  # by entry: the set of rows then predicted positive


def new_memory(labels: int) -> Memory:
    entries = labels * _ENTRIES_PER_LABEL
    return Memory(np.zeros(entries, dtype=bool), empty_sets(entries), empty_sets(entries))


@inline
def entry_for(label: int, columns: np.ndarray, index: int) -> int:
    """The place of columns[index] among the label's entries. The generator's mixing is the hash."""
    code = uint64(0)
    for word in range(WORDS):
        code += word_at(columns[index, word], word)
    return label * _ENTRIES_PER_LABEL + int64(code % uint64(_ENTRIES_PER_LABEL))


@inline
def recalls(memory: Memory, entry: int, column: Any) -> bool:
    return memory.used[entry] and is_empty(load(memory.columns, entry) ^ column)


@inline
def remember(memory: Memory, entry: int, column: Any, predicted: Any) -> None:
    memory.used[entry] = True
    store(memory.columns, entry, column)
    store(memory.predictions, entry, predicted)
