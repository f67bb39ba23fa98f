"""A dataset's splits under a protocol, as a matrix of each row's role in each fold."""

from pathlib import Path
from typing import Any

import numpy as np

from mlreduce.datasets.dataset import load_dataset
from mlreduce.datasets.folds import holdouts, random_folds, stratified_folds
from mlreduce.errors import InputError
from mlreduce.results.storage import load_arrays, save_arrays
from mlreduce.study.identity import derived_seed

UNUSED, TRAIN, TEST = -1, 0, 1
_TEST_SHARE = 0.3


def split(Y: np.ndarray, protocol: dict[str, Any]) -> np.ndarray:
    """`kind` is "cv", "holdout", or "inner": a hold-out of the first cv fold's training rows."""
    rows = np.flatnonzero(Y.any(axis=1) | (not protocol["drop_unlabelled"]))
    kind, count, seed = protocol["kind"], protocol["folds"], protocol["seed"]
    if len(rows) < count:
        raise InputError(f"{len(rows)} rows are too few for {count} folds. Lower `folds`.")
    if kind == "holdout":
        is_test = holdouts(len(rows), count, _TEST_SHARE, seed)
    elif protocol["stratified"]:
        is_test = stratified_folds(Y[rows], count, seed) == np.arange(count)[:, None]
    else:
        is_test = random_folds(len(rows), count, seed) == np.arange(count)[:, None]
    if kind == "inner":
        rows = rows[~is_test[0]]
        is_test = holdouts(len(rows), 1, _TEST_SHARE, seed)
    roles = np.full((len(is_test), len(Y)), UNUSED, dtype=np.int8)
    roles[:, rows] = np.where(is_test, TEST, TRAIN)
    return roles


def write_folds(data: str, protocol: dict[str, Any], repeats: int, output: str) -> None:
    """Each repeat splits anew, and adds its folds to those before."""
    Y, first = load_dataset(Path(data)).Y, protocol["seed"]
    seeds = [first, *(derived_seed(first, repeat) for repeat in range(1, repeats))]
    roles = np.concatenate([split(Y, protocol | {"seed": seed}) for seed in seeds])
    save_arrays(Path(output), "folds", protocol | {"repeats": repeats}, {"roles": roles})


def load_folds(path: Path) -> np.ndarray:
    return load_arrays(path, "folds")[1]["roles"]
