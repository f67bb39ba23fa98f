"""The time that per-label search takes to reach CHC's final fitness on one block."""

from functools import partial
from typing import Any

import numpy as np
from timing import dataset, print_ratios, seconds

from mlreduce import BinaryRelevance, Dataset, MLkNN
from mlreduce.reducers.paris.blocks import block_fitness
from mlreduce.reducers.paris.chc import evolve
from mlreduce.reducers.paris.chromosomes import undersampling
from mlreduce.reducers.paris.per_label import coevolve
from mlreduce.validation import canonical


def search_times(data: Dataset, classifier: Any, budget: int) -> tuple[float, float] | None:
    X, Y = canonical(data.X[:1000]), data.Y[:1000] == 1
    prepare, start = block_fitness(classifier, X, Y, 0.5), undersampling(Y, 0.8)

    def run(search: Any, members: int, evaluations: int) -> tuple[float, float]:
        # Each search gets a fresh fitness, so that none finds another's trees in the cache.
        fitness, outcomes = prepare(np.arange(len(Y))), []
        took = seconds(lambda: outcomes.append(search(fitness, start, members, evaluations, 0)), 1)
        return took, outcomes[0].history[-1]

    chc, per_label = partial(run, evolve, 50), partial(run, coevolve, 8)
    chc(60), per_label(20)  # compiles
    chc_seconds, target = chc(budget)
    for evaluations in np.unique(np.geomspace(4, budget, 18).astype(int)).tolist():
        took, reached = per_label(evaluations)
        if reached >= target:
            return took, chc_seconds
    return None


if __name__ == "__main__":
    datasets = {name: dataset(name) for name in ("emotions", "yeast", "medical", "enron", "bibtex")}
    for form, classifier, short in (
        ("PARIS+LK", MLkNN(local_k=True), 500),
        ("BR(PARIS)", BinaryRelevance(), 250),
    ):
        for budget in (short, 2000):
            times = {
                name: search_times(data, classifier, budget) for name, data in datasets.items()
            }
            title = f"{form}: per-label search, against CHC at {budget} evaluations"
            print_ratios(title, {name: pair for name, pair in times.items() if pair})
            for name in (name for name, pair in times.items() if not pair):
                print(f"  {name} did not reach CHC's fitness within the same budget")
