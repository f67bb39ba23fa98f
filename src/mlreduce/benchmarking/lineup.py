"""Whom the newcomers meet, and at which size, as experiments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mlreduce.benchmarking.variants import Variant
from mlreduce.catalogue import DECLARED, Method
from mlreduce.errors import InputError, unknown
from mlreduce.experiment.axes import Experiment
from mlreduce.experiment.config import Config
from mlreduce.experiment.shorthands import at_each_percent, cross_validation, in_the_grid
from mlreduce.results.tables import CONTROL_PREFIX

USUAL_CLASSIFIER = "linear"
# Small, of eight families, and on each the usual classifier is well above every trivial baseline.
USUAL_DATASETS = (
    *("emotions", "enron", "genbase", "GnegativePseAAC", "LLOG-F", "medical", "SLASHDOT-F"),
    "Stackex_coffee",
)
_PAPERS_CLASSIFIER = "ml-knn"
USUAL_SHARE = 0.1
# Those that keep the share that they are told to, so that a comparison is at one size.
_SIZED_REDUCERS = ("random", "k-means", "mchen", "compact", "coreset-rows")
_CLASSIFIERS = ("ml-knn", "ml-knn-tuned", "ml-knn-paris", "br", "compact-ml-knn", "distilled")
# Two shares within this factor of each other are the same size.
_SAME_SIZE = 1.15


def nearest(sizes: list[float], wanted: float) -> float:
    return min(sizes, key=lambda size: abs(np.log(size / max(wanted, 1e-9))))


@dataclass(frozen=True)
class Lineup:
    """Rivals come at `size`. The newcomers in `controlled` also meet as many random rows."""

    newcomers: list[Method]
    rivals: list[Method]
    classifier: str
    keep: float | None
    config: Config
    variants: list[Variant]
    size: float = USUAL_SHARE
    controlled: tuple[str, ...] = ()

    @property
    def everyone(self) -> list[Method]:
        return [*self.newcomers, *(each.method for each in self.variants), *self.rivals]

    @property
    def ranks_features(self) -> bool:
        return self.newcomers[0].ranks_features

    @property
    def usual_metric(self) -> str:
        # Not every ranker's stored scores have the F1 by row.
        return "f1_micro" if self.ranks_features else "quality"

    @property
    def reducers(self) -> list[Method]:
        return [one for one in self.newcomers if one.kind == "row-selector" and one.classifier]

    @property
    def in_grid(self) -> list[Method]:
        return [one for one in self.rivals if one.id in self.config["grid"]["reducers"]]

    @property
    def resized(self) -> list[Method]:
        """The rivals that come as the grid runs them, and not as their papers did."""
        is_as_declared = self.keep is None and self.classifier == _PAPERS_CLASSIFIER
        return [one for one in self.in_grid if one.runs_on == "request" or not is_as_declared]

    def at_sizes(self, kept: Mapping[str, pd.Series]) -> Self:
        """For reducers that keep these shares of the rows, dataset by dataset."""
        first = kept[self.reducers[0].id].mean() if self.reducers else self.keep or USUAL_SHARE
        size = nearest(self.config["grid"]["keep"], first)
        misses = {name: np.abs(np.log(shares / size)).mean() for name, shares in kept.items()}
        apart = [
            one for one in self.reducers if not one.size or misses[one.id] > np.log(_SAME_SIZE)
        ]
        return replace(self, size=size, controlled=tuple(one.id for one in apart))

    def experiments(self) -> Iterator[Experiment]:
        config, classifier, grid = self.config, self.classifier, self.config["grid"]
        spared = {key: grid[key] for key in ("large_folds", "also_large")}
        ranked: Experiment = {"classifier": classifier}
        if classifier != _PAPERS_CLASSIFIER:
            ranked["first_folds"] = config["experiments"]["rankers"]["first_folds"]
        for one in self.everyone:
            if self.ranks_features:
                yield at_each_percent(one, config, cv={}) | ranked
            elif one in self.resized:
                size = {"keep": self.size} if one.size else {}
                as_in_grid = {"classifier": classifier, "evaluations": grid["evaluations"]}
                yield cross_validation(one, config) | spared | size | as_in_grid
            else:
                yield cross_validation(one, config)
        for name in self.controlled:
            control = {CONTROL_PREFIX + name: {"method": name, "random_like": True}}
            yield {"table": "scores", "axes": {"method": control}, **spared}
        for each in (None, *self.reducers, *self.in_grid) if self.reducers else ():
            line = in_the_grid(each, classifier, config, controlled=each in self.reducers)
            yield line | {"datasets": ["all"]}


def _usual_rivals(newcomers: list[Method], classifier: str) -> list[str]:
    if newcomers[0].ranks_features:
        return [one.id for one in DECLARED.values() if one.ranks_features]
    reduces = any(one.kind == "row-selector" for one in newcomers)
    alike = [*_SIZED_REDUCERS, classifier] if reduces else _CLASSIFIERS
    return [*alike, "linear", *(one.id for one in DECLARED.values() if one.role == "trivial")]


def line_up(
    methods: Mapping[str, Method],
    config: Config,
    against: list[str] | None,
    classifier: str,
    keep: float | None,
    variants: list[Variant],
) -> Lineup:
    variants = [each._replace(method=methods[each.method.id]) for each in variants]
    others = {classifier, *(each.method.id for each in variants)}
    newcomers = [methods[name] for name in config["own_methods"] if name not in others]
    names = dict.fromkeys(_usual_rivals(newcomers, classifier) if against is None else against)
    for name in (name for name in (classifier, *names) if name not in methods):
        raise unknown("method", name, DECLARED)
    if not names and len(newcomers) == 1 and not variants:
        raise InputError("Name at least one rival. `mlreduce list methods` shows them.")
    rivals = [methods[name] for name in names]
    lineup = Lineup(newcomers, rivals, classifier, keep, config, variants)
    for one in (one for one in lineup.everyone if one.ranks_features != lineup.ranks_features):
        raise InputError(
            f"Only one of {newcomers[0].id} and {one.id} ranks features. Rankers are compared "
            "with rankers."
        )
    # Until they have run, reducers are taken at their word.
    told = {one.id: one.estimator["args"].get("keep", USUAL_SHARE) for one in lineup.reducers}
    return lineup.at_sizes({name: pd.Series([share]) for name, share in told.items()})
