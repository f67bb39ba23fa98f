"""Packed chromosomes, each a set of rows per label: drawing, comparing and crossing them."""

from typing import NamedTuple

import numpy as np
from numba import boolean

from mlreduce.kernels.bits import WORDS, load, nothing, pack, popcount, size, store
from mlreduce.kernels.compiling import hot_kernel, part_kernel
from mlreduce.kernels.counters import full_add
from mlreduce.kernels.draws import random_below, random_word, word_at

# The binary digits to which a chance is rounded down.
_DIGITS = 24


class Distribution(NamedTuple):
    """A cell of column c is drawn with chances[c, 1] if it is in marked[c], else chances[c, 0]."""

    rows: int
    block: np.ndarray  # one set: all rows
    marked: np.ndarray  # a set for each column
    chances: np.ndarray

    def column(self, label: int) -> "Distribution":
        one = slice(label, label + 1)
        return self._replace(marked=self.marked[one], chances=self.chances[one])


def _distribution(marked: np.ndarray, chances: np.ndarray) -> Distribution:
    return Distribution(len(marked), pack(np.ones((len(marked), 1), bool)), pack(marked), chances)


def uniform(rows: int, columns: int, p: float) -> Distribution:
    return _distribution(np.zeros((rows, columns), bool), np.full((columns, 2), float(p)))


def undersampling(Y: np.ndarray, p: float) -> Distribution:
    """Keep the share p of each label's smaller class, and as many cells of its larger one."""
    sizes = np.column_stack([(~Y).sum(axis=0), Y.sum(axis=0)])
    chances = p * sizes.min(axis=1, keepdims=True) / np.maximum(sizes, 1)
    # Without this a label that is always present would lose every cell, and be predicted absent.
    chances[sizes[:, 0] == 0] = p
    return _distribution(Y, chances)


@hot_kernel
def draw(distribution: Distribution, state: np.ndarray, out: np.ndarray) -> None:
    """Write a random chromosome to `out`, 64 cells at a time.

    OR with a random word turns a bit's chance p into (1 + p) / 2, and AND turns it into p / 2. So
    going through the wanted chance's binary digits from the last, with OR for a 1 and AND for a 0,
    builds exactly that chance.
    """
    everything = ~np.uint64(0)
    for column in range(len(out)):
        if_unmarked = int(distribution.chances[column, 0] * 2**_DIGITS)
        if_marked = int(distribution.chances[column, 1] * 2**_DIGITS)
        start = random_word(state)
        for word in range(WORDS):
            marked, cells = distribution.marked[column, word], np.uint64(0)
            for digit in range(_DIGITS + 1):
                ones = marked * np.uint64(if_marked >> digit & 1)
                ones |= ~marked * np.uint64(if_unmarked >> digit & 1)
                # The digit before the point is set only for a chance of 1.
                noise = word_at(start, 32 * word + digit) if digit < _DIGITS else everything
                cells = (cells & noise) | (ones & (cells | noise))
            out[column, word] = cells & distribution.block[0, word]


@part_kernel
def _differences(a: np.ndarray, b: np.ndarray, from_b: bool) -> int:
    """The number of cells in which `a` differs from `b`, or without `from_b` that `a` holds.

    Counting bits costs more than logic. So columns are summed four at a time in bit-sliced counters
    (`kernels/counters.py`), and only the carry into the fours is counted each time.
    """
    ones, twos, fours, whole = nothing(), nothing(), 0, len(a) // 4 * 4
    for column in range(0, whole, 4):
        p, q, r, s = load(a, column), load(a, column + 1), load(a, column + 2), load(a, column + 3)
        if from_b:
            p, q = p ^ load(b, column), q ^ load(b, column + 1)
            r, s = r ^ load(b, column + 2), s ^ load(b, column + 3)
        ones, first = full_add(ones, p, q)
        ones, second = full_add(ones, r, s)
        twos, carry = full_add(twos, first, second)
        fours += size(carry)
    count = 4 * fours + 2 * size(twos) + size(ones) if whole else 0
    for column in range(whole, len(a)):
        count += size(load(a, column) ^ load(b, column) if from_b else load(a, column))
    return count


@hot_kernel
def selected_cells(chromosome: np.ndarray) -> int:
    return _differences(chromosome, chromosome, boolean(False))


@hot_kernel
def hamming(a: np.ndarray, b: np.ndarray) -> int:
    return _differences(a, b, boolean(True))


@hot_kernel
def half_uniform_crossover(
    a: np.ndarray,
    b: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    ends: np.ndarray,
    state: np.ndarray,
) -> None:
    """HUX: write to `first` and `second` the parents with half of their differing cells swapped.

    A coin is tossed for each differing cell, and random ones are then corrected until the count is
    exact. By symmetry every half is equally likely. Until the end `second` holds the cells to swap.
    `ends` is scratch, for the running total of differing cells by column.
    """
    start = random_word(state)
    differing, swapped = 0, 0
    for column in range(len(a)):
        for word in range(WORDS):
            noise = word_at(start, column * WORDS + word)
            second[column, word] = (a[column, word] ^ b[column, word]) & noise
        differing += size(load(a, column) ^ load(b, column))
        swapped += size(load(second, column))
        ends[column] = differing
    while swapped != differing // 2:
        # Find a random differing cell: its column, its word, and then its bit.
        rank = random_below(state, differing)
        column = int(np.searchsorted(ends, rank, side="right"))
        rank -= ends[column - 1] if column else 0
        word = 0
        while popcount(a[column, word] ^ b[column, word]) <= rank:
            rank -= popcount(a[column, word] ^ b[column, word])
            word += 1
        cells = a[column, word] ^ b[column, word]
        for _ in range(rank):
            cells &= cells - np.uint64(1)
        cell = cells & ~(cells - np.uint64(1))
        too_many = swapped > differing // 2
        if bool(second[column, word] & cell) == too_many:
            second[column, word] ^= cell
            swapped += -1 if too_many else 1
    for column in range(len(a)):
        swaps = load(second, column)
        store(first, column, load(a, column) ^ swaps)
        store(second, column, load(b, column) ^ swaps)
