"""ML-kNN, and one PARIS evaluation, against scikit-multilearn's ML-kNN."""

from typing import Any

import numpy as np
from skmultilearn.adapt import MLkNN as LibraryMLkNN
from threadpoolctl import threadpool_limits
from timing import dataset, print_ratios, seconds

import mlreduce as mr

EVALUATIONS = 10_000


def classifier_times(data: mr.Dataset) -> tuple[float, float]:
    test = np.arange(len(data.Y)) % 10 == 0

    def run(model: Any) -> None:
        model.fit(data.X[~test], data.Y[~test])
        model.predict(data.X[test])

    return seconds(lambda: run(mr.MLkNN())), seconds(lambda: run(LibraryMLkNN()))


def evaluation_times(data: mr.Dataset) -> tuple[float, float]:
    """Ours is a whole fit on one block, set-up and final model included, over its evaluations."""
    X, Y = data.X[:1000], data.Y[:1000]
    paris = mr.PARIS(max_evaluations=EVALUATIONS, random_state=0)

    def refit() -> None:
        mr.metrics.f1_scores(Y, LibraryMLkNN().fit(X, Y).predict(X).toarray())

    return seconds(lambda: paris.fit(X, Y)) / EVALUATIONS, seconds(refit)


def main() -> None:
    datasets = {name: dataset(name) for name in ("emotions", "yeast", "enron", "bibtex")}
    mr.PARIS(max_evaluations=100).fit(datasets["enron"].X, datasets["enron"].Y)  # compiles
    mr.PARIS(max_evaluations=100).fit(datasets["yeast"].X, datasets["yeast"].Y)
    for title, times in (
        ("ML-kNN, fit and predict", classifier_times),
        ("One PARIS evaluation, against refitting and scoring", evaluation_times),
    ):
        print_ratios(title, {name: times(data) for name, data in datasets.items()})


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
