"""What a reducer's dataset is worth: a linear model's scores on rows that neither has seen."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from mlreduce.classifiers.linear import LinearClassifier
from mlreduce.datasets.dataset import Dataset, median_imputer, missing_values
from mlreduce.datasets.folds import random_folds
from mlreduce.metrics import f1_scores
from mlreduce.reducers.composition import ReducedClassifier
from mlreduce.reducers.rows.random_rows import RandomSelection
from mlreduce.sizes import training_bytes

_FOLDS, _ENOUGH_HELD_OUT = 5, 2000
_TITLES = {"f1_micro": "micro-F1", "f1_macro": "macro-F1"}


def held_out_quality(data: Dataset, reducer: Any, seed: int) -> str:
    """A table of all rows, the kept data, and as large a random sample."""
    folds, scores = random_folds(len(data.Y), _FOLDS, seed), defaultdict(list)
    count = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // len(data.Y)))
    for held in (folds == fold for fold in range(count)):
        X, Y, test = data.X[~held], data.Y[~held], data.X[held]
        if missing_values(data.X):
            X, test = map(median_imputer().fit(X).transform, (X, test))
        linear, whole = LinearClassifier(random_state=seed), training_bytes(X, Y)
        kept = ReducedClassifier(reducer, linear).fit(X, Y)
        share = kept.kept_rows_ / len(Y)
        share = share if kept.feature_indices_ is None else min(1, kept.kept_bytes_ / whole)
        samples = {
            name: ReducedClassifier(RandomSelection(keep=keep, random_state=seed), linear).fit(X, Y)
            for name, keep in (("All rows", 1), ("Random rows", share))
        }
        for name, model in (samples | {"Kept data": kept}).items():
            f1s = f1_scores(data.Y[held], model.predict(test))
            sizes = {"rows": model.kept_rows_ / len(Y), "bytes": model.kept_bytes_ / whole}
            named = {title: f1s[f1] for f1, title in _TITLES.items()}
            scores[name].append(sizes | {"mean F1": np.mean(list(f1s.values()))} | named)
    order = ("All rows", "Kept data", "Random rows")
    table = pd.DataFrame({name: pd.DataFrame(scores[name]).mean() for name in order}).T
    percent = dict.fromkeys(("rows", "bytes"), "{:.1%}".format)
    shown = table.to_string(formatters=percent, float_format="{:.3f}".format)  # type: ignore[call-overload]
    return f"A linear model's quality on {np.sum(folds < count)} held-out rows:\n{shown}"
