"""What every estimator shares, whether it classifies or reduces."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from mlreduce.validation import Features, check_integer, training_features, training_labels

Method = TypeVar("Method", bound=Callable[..., Any])


def takes_y(method: Method) -> Method:
    """Let a method's `Y` also be passed as `y`, which is scikit-learn's name for it."""

    @wraps(method)
    def either(self: Any, *arguments: Any, **named: Any) -> Any:
        if "y" in named and "Y" not in named:
            named["Y"] = named.pop("y")
        return method(self, *arguments, **named)

    return cast(Method, either)


def is_ours(estimator: Any) -> bool:
    """False for a user's subclass too, whose overridden methods must be the ones that run."""
    return type(estimator).__module__.startswith("mlreduce.")


class Estimator(BaseEstimator):
    def check_settings(self) -> None:
        """Raise ValueError for an argument that no data could make right. Compiles nothing."""
        check_random_state(getattr(self, "random_state", None))
        if (n_jobs := getattr(self, "n_jobs", None)) is not None:
            check_integer("n_jobs", n_jobs, -(2**15))
            if n_jobs == 0:
                raise ValueError("n_jobs must be a number of threads, or -1 for all, not 0.")
        inner = getattr(self, "estimator", None)
        if inner is not None and (isinstance(inner, type) or not hasattr(inner, "fit")):
            raise ValueError(f"estimator must be an estimator object or None, not {inner!r}.")
        if hasattr(inner, "check_settings"):
            inner.check_settings()  # type: ignore[union-attr]

    def _training_data(self, X: Any, Y: Any) -> tuple[Features, np.ndarray]:
        """Check the settings, X and Y. Y becomes a boolean matrix."""
        self.check_settings()
        X = training_features(self, X)
        return X, self._training_labels(Y, X.shape[0])

    def _training_labels(self, Y: Any, rows: int) -> np.ndarray:
        return training_labels(Y, rows)[0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        from mlreduce.migrations.estimators import upgrade

        super().__setstate__(state)
        upgrade(self)
