"""Means over the folds that everything compared has, dataset by dataset."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from mlreduce.report import names

SHARED = "Methods are compared on the folds that they share"
_MOST_NAMED = 5


def by_fold(rows: pd.DataFrame, metric: str, *series: str) -> pd.DataFrame:
    """(dataset, fold) × the things compared, which the columns `series` tell apart."""
    return rows.groupby(["dataset", "fold", *series])[metric].mean().unstack(list(series))


def means(matrix: pd.DataFrame) -> pd.DataFrame:
    """Datasets × the columns of `by_fold` that have any score. A hole is NaN.

    A fold counts if it has every column that its dataset has at all. This is in NumPy because a
    report takes about a thousand such means.
    """
    values = matrix.to_numpy(float)
    known = ~np.isnan(values)
    codes, datasets = pd.factorize(matrix.index.get_level_values("dataset"))
    of_dataset = np.equal.outer(np.arange(len(datasets)), codes).astype(float)
    on_dataset = of_dataset @ known > 0
    counted = known & (known == on_dataset[codes]).all(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        found = of_dataset @ np.where(counted, values, 0) / (of_dataset @ counted)
    rows, columns = ~np.isnan(found).all(axis=1), known.any(axis=0)
    index = datasets[rows].rename("dataset")
    return pd.DataFrame(found[rows][:, columns], index, matrix.columns[columns])


def complete(matrix: pd.DataFrame) -> pd.DataFrame:
    """The rows of `by_fold` that have every column which any row has."""
    return matrix.dropna(how="all", axis=1).dropna()


def with_all(rows: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """The rows of the methods that have one for each of the distinct `places`."""
    held = rows.merge(places := places.drop_duplicates())
    return held[held.groupby("method")["fold"].transform("size") == len(places)]


def span(counts: pd.Series) -> str:
    return " to ".join(map(str, dict.fromkeys([counts.min(), counts.max()])))


def note(
    rows: pd.DataFrame, planned: int, metrics: Sequence[str], label: Callable[[str], str]
) -> list[str]:
    """Which methods of `rows` lack some of the planned folds, if any does."""
    jobs = rows.groupby(["method", "dataset"], sort=False)
    held, alike = jobs["fold"].nunique(), defaultdict(list)
    for method, counts in held[held < planned].groupby("method", sort=False):
        lack = f"{span(counts)} of {planned} folds on {names.counted(len(counts), 'dataset')}"
        alike[lack].append(label(method))
    parts = []
    for lack, who in alike.items():
        named = " / ".join(who) if len(who) <= _MOST_NAMED else f"{len(who)} methods"
        parts.append(f"{named} {'has' if len(who) == 1 else 'have'} {lack}")
    known = jobs[list(dict.fromkeys(metrics))].count()
    holed = known.columns[(known.gt(0) & known.lt(jobs.size(), axis=0)).any()]
    if len(holed):
        parts.append(f"some folds have holes in {', '.join(map(names.title, holed))}")
    return [f"{SHARED}: {'; '.join(parts)}."] if parts else []
