"""One fold of every method, at short budgets, on the datasets with the hardest shapes."""

import resource
import sys

from timing import dataset

from mlreduce.catalogue.configured import configured
from mlreduce.experiment.config import resolve
from mlreduce.experiment.datasets import source
from mlreduce.experiment.fitting import predict_fold, reduce_fold
from mlreduce.experiment.folds import Fold, split
from mlreduce.experiment.point import Point, Protocol

PROTOCOL = Protocol("cv", folds=10, seed=0)
CONFIG = resolve({"evaluations": {"knn": 5000, "local_k": 500, "trees": 250}})

if __name__ == "__main__":
    for name in sys.argv[1:] or ("rcv1subset1", "Yahoo_Education", "delicious"):
        data = dataset(name)
        fold = Fold(0, data, split(data.Y, PROTOCOL, 0)[0], 0, PROTOCOL)
        for method, entry in configured(CONFIG).items():
            if entry.role in ("paper", "editing") and not entry.ranks_features:
                before = resource.getrusage(resource.RUSAGE_SELF)
                point = Point.of(source(name, CONFIG), PROTOCOL, entry, None)
                predict_fold(point, fold, point.reducer and reduce_fold(point, fold))
                after = resource.getrusage(resource.RUSAGE_SELF)
                print(
                    f"{name:<16} {method:<16} {after.ru_utime - before.ru_utime:7.1f} s, "
                    f"peak so far {after.ru_maxrss // 1024} MB",
                    flush=True,
                )
