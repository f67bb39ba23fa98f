"""Each method's one declaration, from which its rule and its place in the report follow."""

from typing import Any

from mlreduce.catalogue import classifiers, coresets, features, paris, prototypes, rows
from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import build
from mlreduce.errors import unknown

__all__ = ["CONTROL_VERSIONS", "DECLARED", "VERSIONS", "Method", "reducer"]

# By class, where it is above 1. Raise it when the class's answers change: stored results are named
# by the versions of all the classes in their settings.
VERSIONS = {
    **dict.fromkeys(("LinearClassifier", "DistilledClassifier"), 2),
    **dict.fromkeys(("RandomSelection", "RUS", "MLUL", "BRENN", "BRCNN"), 2),
}
# A control that is sized like another gets whole rows, so the rounding of `keep` never moved it.
CONTROL_VERSIONS = {name: VERSIONS[name] for name in VERSIONS.keys() - {"RandomSelection"}}

_ROLES = ("paper", "editing", "rival", "baseline", "trivial", "control", "beyond")
_PRINTED = "ml-knn ml-knn-paris ml-knn-paris-lk ml-knn-is coop hdlsbo rus br br-paris cc cc-paris"
_PLACES = {name: place for place, name in enumerate(_PRINTED.split())}
_IN_ORDER = sorted(
    (*classifiers.METHODS, *paris.METHODS, *rows.METHODS, *prototypes.METHODS, *coresets.METHODS),
    key=lambda method: (_ROLES.index(method.role), _PLACES.get(method.id, len(_PLACES))),
)
DECLARED = {method.id: method for method in (*_IN_ORDER, *features.METHODS)}


def reducer(name: str, keep: float | None = None, seed: int = 0) -> Any:
    """The estimator of a method that keeps some rows (`fit_resample`) or features."""
    if name not in DECLARED:
        raise unknown("method", name, DECLARED)
    method = DECLARED[name].as_reducer(keep)
    sized = {"keep": keep} if method.kind == "ranker" and keep else {}
    return build(method.estimator, seed).set_params(**sized)
