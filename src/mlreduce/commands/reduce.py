"""`mlreduce reduce`: write the rows or features that a method keeps, or its prototypes."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mlreduce.catalogue import DECLARED, reducer
from mlreduce.commands.quality import held_out_quality
from mlreduce.commands.source import DatasetArgument, without_gaps
from mlreduce.datasets.dataset import (
    Dataset,
    compact,
    rows_with_each_feature,
)
from mlreduce.datasets.readers.faults import some
from mlreduce.datasets.save import possible_files, save, written_files
from mlreduce.errors import InputError
from mlreduce.files import remember, require_replaceable
from mlreduce.reducers.prototypes.base import PrototypeGenerator
from mlreduce.sizes import training_bytes
from mlreduce.validation import canonical


def _reduced(data: Dataset, estimator: Any) -> tuple[Dataset, str]:
    """The smaller dataset, and a line on what it holds. Kept cells are as they were read."""
    rows, features = data.X.shape
    X = without_gaps(data.X)
    if not hasattr(estimator, "fit_resample"):
        small = data.take(features=estimator.fit(X, data.Y).get_support())
        count = len(small.feature_names)
        names = some(small.feature_names, most=10)
        return small, f"Kept {count} of {features} features ({count / features:.1%}): {names}."
    new_X, new_Y = estimator.fit_resample(X, data.Y)
    share = f"{new_X.shape[0] / rows:.1%}"
    small = replace(data, X=compact(new_X), Y=np.asarray(new_Y, dtype=np.int32))
    if hasattr(estimator, "sample_indices_"):
        small.X, kept = data.X[estimator.sample_indices_], f"Kept {len(small.Y)} of {rows} rows"
        if new_X.shape[1] == features:
            return small, f"{kept} ({share})."
        size = training_bytes(new_X, new_Y) / training_bytes(X, data.Y)
        kept += f" and {new_X.shape[1]} of {features} features: {size:.1%} of the bytes."
        return small.take(features=estimator.feature_indices_), kept
    made = f"Made {len(small.Y)} prototypes from {rows} rows ({share})."
    return small, "\n".join([made, *_cautions(data, small)])


def _with_own_words(small: Dataset) -> Dataset:
    """The words of dropped rows would give those texts away."""
    if small.word_columns is None:
        return small
    kept = ~small.word_columns | (rows_with_each_feature(small.X) > 0)
    if not kept.any():
        raise InputError("The kept rows hold no word, so nothing was written.")
    return small.take(features=kept)


def _cautions(data: Dataset, prototypes: Dataset) -> Iterator[str]:
    """What merging rows did to features that a reader would take for whole."""
    X, inputs = canonical(prototypes.X), data.layout.inputs if data.layout else ()
    fractional = {data.feature_names[column] for column in np.unique(X.indices[X.data % 1 != 0])}
    coded = (each for each in inputs if each.kind != "number")
    if blurred := [each.name for each in coded if fractional.intersection(each.feature_names)]:
        yield f"The categories or words of {some(blurred)} are written as numbers with fractions."
    empty, before = (np.sum(np.diff(each.indptr) == 0) for each in (X, canonical(data.X)))
    if empty > before:
        yield f"{empty} prototypes are all zeros, as medians of sparse rows often are. Try k-means."


def _estimator(arguments: argparse.Namespace) -> Any:
    """Here `keep` is never a share of the bytes, as it is for `coreset` in the grid."""
    method, keep, size = arguments.method, arguments.keep, arguments.size
    if size is None:
        return reducer("coreset-rows" if method == "coreset" else method, keep, arguments.seed)
    if method in DECLARED and not DECLARED[method].in_bytes:
        raise InputError(f"--size goes with the method coreset, and not with {method}.")
    if not 0 < size <= 1:
        raise InputError(f"--size is a share above 0 and at most 1, not {size}.")
    return reducer(method, size, arguments.seed)


def _misses(data: Dataset, small: Dataset, axis: int, keep: float | None) -> Iterator[str]:
    if keep and abs(small.X.shape[axis] - (asked := keep * data.X.shape[axis])) > max(1, asked / 5):
        yield f"You asked for {keep:.1%}, which the method does not reach on this data."
    if len(lost := np.flatnonzero(data.Y.any(axis=0) & ~small.Y.any(axis=0))):
        yield f"No row is left with {some([data.label_names[label] for label in lost])}."


def _write(
    arguments: argparse.Namespace, source: DatasetArgument, data: Dataset, originals: Any
) -> None:
    estimator, output = _estimator(arguments), arguments.output.expanduser()
    resamples, targets = hasattr(estimator, "fit_resample"), [output]
    copies = originals and originals.can_write(output) and resamples
    copies = copies and not (arguments.numbers or arguments.size)
    if not (copies := copies and not isinstance(estimator, PrototypeGenerator)):
        source.check_outputs(possible_files(output))
        require_replaceable(targets := written_files(data, output))
    small, summary = _reduced(data, estimator)
    if not len(small.Y):
        raise InputError(f"{arguments.method} keeps no row, so nothing was written.")
    if copies:
        originals.write(np.sort(estimator.sample_indices_), output)
    else:
        save(_with_own_words(small), output)
    for target in targets:
        remember(target)
    print(summary, *_misses(data, small, 0 if resamples else 1, arguments.keep), sep="\n")
    form = "the rows as they came" if copies else "as numbers"
    print(f"Wrote {' and '.join(map(str, targets))}{f', {form}' * bool(originals)}.")


def run(arguments: argparse.Namespace) -> None:
    source, estimator = DatasetArgument.of(arguments, arguments.file), _estimator(arguments)
    if not (arguments.output or arguments.check):
        raise InputError("Give --output for the smaller dataset, or --check for its quality.")
    outputs = [arguments.output.expanduser()] if arguments.output else []
    source.check_outputs(outputs)
    require_replaceable(outputs)
    data, originals = source.load_table()
    try:
        if outputs:
            _write(arguments, source, data, originals)
        if arguments.check:
            print(held_out_quality(data, estimator, arguments.seed))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{arguments.method} failed: {error}") from None
