"""Limits on size, far above the field's datasets. docs/own-data.md lists them."""

from mlreduce.datasets.readers.faults import Fault

LIMITS = {
    "bytes": 2**31,
    "bytes of unpacked R data": 2**34,
    "bytes of unpacked arrays": 2**33,
    "bytes in a line": 2**25,
    "bytes of XML": 2**24,
    "lines": 10_000_000,
    "rows": 10_000_000,
    "columns": 2_000_000,
    "labels": 50_000,
    "label cells (rows × labels)": 250_000_000,
    "non-zero values": 200_000_000,
    "cells of a dense MATLAB matrix": 1_000_000_000,
}


def check_limit(what: str, count: int, place: int | str | None = None) -> None:
    if count > LIMITS[what]:
        raise Fault(f"too large: the limit is {LIMITS[what]:,} {what}.", place)


def check_label_shape(n_rows: int, n_labels: int) -> None:
    check_limit("labels", n_labels)
    check_limit("label cells (rows × labels)", n_rows * n_labels)
