"""Our coreset, and its adapted rivals. Under its own id, each is followed by `linear`."""

from typing import Any

from mlreduce.catalogue.classifiers import LINEAR
from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import spec

_SHARED: dict[str, Any] = {"kind": "row-selector", "runs_on": "request", "classifier": LINEAR}
_ANCESTORS = "mindermann2022rho"


def _ours(id: str, label: str, size: str, look: tuple[str, str]) -> Method:
    fields: Any = {"size": size, "in_bytes": size == "size", "look": look, "citation": _ANCESTORS}
    estimator = spec("Coreset", **{size: 0.1})
    return Method(id, label, estimator, role="beyond", cost="foreign", **_SHARED | fields)


def _adapted(id: str, label: str, citation: str, look: tuple[str, str]) -> Method:
    fields: Any = {"size": "keep", "role": "rival", "look": look, "citation": citation}
    # Iterative stratification was published for several labels a row.
    label += " (adapted)" * (id != "stratified")
    return Method(id, label, spec("AdaptedCoreset", method=id), cost="compact", **_SHARED | fields)


METHODS = (
    _ours("coreset", "Coreset", "size", ("#CC3311", "o")),
    _ours("coreset-rows", "Coreset, rows alone", "keep", ("#0077BB", "o")),
    _adapted("k-center", "k-center", "sener2018coreset", ("#44AA99", "x")),
    _adapted("herding", "Herding", "welling2009herding", ("#117733", "^")),
    _adapted("facility-location", "Facility location", "guo2022deepcore", ("#AA4499", "D")),
    _adapted("el2n", "EL2N", "paul2021el2n", ("#882255", "v")),
    _adapted("ccs", "CCS", "zheng2023ccs", ("#88CCEE", "s")),
    _adapted("stratified", "Stratified rows", "sechidis2011stratification", ("#444444", "+")),
)
