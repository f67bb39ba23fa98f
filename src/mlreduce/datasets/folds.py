"""Seeded splits of the rows into training and test parts."""

from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.errors import InputError


def _check_fold_count(n_rows: int, n_folds: int) -> None:
    if not 2 <= n_folds <= n_rows:
        raise InputError(
            f"Cannot split {n_rows} rows into {n_folds} folds: "
            "there must be at least 2 folds, and a row for each."
        )


def random_folds(n_rows: int, n_folds: int, seed: int) -> np.ndarray:
    """Each row's test fold. Fold sizes differ by at most one."""
    _check_fold_count(n_rows, n_folds)
    return np.random.default_rng(seed).permutation(n_rows) % n_folds


def _positives(Y: Any) -> np.ndarray:
    cells = Y.toarray() if sparse.issparse(Y) else np.asarray(Y)
    positive = cells == 1
    if cells.ndim not in (1, 2) or not any((positive | (cells == no)).all() for no in (0, -1)):
        raise InputError("To stratify, Y must be a matrix of only 0 and 1, or of only −1 and +1.")
    return positive.reshape(len(positive), -1)


def stratified_folds(Y: Any, n_folds: int, seed: int) -> np.ndarray:
    """Each row's test fold, by iterative stratification."""
    positive = _positives(Y)
    _check_fold_count(len(positive), n_folds)
    return stratified_parts(positive, np.full(n_folds, 1 / n_folds), seed)


def stratified_parts(positive: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """Each row's part, of parts with these shares (Sechidis et al., ECML PKDD 2011).

    The label with the fewest rows left is dealt first. Each of its rows goes to the part that
    lacks the most positives of that label, then the most rows, then to a random one.
    """
    rng = np.random.default_rng(seed)
    parts, left = np.full(len(positive), -1), positive.sum(axis=0)
    # Equal shares give whole numbers, so that rounding breaks no tie.
    beyond = shares - shares.min()
    sizes, dealt = -beyond * len(positive), -np.outer(beyond, left)

    def deal(rows: np.ndarray, first_criterion: np.ndarray) -> None:
        for row in rng.permutation(rows):
            part = np.lexsort((rng.random(len(shares)), sizes, first_criterion))[0]
            parts[row] = part
            sizes[part] += 1
            dealt[part] += positive[row]
            left[positive[row]] -= 1

    while left.any():
        label = rng.choice(np.flatnonzero(left == left[left > 0].min()))
        deal(np.flatnonzero(positive[:, label] & (parts < 0)), dealt[:, label])
    deal(np.flatnonzero(parts < 0), sizes)
    return parts


def holdouts(n_rows: int, repeats: int, test_share: float, seed: int) -> np.ndarray:
    """Independent random splits: repeats × rows, True for a test row."""
    n_test = round(n_rows * test_share)
    if not 0 < n_test < n_rows:
        raise InputError(
            f"A test share of {test_share} of {n_rows} rows leaves no test or no training row."
        )
    rng = np.random.default_rng(seed)
    return np.array([rng.permutation(n_rows) < n_test for _ in range(repeats)])
