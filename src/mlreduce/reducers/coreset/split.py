"""Spending a budget of bytes on rows and features, and finding the best split of it."""

import numpy as np

from mlreduce.classifiers.linear import LinearClassifier
from mlreduce.classifiers.scaling import filled
from mlreduce.metrics import f1_scores
from mlreduce.reducers.base import kept_count
from mlreduce.reducers.coreset.features import Evidence
from mlreduce.reducers.coreset.models import scaled
from mlreduce.reducers.coreset.rows import Candidates
from mlreduce.sizes import features_within, training_bytes
from mlreduce.validation import Features

# The shares of the rows that are tried, as multiples of the share of the bytes.
_MULTIPLES = np.array([1, 1.7, 2.8, 4.5, 7.5])
_FOLDS, _ENOUGH_HELD_OUT, _MOST_HELD_OUT = 5, 1000, 4000
# The split is chosen on at most so many labels, spread from the commonest to the rarest.
_MOST_LABELS = 128
_ROUNDS = 8


def spend(
    X: Features,
    Y: np.ndarray,
    evidence: Evidence,
    size: float,
    share: float,
    random: np.random.RandomState,
) -> tuple[np.ndarray, np.ndarray]:
    """About that `share` of the rows, and the features that then fit into `size` of the bytes."""
    budget = size * training_bytes(X, Y)
    likely = features_within(X, Y, evidence.ranking(X, share), budget / share)
    costs = 2 * filled(X[:, likely], axis=1) + Y.sum(axis=1) + 1
    prices = np.sqrt(costs + costs.mean() / 3)
    candidates = Candidates(scaled(X[:, likely])[0], Y, prices, random)
    count = max(kept_count(share, len(Y)), cover := len(candidates.cover))
    may_grow = True
    while True:
        rows = candidates.best(count, _ROUNDS)
        ranking = evidence.ranking(X, share, rows)
        features = features_within(X[rows], Y[rows], ranking, budget)
        room = budget / max(1, training_bytes(X[rows][:, features], Y[rows]))
        if room < 1 and count > 1:
            count = max(1, int(count * min(0.95, room)), cover * (count > cover))
            may_grow = False
        elif may_grow and len(features) == len(ranking) and count < min(len(Y), count * room // 1):
            # Every feature fits, so what is left buys rows.
            count = min(len(Y), int(count * room))
        else:
            return rows, features


def best_share(X: Features, Y: np.ndarray, size: float, random: np.random.RandomState) -> float:
    """The share of the rows under which `LinearClassifier` scores best on held-out rows."""
    shares = np.unique(np.minimum(1, size * _MULTIPLES))
    if len(shares) == 1 or len(Y) < 4 * _FOLDS:
        return float(shares[len(shares) // 2])
    places = np.linspace(0, Y.shape[1] - 1, min(Y.shape[1], _MOST_LABELS)).astype(int)
    some, bytes_of_all = (
        Y[:, np.argsort(-Y.sum(axis=0), kind="stable")[places]],
        training_bytes(X, Y),
    )
    # The labels that are left out still cost their bytes.
    unseen = bytes_of_all - training_bytes(X, some)
    folds, quality = random.permutation(len(Y)) % _FOLDS, np.zeros(len(shares))
    for fold in range(min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // len(Y)))):
        held = np.flatnonzero(folds == fold)[:_MOST_HELD_OUT]
        train, labels = X[folds != fold], some[folds != fold]
        evidence, seed = Evidence.of(train, labels), random.randint(2**31)
        for at, share in enumerate(shares):
            left = (size * bytes_of_all - share * unseen) / (bytes_of_all - unseen)
            if left <= 0:
                continue
            rows, features = spend(
                train, labels, evidence, left, share, np.random.RandomState(seed)
            )
            model, whole = LinearClassifier(random_state=seed), train[:, features]
            model.fit(whole[rows], labels[rows], scaled_like=whole)
            predicted = model.predict(X[held][:, features])
            quality[at] += sum(f1_scores(some[held], predicted).values())
    # Neighbouring shares score alike but for noise.
    return float(shares[np.convolve(np.pad(quality, 1, "edge"), [1, 4, 1], "valid").argmax()])
