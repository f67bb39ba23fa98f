"""A user's function as the measure of features against one class vector."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import numpy as np

from mlreduce.validation import Features

# Infinite scores become this, so that they can be averaged and normalised.
_HUGE = 1e100


def _wants_seed(measure: Callable[..., Any]) -> bool:
    try:
        return signature(measure).parameters["random_state"].default is None
    except (KeyError, ValueError):
        return False


def _checked(answer: Any, features: int, name: str) -> np.ndarray:
    # scikit-learn's tests return their statistics and their p-values.
    paired = isinstance(answer, tuple) and len(answer) > 0 and np.iterable(answer[0])
    scores = answer[0] if paired else answer
    wanted = f"The measure {name} must return a number for each of the {features} features"
    try:
        array = np.asarray(scores)
    except ValueError as error:
        raise ValueError(f"{wanted}, but returned lists of different lengths.") from error
    if array.dtype.kind not in "biuf":
        held = f" of {array.dtype.name}" if array.ndim else ""
        raise ValueError(f"{wanted}, but returned a {type(scores).__name__}{held}.")
    if array.shape not in ((features,), (1, features)):
        raise ValueError(f"{wanted}, but returned the shape {array.shape}.")
    array = array.ravel().astype(np.float64).clip(-_HUGE, _HUGE)
    return np.nan_to_num(array, nan=np.nanmin(array, initial=0))


def own_scores(
    measure: Callable[..., Any], X: Features, targets: np.ndarray, random_state: Any
) -> np.ndarray:
    """Targets × features, for class numbers as targets × rows. A constant target scores 0.

    NaN, which scikit-learn's measures give a constant feature, becomes 0 or any lower score of
    that target.
    """
    name = getattr(measure, "__name__", repr(measure))
    seed = {"random_state": random_state} if _wants_seed(measure) else {}
    scores = np.zeros((len(targets), X.shape[1]))
    for place, y in enumerate(targets):
        if (y != y[0]).any():
            answer = measure(X.copy(), y.astype(np.int64), **seed)
            scores[place] = _checked(answer, X.shape[1], name)
    return scores
