"""PARIS, which selects cells of rows × labels, around each classifier."""

from typing import Any

from mlreduce.catalogue import classifiers
from mlreduce.catalogue.classifiers import KNN, ON_KEPT_ROWS
from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import Spec, spec

_PLAIN = {method.id: method for method in classifiers.METHODS}
_BR, _CC, _LOCAL_KNN = _PLAIN["br"].estimator, _PLAIN["cc"].estimator, spec("MLkNN", local_k=True)
_PER_LABEL = {"search": "per-label"}


def _paris(
    id: str, label: str, classifier: Spec, budget: str, args: Spec | None = None, **fields: Any
) -> Method:
    estimator = spec("PARIS", estimator=classifier, **args or {})
    fields = {"cost": f"{budget} search", "citation": "garciapedrajas2023paris", **fields}
    return Method(id, label, estimator, "cell-selector", evaluations=budget, **fields)


def _future_work(plain: Method) -> Method:
    # Each evaluation refits the classifier, as the trees' searches do, so these share their budget.
    fields: dict[str, Any] = {"role": "beyond", "runs_on": "request", "note": plain.note}
    return _paris(f"{plain.id}-paris", f"{plain.label}(PARIS)", plain.estimator, "trees", **fields)


# fmt: off
METHODS = (
    _paris("ml-knn-paris", "ML-kNN(PARIS)", KNN, "knn", look=("#D55E00", "o"), lists_cells=True),
    _paris("ml-knn-paris-lk", "ML-kNN(PARIS+LK)", _LOCAL_KNN, "local_k", look=("#E69F00", "s")),
    _paris("br-paris", "BR(PARIS)", _BR, "trees", look=("#009E73", "D"), lists_cells=True),
    _paris("cc-paris", "CC(PARIS)", _CC, "trees", look=("#CC79A7", "P")),
    Method("ml-knn-paris-initial", "PARIS, no evolution",
           spec("PARIS", estimator=KNN, max_evaluations=1), "cell-selector",
           role="control", look=("#EE99AA", "h"), lists_cells=True),
    _paris("ml-knn-paris-selected", "PARIS, selected counts", ON_KEPT_ROWS, "knn",
           role="control", runs_on="small"),
    _paris("ml-knn-paris-auto", "PARIS, chosen distance", KNN, "knn", {"metric": "auto"},
           role="beyond"),
    _paris("ml-knn-paris-lk-per-label", "PARIS+LK, per label", _LOCAL_KNN, "local_k", _PER_LABEL,
           role="beyond", runs_on="small", look=("#997700", "*")),
    _paris("br-paris-per-label", "BR(PARIS), per label", _BR, "trees", _PER_LABEL,
           role="beyond", runs_on="small", look=("#225555", "p")),
    *(_future_work(_PLAIN[id]) for id in ("lp", "rakel-d", "rakel-o", "mlaram", "iblr-ml", "clr")),
)
# fmt: on
