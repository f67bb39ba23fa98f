"""The distilled model at two sizes, and its ablations."""

from typing import Any

from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec


def _distilled(id: str, label: str, args: dict[str, Any], **fields: Any) -> Method:
    estimator = spec("DistilledClassifier", **args)
    shared: dict[str, Any] = {"role": "beyond", "size": "size", "cost": "compact", "version": 2}
    return Method(id, label, estimator, keeps_rows=False, **shared, **fields)


METHODS = (
    _distilled("distilled", "Distilled", {"size": 0.1}, look=("#CC3311", "P")),
    _distilled("distilled-tiny", "Distilled, 2%", {"size": 0.02}, look=("#EE7733", "X")),
    _distilled(
        "distilled-rows",
        "Distilled, rows alone",
        {"size": 0.1, "parts": "rows"},
        note="On texts it has weights alone, because it keeps no row of a text.",
    ),
    _distilled("distilled-weights", "Distilled, weights alone", {"size": 0.1, "parts": "weights"}),
)
