"""The methods that neither paper has: the compact model, its ablations, and per-label search."""

from typing import Any

from mlreduce.methods.classifiers import BR, KNN, LOCAL_KNN, paris
from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec

_PER_LABEL = {"search": "per-label"}


def _compact(id: str, label: str, args: dict[str, Any], **fields: Any) -> Method:
    estimator = spec("CompactMLkNN", **args)
    return Method(id, label, estimator, role="beyond", size="keep", cost="compact", **fields)


# fmt: off
METHODS = (
    _compact("compact-ml-knn", "Compact ML-kNN", {}, look=("#AA4499", "*")),
    _compact("compact-random", "Compact, random rows", {"rows": "random"}, look=("#44AA99", "h")),
    _compact("compact-euclidean", "Compact, Euclidean", {"metric": "euclidean"}),
    _compact("compact-untuned", "Compact, no thresholds", {"thresholds": "half"}),
    _compact("compact-all-rows", "Compact, all rows", {"keep": 1.0}),
    paris("ml-knn-paris-auto", "PARIS, chosen distance", KNN, "knn", {"metric": "auto"},
          role="beyond"),
    paris("ml-knn-paris-lk-per-label", "PARIS+LK, per label", LOCAL_KNN, "local_k", _PER_LABEL,
          role="beyond", runs_on="small", look=("#997700", "*")),
    paris("br-paris-per-label", "BR(PARIS), per label", BR, "trees", _PER_LABEL,
          role="beyond", runs_on="small", look=("#225555", "p")),
)
# fmt: on
