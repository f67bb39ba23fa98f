"""A dataset's splits under a protocol, and the data of one fold."""

import hashlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset, load_dataset, median_imputer, missing_values
from mlreduce.datasets.folds import holdouts, random_folds, stratified_folds
from mlreduce.errors import InputError
from mlreduce.experiment.datasets import Source
from mlreduce.experiment.identity import derived_seed
from mlreduce.experiment.point import Protocol
from mlreduce.results.storage import load_arrays, save_arrays

UNUSED, TRAIN, TEST = -1, 0, 1
_TEST_SHARE = 0.3


def split(Y: np.ndarray, protocol: Protocol, seed: int) -> np.ndarray:
    """Each row's role in each fold of one repeat."""
    rows, count = np.flatnonzero(Y.any(axis=1) | (not protocol.drop_unlabelled)), protocol.folds
    if len(rows) < count:
        raise InputError(f"{len(rows)} rows are too few for {count} folds. Lower `folds`.")
    if protocol.split == "holdout":
        is_test = holdouts(len(rows), count, _TEST_SHARE, seed)
    elif protocol.stratified:
        is_test = stratified_folds(Y[rows], count, seed) == np.arange(count)[:, None]
    else:
        is_test = random_folds(len(rows), count, seed) == np.arange(count)[:, None]
    if protocol.split == "inner":
        rows = rows[~is_test[0]]
        is_test = holdouts(len(rows), 1, _TEST_SHARE, seed)
    roles = np.full((len(is_test), len(Y)), UNUSED, dtype=np.int8)
    roles[:, rows] = np.where(is_test, TEST, TRAIN)
    return roles


def write_folds(source: Source, protocol: Protocol, output: str) -> None:
    """Each repeat splits anew, and adds its folds to those before."""
    Y, first = load_dataset(Path(source.converted)).Y, derived_seed(protocol.seed, source.name)
    seeds = [first, *(derived_seed(first, repeat) for repeat in range(1, protocol.repeats))]
    roles = np.concatenate([split(Y, protocol, seed) for seed in seeds])
    save_arrays(Path(output), "folds", asdict(protocol), {"roles": roles})


def with_noise(Y: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A copy in which that share of the rows swap their labelsets in pairs."""
    pairs = int(round(share * len(Y), 9)) // 2
    first, second = np.random.default_rng(seed).permutation(len(Y))[: 2 * pairs].reshape(2, pairs)
    noisy = Y.copy()
    noisy[first], noisy[second] = Y[second], Y[first]
    return noisy


@dataclass(frozen=True)
class Fold:
    number: int
    data: Dataset
    roles: np.ndarray
    seed: int
    protocol: Protocol
    content: str = ""  # digests of the data and of the roles, joined by a dot

    def training_labels(self) -> np.ndarray:
        Y = self.data.Y[self.roles == TRAIN]
        return with_noise(Y, self.protocol.label_noise, derived_seed(self.seed, "noise"))

    def inner(self, count: int) -> list["Fold"]:
        """Folds of the training rows, with the labels that training sees."""
        rows, Y = np.flatnonzero(self.roles == TRAIN), np.zeros_like(self.data.Y)
        Y[rows] = self.training_labels()
        protocol = replace(self.protocol, split="cv", folds=count, label_noise=0)
        roles = np.full((count, len(Y)), UNUSED, dtype=np.int8)
        roles[:, rows] = split(Y[rows], protocol, derived_seed(self.seed, "inner"))
        data = replace(self.data, Y=Y)
        return [replace(self, data=data, roles=each, protocol=protocol) for each in roles]

    def parts(self) -> tuple[Any, np.ndarray, Any]:
        """Fresh training features and labels, and test features. The test labels stay behind."""
        train, test = self.data.X[self.roles == TRAIN], self.data.X[self.roles == TEST]
        if (words := self.data.word_columns) is not None:
            # The vocabulary is that of the training rows.
            known = np.flatnonzero(~words | (np.ravel((train != 0).sum(axis=0)) > 0))
            train, test = train[:, known], test[:, known]
        if missing_values(self.data.X):
            imputer = median_imputer().fit(train)
            train, test = imputer.transform(train), imputer.transform(test)
        return train, self.training_labels(), test


def content_of(data: Dataset) -> str:
    X: Any = data.X
    hashed = hashlib.sha256()
    for array in (*((X.indptr, X.indices, X.data) if sparse.issparse(X) else (X,)), data.Y):
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()[:12]


def load_folds(source: Source, protocol: Protocol, path: str) -> list[Fold]:
    if not Path(path).is_file():
        write_folds(source, protocol, path)
    data = load_dataset(Path(source.converted))
    whole, folds = content_of(data), []
    for number, roles in enumerate(load_arrays(Path(path), "folds")[1]["roles"]):
        content = f"{whole}.{hashlib.sha256(roles.tobytes()).hexdigest()[:12]}"
        seed = derived_seed(protocol.seed, source.name, number)
        folds.append(Fold(number, data, roles, seed, protocol, content))
    return folds
