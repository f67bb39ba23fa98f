"""Other published reducers, and k-means. Under its own id, each is followed by ML-kNN."""

from typing import Any

from mlreduce.methods.classifiers import NEIGHBOURS, ON_KEPT_ROWS
from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec

_VALERO_MAS = "Valero-Mas, Gallego, Alonso-Jiménez and Serra, 2023"
_TRANSFORMED = "Arnaiz-González, Díez-Pastor, Rodríguez and García-Osorio, 2018"
_SCALING = "the scaling of features is a reconstruction."
_ML_KNN = next(method for method in NEIGHBOURS if method.id == "ml-knn")
_RIVAL: dict[str, Any] = {"kind": "row-selector", "role": "rival", "runs_on": "request"}


def _resampler(id: str, label: str, name: str, **fields: Any) -> Method:
    return Method(id, label, spec(name), classifier=_ML_KNN, cost="compact", **_RIVAL, **fields)


def _rows(id: str, label: str, name: str, **fields: Any) -> Method:
    return Method(id, label, spec(name, estimator=ON_KEPT_ROWS), **_RIVAL, **fields)


# fmt: off
METHODS = (
    _resampler("k-means", "k-means", "KMeansPrototypes", size="keep", look=("#0077BB", "s")),
    _resampler("mchen", "MChen", "MChen", size="keep", look=("#EE7733", "D"), citation=_VALERO_MAS),
    _resampler("mrhc", "MRHC", "MRHC", look=("#CC3311", "p"),
               citation="Ougiaroglou, Filippakis and Evangelidis, 2021"),
    _resampler("mrsp1", "MRSP1", "MRSP1", size="keep", look=("#DDAA33", "^"), citation=_VALERO_MAS),
    _resampler("mrsp3", "MRSP3", "MRSP3", look=("#663333", "v"), citation=_VALERO_MAS),
    _rows("br-enn", "BR-ENN", "BRENN", version=2, cost="compact", look=("#33BBEE", "<"),
          citation=_TRANSFORMED, note=f"In BR-ENN, {_SCALING}"),
    _rows("br-cnn", "BR-CNN", "BRCNN", version=2, cost="ranking", look=("#222255", ">"),
          citation=_TRANSFORMED, note=f"In BR-CNN, {_SCALING}"),
    _rows("lp-cnn", "LP-CNN", "LPCNN", look=("#666633", "h"), citation=_TRANSFORMED,
          note=f"In LP-CNN, {_SCALING}"),
    _rows("mltl", "MLTL", "MLTL", look=("#CC6677", "d"), citation="Pereira, Costa and Silla, 2020",
          note="In MLTL, the formula of SCUMBLE is a reconstruction."),
    _rows("mlul", "MLUL", "MLUL", version=2, size="keep", look=("#009988", "P"),
          citation="Liu, Blekas and Tsoumakas, 2022"),
    _resampler("compact", "Compact rows", "CompactMLkNN", size="keep", look=("#EE3377", "*")),
)
# fmt: on
