"""Choosing rows: those on which the kept rows' model errs, and a model of all rows does not.

This is the reducible hold-out loss of Mindermann and others (2022). It passes over rows that are
learnt already, and over those that nothing can learn, such as wrongly labelled ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mlreduce.reducers.coreset.models import held_out_margins, margins_of, weights_of
from mlreduce.validation import Matrix

# A label counts for its number of positives to this power.
_RARITY = -0.4
_LARGEST_GROUP = 20


@dataclass
class Candidates:
    """Rows to choose from. What one gains is divided by its price."""

    points: Matrix
    Y: np.ndarray
    prices: np.ndarray
    random: np.random.RandomState

    def __post_init__(self) -> None:
        self._teacher = held_out_margins(self.points, self.Y, self.random).clip(-1, 1)
        self._label_weights = (np.maximum(self.Y.sum(axis=0), 1) ** _RARITY).astype(np.float32)
        self._signs = np.where(self.Y, np.float32(1), np.float32(-1))

    def _gains(self, kept: np.ndarray) -> np.ndarray:
        student = np.full_like(self._teacher, -1)
        if len(kept):
            student = margins_of(self.points, weights_of(self.points[kept], self.Y[kept]))
        errors = self._signs * np.maximum(0, 1 - self._signs * student)
        steps = self._teacher - student.clip(-1, 1)
        return np.einsum("ij,ij,j->i", errors, steps, self._label_weights) / self.prices

    @cached_property
    def cover(self) -> np.ndarray:
        """Rows that have every label between them: each adds the most labels, then gains most."""
        by_label, rows = sparse.csc_array(self.Y, dtype=float), []
        lacking, added = self.Y.any(axis=0), by_label.sum(axis=1)
        tie_break = self._gains(np.zeros(0)).argsort(kind="stable").argsort() / len(self.Y)
        while lacking.any():
            rows.append(row := (added + tie_break).argmax())
            added -= by_label[:, np.flatnonzero(self.Y[row] & lacking)].sum(axis=1)
            lacking &= ~self.Y[row]
        return np.array(rows, dtype=np.intp)

    def best(self, count: int, rounds: int) -> np.ndarray:
        """So many rows, ascending. The cover is among them if they are enough for it."""
        kept, everyone = self.cover[: count * (len(self.cover) <= count)], np.arange(len(self.Y))
        # The first rounds are the smallest, because the model changes most in them.
        for total in np.ceil(count * np.linspace(0, 1, rounds + 1) ** 1.5).astype(int):
            if (batch := total - len(kept)) > 0:
                # The best of each random group, where the best of all would be much alike.
                left = self.random.permutation(np.setdiff1d(everyone, kept))
                groups = left[: len(left) // batch * batch].reshape(batch, -1)[:, :_LARGEST_GROUP]
                winners = self._gains(kept)[groups].argmax(axis=1) if count < len(self.Y) else 0
                kept = np.append(kept, groups[np.arange(batch), winners])
        return np.sort(kept)
