"""A `LinearClassifier` that scaled all its columns alike, and had no calibration."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlreduce.validation import Features, as_dense, as_sparse


@dataclass
class UniformScaling:
    """Stands in for a `Scaling`. `scaler` is a `Space` or a `StandardScaler`."""

    scaler: Any
    columns: np.ndarray

    def points(self, X: Features) -> Features:
        if hasattr(self.scaler, "embed"):
            return self.scaler.embed(as_sparse(X))[0]
        is_centred = self.scaler.with_mean
        stored = np.ascontiguousarray(as_dense(X), dtype=float) if is_centred else as_sparse(X)
        return self.scaler.transform(stored) / np.sqrt(X.shape[1])


class Squashing:
    """Stands in for a `Calibration`."""

    def log_odds(self, margins: np.ndarray) -> np.ndarray:
        return 4 * margins


def converted(state: dict[str, Any]) -> dict[str, Any]:
    if "coef_" not in state or "_most_if_empty" in state:
        return state
    features, labels = state["coef_"].shape
    scaling = UniformScaling(state["scaling_"], np.arange(features))
    return state | {"scaling_": scaling, "_most_if_empty": labels, "_calibration": Squashing()}
