"""One fold of one method: fit on the training rows, predict the test rows, record both."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.results.storage import load_arrays, save_arrays
from mlreduce.study.folds import TEST, TRAIN
from mlreduce.validation import binary_matrix

_PACKED = ("predictions", "selection")


@dataclass
class Record:
    """What a fold leaves behind. docs/formats.md describes the file."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        arrays = {
            name: np.packbits(array, axis=-1) if name in _PACKED else array
            for name, array in self.arrays.items()
        }
        save_arrays(path, "predictions", self.facts, arrays)

    @classmethod
    def load(cls, path: Path) -> "Record":
        facts, arrays = load_arrays(path, "predictions")
        for name in arrays.keys() & _PACKED:
            arrays[name] = np.unpackbits(arrays[name], axis=-1, count=facts["labels"]).view(bool)
        return cls(facts, arrays)


def missing_values(X: Any) -> int:
    return int(np.isnan(X.data if sparse.issparse(X) else X).sum())


def _parts(data: Dataset, roles: np.ndarray) -> tuple[Any, np.ndarray, Any]:
    """Training features and labels, and test features. The test labels stay out of reach."""
    train, test = data.X[roles == TRAIN], data.X[roles == TEST]
    if missing_values(data.X):
        from sklearn.impute import SimpleImputer

        # The median keeps sparse columns sparse.
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(train)
        train, test = imputer.transform(train), imputer.transform(test)
    return train, data.Y[roles == TRAIN], test


def fit_method(estimator: Any, data: Dataset, roles: np.ndarray) -> Record:
    train, Y, test = _parts(data, roles)
    start = time.perf_counter()
    estimator.fit(train, Y)
    predictions = binary_matrix(estimator.predict(test), test.shape[0], "The prediction")
    if predictions.shape[1] != Y.shape[1]:
        raise ValueError(f"The prediction has {predictions.shape[1]} labels, not {Y.shape[1]}.")
    facts = {
        "labels": Y.shape[1],
        "seconds": time.perf_counter() - start,
        "reduction": float(getattr(estimator, "reduction_", 0)),
        "row_reduction": float(getattr(estimator, "row_reduction_", 0)),
        "evaluations": int(getattr(estimator, "n_evaluations_", 0)),
    }
    arrays = {"test_rows": np.flatnonzero(roles == TEST), "predictions": predictions}
    if type(estimator).__module__.startswith("mlreduce."):
        for name in ("selection", "history"):
            if hasattr(estimator, f"{name}_"):
                arrays[name] = getattr(estimator, f"{name}_")
        for name in ("metric", "k", "threshold", "switched"):
            if hasattr(estimator, f"{name}_"):
                facts[name] = np.asarray(getattr(estimator, f"{name}_")).tolist()
    return Record(facts, arrays)


def fit_ranking(
    ranker: Any, classifier: Any, percents: list[float], data: Dataset, roles: np.ndarray
) -> Record:
    """Rank once, then classify with each percentage of the features."""
    from mlreduce.ranking.ranker import top_features

    train, Y, test = _parts(data, roles)
    start = time.perf_counter()
    ranker.fit(train, Y)
    scores = ranker.scores_ if hasattr(ranker, "scores_") else ranker.feature_importances_
    scores = np.nan_to_num(scores, nan=-np.inf)
    confidences = []
    for percent in percents:
        top = top_features(scores, percent)
        confidences.append(classifier.fit(train[:, top], Y).predict_proba(test[:, top]))
    facts = {"labels": Y.shape[1], "seconds": time.perf_counter() - start, "percents": percents}
    arrays = {
        "test_rows": np.flatnonzero(roles == TEST),
        "feature_scores": scores,
        "confidences": np.array(confidences),
        "predictions": np.array(confidences) > 0.5,
    }
    return Record(facts, arrays)
