"""The reducers that keep whole rows. Under its own id, each is followed by ML-kNN."""

from typing import Any

from mlreduce.catalogue.classifiers import KNN, ML_KNN, ON_KEPT_ROWS
from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import Spec, spec

_LOCAL_SETS, _TRANSFORMED = "arnaiz2018localsets", "arnaiz2018transformation"
_SCALING = "the scaling of features is a reconstruction."
_SEARCH: dict[str, Any] = {"evaluations": "knn", "cost": "knn search"}
_RIVAL: dict[str, Any] = {"role": "rival", "runs_on": "request"}


def _rows(id: str, label: str, name: str, then: Spec = ON_KEPT_ROWS, **fields: Any) -> Method:
    return Method(id, label, spec(name, estimator=then), "row-selector", **fields)


# fmt: off
METHODS = (
    _rows("ml-knn-is", "ML-kNN(IS)", "InstanceSelection", **_SEARCH,
          look=("#0072B2", "^"), citation="garciapedrajas2023paris", lists_cells=True),
    _rows("coop", "COOP (reconstruction)", "COOP", **_SEARCH, look=("#56B4E9", "v"),
          note="COOP is a reconstruction from a short description, not the published algorithm."),
    _rows("hdlsbo", "HDLSBo", "HDLSBo", look=("#332288", "P"), citation=_LOCAL_SETS),
    _rows("rus", "RUS", "RUS", size="keep", look=("#999933", "X"), citation="charte2015imbalance"),
    _rows("hdlssm", "HDLSSm", "HDLSSm", role="editing", citation=_LOCAL_SETS),
    _rows("mlenn", "MLeNN", "MLeNN", role="editing", citation="charte2014mlenn"),
    _rows("edited-knn", "Edited kNN", "EditedKNN", role="editing", citation="kanj2016editing"),
    _rows("ml-knn-random", "ML-kNN(random rows)", "RandomSelection",
          role="control", size="keep", sized_like="ml-knn-is"),
    _rows("random", "Random rows", "RandomSelection",
          role="control", size="keep", runs_on="request", look=("#777777", "o")),
    _rows("ml-knn-is-all", "IS, all counts", "InstanceSelection", KNN, **_SEARCH,
          role="control", runs_on="small"),
    _rows("br-enn", "BR-ENN", "BRENN", **_RIVAL, cost="compact", look=("#33BBEE", "<"),
          citation=_TRANSFORMED, note=f"In BR-ENN, {_SCALING}"),
    _rows("br-cnn", "BR-CNN", "BRCNN", **_RIVAL, cost="ranking", look=("#222255", ">"),
          citation=_TRANSFORMED, note=f"In BR-CNN, {_SCALING}"),
    _rows("lp-cnn", "LP-CNN", "LPCNN", **_RIVAL, look=("#666633", "h"), citation=_TRANSFORMED,
          note=f"In LP-CNN, {_SCALING}"),
    _rows("mltl", "MLTL", "MLTL", **_RIVAL, look=("#CC6677", "d"), citation="pereira2020mltl",
          note="In MLTL, the formula of SCUMBLE is a reconstruction."),
    _rows("mlul", "MLUL", "MLUL", **_RIVAL, size="keep", look=("#009988", "P"),
          citation="liu2022mlul"),
    Method("compact", "Compact rows", spec("CompactMLkNN"), "row-selector", **_RIVAL,
           classifier=ML_KNN, size="keep", cost="compact", look=("#EE3377", "*")),
)
# fmt: on
