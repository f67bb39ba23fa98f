"""The rows whose labels are likeliest to be wrong."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_random_state

from mlreduce.classifiers.linear import LinearClassifier
from mlreduce.kernels.blas import one_thread
from mlreduce.validation import binary_matrix

_FOLDS = 5
# The odds, before looking, that a row has another row's labels; and that it has one wrong label.
_SWAPPED, _FLIPPED = 0.04, 0.01
# A linear model's highest confidences are too high.
_LEAST, _MOST = 1e-6, 0.98


def held_out_confidences(X: Any, Y: np.ndarray, random_state: Any) -> np.ndarray:
    """Rows × labels, each row's from a `LinearClassifier` that has not seen it."""
    X = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)
    random = check_random_state(random_state)
    folds, confidences = random.permutation(len(Y)) % _FOLDS, np.zeros(Y.shape)
    for held in (folds == fold for fold in np.unique(folds)):
        model = LinearClassifier(random_state=random.randint(2**31)).fit(X[~held], Y[~held])
        confidences[held] = model.predict_proba(X[held])[:, -Y.shape[1] :]
    return confidences


def _like_another_rows(Y: np.ndarray, confidences: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The log-odds of a model that learns to tell the rows' own labels from shuffled ones."""
    present, absent = np.log(confidences / shares), np.log((1 - confidences) / (1 - shares))
    top = np.log(confidences.max(axis=1))

    def fit_of(labels: np.ndarray) -> np.ndarray:
        count, lifts = labels.sum(axis=1), (present * labels).sum(axis=1)
        best = present.max(axis=1, where=labels, initial=-9) * (count > 0)
        likeliest = np.log(confidences.max(axis=1, where=labels, initial=1e-4))
        return np.c_[lifts, (absent * ~labels).sum(axis=1), best, count, likeliest - top, top]

    random = np.random.default_rng(0)
    fits = np.vstack([fit_of(Y), *(fit_of(random.permutation(Y)) for _ in range(2))])
    model = LogisticRegression(class_weight="balanced", solver="newton-cholesky")
    with one_thread():
        return model.fit(fits, np.arange(len(fits)) >= len(Y)).decision_function(fits[: len(Y)])


def doubts(Y: np.ndarray, confidences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By Bayes' rule, the log-odds that each row is wrong; and its most doubtful label."""
    shares = (Y.sum(axis=0) + 0.5) / (len(Y) + 1)
    # A label that the other folds lack has no confidence, which is no evidence against it.
    confidences = np.where(confidences > 0, confidences, shares).clip(_LEAST, _MOST)
    given = np.where(Y, confidences, 1 - confidences)
    swapped = np.log(_SWAPPED) + _like_another_rows(Y, confidences, shares)
    # A label that is added by mistake is drawn like any other, and one that is lost was there.
    flips = np.log1p(-given) - np.log(given) + np.where(Y, np.log(shares), 0) - np.log(shares.sum())
    flipped = np.log(_FLIPPED / 2) + logsumexp(flips, axis=1)
    return np.logaddexp(swapped, flipped), flips.argmax(axis=1)


def suspect_rows(X: Any, Y: Any, random_state: Any = 0) -> pd.DataFrame:
    """Every row with its most doubtful label, the likeliest error first.

    Five linear models each judge the rows that they were not trained on. A row is doubted if its
    labels fit it no better than another row's would, or if the opposite of one fits far better.

    Parameters
    ----------
    X : array, sparse matrix or frame of rows × features
    Y : rows × labels of 0 and 1. A frame's columns name the labels
    random_state : the seed of the folds

    Returns
    -------
    pandas.DataFrame
        `row` counts from 0. `label` is a name or a number, which the row may have wrongly or
        lack. `doubt` runs from 0 to 1. It orders the rows, and is no promise of an error.

    Examples
    --------
    >>> import numpy as np
    >>> import mlreduce as mr
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> Y = X > 0
    >>> X[7], Y[7] = (2, 2), (True, False)
    >>> mr.suspect_rows(X, Y).loc[0, ["row", "label"]].astype(int).tolist()
    [7, 1]
    """
    labels = binary_matrix(Y, np.shape(X)[0])
    if len(labels) < 2 * _FOLDS:
        raise ValueError(f"To doubt a row takes {2 * _FOLDS} rows, and there are {len(labels)}.")
    odds, worst = doubts(labels, held_out_confidences(X, labels, random_state))
    rows = np.argsort(-odds, kind="stable")
    names = np.asarray(getattr(Y, "columns", range(labels.shape[1])))
    return pd.DataFrame({"row": rows, "label": names[worst[rows]], "doubt": expit(odds[rows])})
