"""The one rule for pairing two inputs: by name where both have names, and else by position."""

from typing import Any

import numpy as np

from mlreduce.errors import InputError


def _names(values: Any, axis: int) -> Any:
    """A frame's or a series' index or columns, or None."""
    if axis == 0:
        return values.index if hasattr(values, "iloc") else None
    return getattr(values, "column_names", getattr(values, "columns", None))


def _order(first: Any, second: Any, what: str) -> Any:
    """Where each of the first names stands among the second."""
    import pandas as pd

    first, second = pd.Index(first), pd.Index(second)
    if first.equals(second):
        return slice(None)
    # 0, 1, 2, … is what pandas calls the rows and columns that nobody has named.
    first_is_bare, second_is_bare = (one.equals(pd.RangeIndex(len(one))) for one in (first, second))
    unshared = set(first) ^ set(second)
    if unshared and (first_is_bare or second_is_bare):
        return slice(None)
    if unshared:
        fault = f"only one input has {min(unshared, key=str)!r}"
    elif not (first.is_unique and second.is_unique):
        fault = "a name occurs twice"
    elif second_is_bare:
        fault = "the first input's are shuffled, and the second's may be mere positions"
    else:
        return second.get_indexer(first)
    raise InputError(
        f"The {what} cannot be paired by name: {fault}. Give both inputs the same {what}, or pass "
        "arrays (.to_numpy()) to pair them by position."
    )


def in_order_of(first: Any, second: Any, values: np.ndarray) -> np.ndarray:
    """The `values` of `second`, with their rows and columns in the order of `first`."""
    for axis, what in enumerate(("rows", "columns")):
        names = _names(first, axis), _names(second, axis)
        if names[0] is not None and names[1] is not None:
            order = _order(*names, what)
            values = values[:, order] if axis else values[order]
    return values
