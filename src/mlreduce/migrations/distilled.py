"""A `DistilledClassifier` whose columns were either all words or all measured."""

from typing import Any

import numpy as np

from mlreduce.distillation import coding


def _repacked(packed: bytes) -> bytes:
    lists = coding.unpack(packed)
    if len(lists[0]) != 3:
        return packed
    (has_words, features, row_percent), labels = lists[0], len(lists[1])
    scaling, none = lists[12:], np.zeros(0, dtype=int)
    if has_words:
        head, columns = [features, scaling[0][0], 16, False, True], [scaling[1], *[none] * 4]
    else:
        head, columns = [features, 1, 16 * max(1, len(scaling[0])), True, False], [none] * 2
        columns += scaling
    return coding.pack(np.array([row_percent, labels]), *lists[1:12], np.array(head), *columns)


def converted(state: dict[str, Any]) -> dict[str, Any]:
    if "_packed" not in state:
        return state
    state = state | {"_packed": _repacked(state["_packed"])}
    if "_columns_digest" in state:
        state["_digest"] = state.pop("_columns_digest")
        state["_digests_all"] = True
    return state
