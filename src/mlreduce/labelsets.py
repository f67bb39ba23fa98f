"""Labelsets as classes, and the imbalance between labels."""

import numpy as np


def number_labelsets(Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class, numbered by first appearance, and each class's labelset."""
    packed = np.ascontiguousarray(np.packbits(Y, axis=1))
    keys = packed[:, 0] if packed.shape[1] == 1 else packed.view(f"V{packed.shape[1]}")[:, 0]
    _, first, classes = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[classes], Y[np.sort(first)]


def imbalance_ratios(Y: np.ndarray) -> tuple[np.ndarray, float]:
    """Each label's IRLbl and their mean. Labels without positives get NaN and are left out."""
    counts = Y.sum(axis=0)
    ratios = counts.max() / np.where(counts > 0, counts, np.nan)
    return ratios, float(np.nanmean(ratios)) if counts.any() else np.nan
