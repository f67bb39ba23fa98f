"""Binary relevance with our C4.5, against J48 and against scikit-learn's trees, on one fold."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier
from skmultilearn.problem_transform import BinaryRelevance as LibraryBinaryRelevance
from threadpoolctl import threadpool_limits
from timing import dataset, print_ratios, seconds

import mlreduce as mr

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from weka_oracle import run_weka

# The peers are timed on this many labels, and scaled to all. We always fit every label.
PEER_LABELS = {"emotions": 6, "yeast": 14, "medical": 15, "enron": 10, "bibtex": 4}


def fit_and_predict(model: Any, X: Any, Y: np.ndarray, training_rows: int) -> None:
    model.fit(X[:training_rows], Y[:training_rows]).predict(X[training_rows:])


def sample_labels(Y: np.ndarray, count: int) -> np.ndarray:
    """Labels spread evenly from rare to frequent, because a tree's cost follows the frequency."""
    middles = ((np.arange(count) + 0.5) * Y.shape[1] / count).astype(int)
    return Y[:, np.argsort(Y.sum(axis=0), kind="stable")[middles]]


def main() -> None:
    against_j48, against_library = {}, {}
    for name, count in PEER_LABELS.items():
        data = dataset(name)
        order = np.random.default_rng(0).permutation(len(data.Y))
        X, Y, rows = data.X[order], data.Y[order], len(order) * 9 // 10
        fit_and_predict(mr.BinaryRelevance(), X[:300], Y[:300], 200)  # Loads the compiled kernels.
        ours = seconds(partial(fit_and_predict, mr.BinaryRelevance(), X, Y, rows))

        sample, scale = sample_labels(Y, count), Y.shape[1] / count
        times, _ = run_weka("j48", X, sample, training_rows=rows, runs=2)
        against_j48[name] = ours, scale * times.sum()
        # The library would densify by default, which slows its trees on sparse data.
        tree = DecisionTreeClassifier(random_state=0)
        library = LibraryBinaryRelevance(tree, require_dense=[not sparse.issparse(X), True])
        time = seconds(partial(fit_and_predict, library, X, sample, rows))
        against_library[name] = ours, scale * time
        print(f"{name}: the peers ran {count} of {Y.shape[1]} labels", flush=True)
    print_ratios("Fit and predict, against J48 inside the JVM", against_j48)
    print_ratios("Against scikit-multilearn's BR with scikit-learn's trees", against_library)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
