"""One fold of every method, at short budgets, on the datasets with the hardest shapes."""

import resource
import sys

from timing import dataset

from mlreduce.study.config import resolve
from mlreduce.study.folds import split
from mlreduce.study.predicting import predict_fold
from mlreduce.study.reducing import reduce_fold
from mlreduce.study.registry import registry
from mlreduce.study.training import Fold

PROTOCOL = {"kind": "cv", "folds": 10, "seed": 0, "stratified": False, "drop_unlabelled": False}
EVALUATIONS = {"knn": 5000, "local_k": 500, "trees": 250}

if __name__ == "__main__":
    for name in sys.argv[1:] or ("rcv1subset1", "Yahoo_Education", "delicious"):
        data = dataset(name)
        fold = Fold(0, data, split(data.Y, PROTOCOL)[0], seed=0)
        for method, entry in registry(resolve({"evaluations": EVALUATIONS})).items():
            if entry.role in ("paper", "editing") and not entry.ranks_features:
                before = resource.getrusage(resource.RUSAGE_SELF)
                reduced = None if entry.kind == "classifier" else reduce_fold(entry, fold)
                predict_fold(entry, fold, reduced)
                after = resource.getrusage(resource.RUSAGE_SELF)
                print(
                    f"{name:<16} {method:<16} {after.ru_utime - before.ru_utime:7.1f} s, "
                    f"peak so far {after.ru_maxrss // 1024} MB",
                    flush=True,
                )
