"""`mlreduce reduce`: write the rows or features that a method keeps, or its prototypes."""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mlreduce.catalogue import reducer
from mlreduce.commands.source import DatasetArgument
from mlreduce.datasets.dataset import (
    Dataset,
    compact,
    median_imputer,
    missing_values,
    rows_with_each_feature,
)
from mlreduce.datasets.readers.faults import some
from mlreduce.datasets.save import possible_files, save, written_files
from mlreduce.errors import InputError
from mlreduce.files import remember, require_replaceable
from mlreduce.validation import canonical


def _without_gaps(X: Any) -> Any:
    if not (count := missing_values(X)):
        return X
    warnings.warn(f"The method sees medians in place of {count} missing values.", stacklevel=1)
    return median_imputer().fit_transform(X)


def _reduced(data: Dataset, estimator: Any) -> tuple[Dataset, str]:
    """The smaller dataset, and a line on what it holds. Kept cells are as they were read."""
    rows, features = data.X.shape
    X = _without_gaps(data.X)
    if not hasattr(estimator, "fit_resample"):
        small = data.take(features=estimator.fit(X, data.Y).get_support())
        kept = len(small.feature_names)
        names = some(small.feature_names, most=10)
        return small, f"Kept {kept} of {features} features ({kept / features:.1%}): {names}."
    new_X, new_Y = estimator.fit_resample(X, data.Y)
    share = f"{new_X.shape[0] / rows:.1%}"
    small = replace(data, X=compact(new_X), Y=np.asarray(new_Y, dtype=np.int32))
    if hasattr(estimator, "sample_indices_"):
        small.X = data.X[estimator.sample_indices_]
        return small, f"Kept {len(small.Y)} of {rows} rows ({share})."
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


def run(arguments: argparse.Namespace) -> None:
    source, output = DatasetArgument.of(arguments, arguments.file), arguments.output.expanduser()
    method, keep, seed = arguments.method, arguments.keep, arguments.seed
    inputs = [file for file in source.files() if file.exists()]
    for target in possible_files(output):
        if target.exists() and any(map(target.samefile, inputs)):
            raise InputError(f"{target} is an input, and is never overwritten. Change --output.")
    require_replaceable([output])
    estimator = reducer(method, keep, seed)
    data = source.load()
    if not data.labelled:
        raise InputError(f"{source.path}: its labels are unknown, so it cannot be reduced.")
    require_replaceable(targets := written_files(data, output))
    try:
        small, summary = _reduced(data, estimator)
    except ValueError as error:
        raise InputError(f"{method} failed: {error}") from None
    if not len(small.Y):
        raise InputError(f"{method} keeps no row of {source.path}, so nothing was written.")
    save(_with_own_words(small), output)
    for target in targets:
        remember(target)
    print(summary)
    axis = 0 if hasattr(estimator, "fit_resample") else 1
    if keep and abs(small.X.shape[axis] - (asked := keep * data.X.shape[axis])) > max(1, asked / 5):
        print(f"You asked for {keep:.1%}, which {method} does not reach on this data.")
    if len(lost := np.flatnonzero(data.Y.any(axis=0) & ~small.Y.any(axis=0))):
        print(f"No row is left with {some([data.label_names[label] for label in lost])}.")
    print(f"Wrote {' and '.join(map(str, targets))}.")
