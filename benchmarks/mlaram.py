"""MLARAM against scikit-multilearn's, and on the shapes that the library cannot take."""

import resource
import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from skmultilearn.adapt import MLARAM as LibraryMLARAM
from threadpoolctl import threadpool_limits
from timing import dataset, print_ratios, seconds

import mlreduce as mr


def one_fold(model_class: type, X: Any, Y: np.ndarray) -> None:
    test = np.arange(len(Y)) % 10 == 0
    model_class().fit(X[~test], Y[~test]).predict(X[test])


def main() -> None:
    warnings.filterwarnings("ignore", "numpy.core", DeprecationWarning)
    one_fold(mr.MLARAM, np.eye(3), np.eye(3))  # Loads the compiled kernels.
    times = {}
    # The library takes only dense input with under 128 labels, which rules out bibtex.
    for name in ("emotions", "yeast", "medical", "enron"):
        data = dataset(name)
        dense, Y = sparse.csr_array(data.X, dtype=float).toarray(), data.Y.astype(float)
        times[name] = (
            seconds(partial(one_fold, mr.MLARAM, data.X, data.Y)),
            seconds(partial(one_fold, LibraryMLARAM, dense, Y)),
        )
    print_ratios("Fit and predict one fold, against scikit-multilearn", times)

    print("\nOne fold of the hard shapes")
    for name in ("bibtex", "delicious", "rcv1subset1", "Yahoo_Education"):
        data = dataset(name)
        time = seconds(partial(one_fold, mr.MLARAM, data.X, data.Y))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"  {name:<18} {time:6.2f} s   peak memory of the process so far {peak:.0f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
