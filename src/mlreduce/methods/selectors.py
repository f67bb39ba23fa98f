"""The methods that keep whole rows. Under its own id, each is followed by ML-kNN."""

from typing import Any

from mlreduce.methods.classifiers import KNN, ON_KEPT_ROWS, PARIS_PAPER
from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import Spec, spec

_LOCAL_SETS = "Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, 2018"
_CHARTE = "Charte, Rivera, del Jesus and Herrera"
_SEARCH: dict[str, Any] = {"evaluations": "knn", "cost": "knn search"}


def _rows(id: str, label: str, name: str, then: Spec = ON_KEPT_ROWS, **fields: Any) -> Method:
    return Method(id, label, spec(name, estimator=then), "row-selector", **fields)


# fmt: off
METHODS = (
    _rows("ml-knn-is", "ML-kNN(IS)", "InstanceSelection", **_SEARCH,
          look=("#0072B2", "^"), citation=PARIS_PAPER, lists_cells=True),
    _rows("coop", "COOP (reconstruction)", "COOP", **_SEARCH, look=("#56B4E9", "v"),
          note="COOP is a reconstruction from a short description, not the published algorithm."),
    _rows("hdlsbo", "HDLSBo", "HDLSBo", look=("#332288", "P"), citation=_LOCAL_SETS),
    _rows("rus", "RUS", "RUS", version=2, size="keep", look=("#999933", "X"),
          citation=f"{_CHARTE}, 2015"),
    _rows("hdlssm", "HDLSSm", "HDLSSm", role="editing", citation=_LOCAL_SETS),
    _rows("mlenn", "MLeNN", "MLeNN", role="editing", citation=f"{_CHARTE}, 2014"),
    _rows("edited-knn", "Edited kNN", "EditedKNN", role="editing",
          citation="Kanj, Abdallah, Denœux and Tout, 2016"),
    _rows("ml-knn-random", "ML-kNN(random rows)", "RandomSelection",
          role="control", size="keep", sized_like="ml-knn-is"),
    _rows("random", "Random rows", "RandomSelection", version=2,
          role="control", size="keep", runs_on="request", look=("#777777", "o")),
    _rows("ml-knn-is-all", "IS, all counts", "InstanceSelection", KNN, **_SEARCH,
          role="control", runs_on="small"),
)
# fmt: on
