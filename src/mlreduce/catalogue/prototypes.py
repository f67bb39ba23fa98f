"""The reducers that replace the rows by new ones. Under its own id, each is followed by ML-kNN."""

from typing import Any

from mlreduce.catalogue.classifiers import ML_KNN
from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import spec

_VALERO_MAS = "valeromas2023prototypes"


def _maker(id: str, label: str, name: str, **fields: Any) -> Method:
    fields |= {"role": "rival", "runs_on": "request", "cost": "compact"}
    return Method(id, label, spec(name), "row-selector", classifier=ML_KNN, **fields)


METHODS = (
    _maker("k-means", "k-means", "KMeansPrototypes", size="keep", look=("#997700", "s")),
    _maker("mchen", "MChen", "MChen", size="keep", look=("#EE7733", "D"), citation=_VALERO_MAS),
    _maker("mrhc", "MRHC", "MRHC", look=("#CC3311", "p"), citation="ougiaroglou2021mrhc"),
    _maker("mrsp1", "MRSP1", "MRSP1", size="keep", look=("#DDAA33", "^"), citation=_VALERO_MAS),
    _maker("mrsp3", "MRSP3", "MRSP3", look=("#663333", "v"), citation=_VALERO_MAS),
)
