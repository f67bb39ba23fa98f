"""A scaling in few bytes: rounded, and cut down to the columns that fit.

A word's document frequency is known to the nearest power of two, its octave. A dropped word counts
in its row's length as one of the rarest, so that the kept words do not swell. A spread is known to
a quarter of an octave, and a centre to a quarter of a spread.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mlreduce.classifiers.scaling import Scaling, filled
from mlreduce.distillation import coding
from mlreduce.validation import Features, as_dense

Lists = list[np.ndarray]
# The solver holds a table of words × labels.
_MOST_WORDS, _MOST_WEIGHTS = 12_000, 10_000_000
_IDF_POWER = 0.5
_ENERGY_STEPS = 16


def is_shared(X: Features) -> np.ndarray:
    """The columns that several rows fill. Any other could give away a word of one text."""
    return filled(X, axis=0) > 1


def scaling_lists(X: Features, Y: np.ndarray, room: float) -> Lists:
    """X's scaling, in at most `room` bytes beyond those of one that keeps no column."""
    full = Scaling.fitted(X)
    measured = _measured_lists(full, X, Y, room / 2 if len(full.words) else room)
    words = _word_lists(full, X, Y, room - _bytes(measured))
    energy = max(1, full.energy * len(measured[0]) / max(1, len(full.measured)))
    head = [X.shape[1], len(Y), round(_ENERGY_STEPS * energy), full.is_dense, full.is_text]
    return [np.array(head), *words, *measured]


def from_lists(lists: Lists) -> Scaling:
    (features, rows, energy, is_dense, is_text), keys, others, measured, steps, centres = lists
    octaves, words = np.divmod(coding.from_gaps(keys), features)
    rarity = np.full(features, np.rint(np.log2(rows)))
    rarity[words] = octaves
    idf = (1 + np.log(2) * rarity) ** _IDF_POWER
    idf[coding.from_gaps(others)] = 0
    return Scaling(
        words=words,
        idf=idf,
        measured=coding.from_gaps(measured),
        spreads=2.0 ** (coding.signed(steps).cumsum() / 4),
        centres=coding.signed(centres) / 4,
        energy=energy / _ENERGY_STEPS,
        is_dense=bool(is_dense),
        is_text=bool(is_text),
    )


def _bytes(lists: Lists) -> int:
    return coding.size(*lists) - coding.size(*(each[:0] for each in lists))


def _first_that_fit(ranked: np.ndarray, lists: Callable[[np.ndarray], Lists], room: float) -> Lists:
    while _bytes(found := lists(ranked)) > room and len(ranked):
        ranked = ranked[: len(ranked) * 9 // 10]
    return found


def _word_lists(full: Scaling, X: Features, Y: np.ndarray, room: float) -> Lists:
    """The commonest words, and the columns that are no words."""
    rows, features = X.shape
    frequency = filled(X, axis=0)
    words = full.words[is_shared(X)[full.words]]
    most = min(_MOST_WORDS, _MOST_WEIGHTS // Y.shape[1])

    def lists(kept: np.ndarray) -> Lists:
        # Common words come first, where most weights lie, which keeps their gaps short.
        keys = np.rint(np.log2(rows / frequency[kept])).astype(np.int64) * features + kept
        others = np.flatnonzero(full.idf == 0) if len(kept) else kept
        return [coding.gaps(np.sort(keys)), coding.gaps(others)]

    return _first_that_fit(words[np.argsort(-frequency[words], kind="stable")[:most]], lists, room)


def _measured_lists(full: Scaling, X: Features, Y: np.ndarray, room: float) -> Lists:
    """The measured columns that follow the labels best."""
    scores = full.points(X)[:, len(full.words) :]
    expected = np.outer(Y.mean(axis=0), scores.sum(axis=0))
    use = ((as_dense(sparse.csr_array(Y.T, dtype=float) @ scores) - expected) ** 2).sum(axis=0)
    ranked = np.argsort(-use, kind="stable")

    def lists(kept: np.ndarray) -> Lists:
        kept = np.sort(kept)
        quarters = np.rint(4 * np.log2(full.spreads[kept] + 1e-305)).clip(max=4092)
        centres = np.rint(4 * full.centres[kept] * (full.spreads[kept] / 2.0 ** (quarters / 4)))
        steps = np.diff(quarters, prepend=0)
        return [coding.gaps(full.measured[kept]), coding.unsigned(steps), coding.unsigned(centres)]

    return _first_that_fit(ranked[is_shared(X)[full.measured[ranked]]], lists, room)
