"""`mlreduce list`: the names that the other commands take."""

import argparse
from collections.abc import Iterator

from mlreduce.catalogue import DECLARED
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.generated import GENERATED
from mlreduce.metrics import METRICS


def _methods() -> Iterator[tuple[object, ...]]:
    yield "id", "name", "kind", "role", "size"
    for one in DECLARED.values():
        size = "you choose" if one.size or one.ranks_features and not one.keep else ""
        yield one.id, one.label, one.kind, one.role, size


def _datasets() -> Iterator[tuple[object, ...]]:
    yield "name", "rows", "features", "labels"
    for name, one in (catalogue() | GENERATED).items():
        yield name, one.instances, one.inputs, one.labels  # type: ignore[attr-defined]


def _metrics() -> Iterator[tuple[object, ...]]:
    yield "id", "name", "better", "reads"
    yield "quality", "mean of the three F1s", "higher", "predictions"
    for name, one in METRICS.items():
        reads = "predictions" if one.reads == "predictions" else "confidences"
        yield name, one.title, "higher" if one.higher_is_better else "lower", reads


def run(arguments: argparse.Namespace) -> None:
    lists = {"methods": _methods, "datasets": _datasets, "metrics": _metrics}
    rows = [list(map(str, row)) for row in lists[arguments.what]()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
