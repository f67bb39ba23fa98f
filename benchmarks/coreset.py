"""The coreset's time and memory on IMDB-F, and on a tenth of it, beside the linear model's."""

import resource
from functools import partial

import numpy as np
from timing import dataset, seconds

import mlreduce as mr

if __name__ == "__main__":
    data = dataset("IMDB-F")
    order = np.random.default_rng(0).permutation(len(data.Y))[: len(data.Y) * 9 // 10]
    estimators = (mr.Coreset(size=0.1), mr.Coreset(keep=0.1), mr.LinearClassifier())
    for estimator in estimators:
        fit = estimator.set_params(random_state=0).fit
        fit(data.X[:500], data.Y[:500])  # compiles
        parts = (order[: len(order) // 10], order)
        tenth, whole = (seconds(partial(fit, data.X[rows], data.Y[rows])) for rows in parts)
        print(f"{estimator}: {whole:.1f} s on {len(order):,} rows, {whole / tenth:.1f}× a tenth's")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
