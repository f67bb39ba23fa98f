"""Expanding an experiment, which is a product of axes, into entries: points with their names.

docs/studies.md describes the data that an experiment is.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any

from mlreduce.catalogue import Method
from mlreduce.errors import InputError, unknown
from mlreduce.experiment.config import Config
from mlreduce.experiment.datasets import Source, dataset_names
from mlreduce.experiment.point import Point, Protocol
from mlreduce.results.tables import CONTROL_PREFIX

Experiment = dict[str, Any]

LARGE_ROWS = 4000
_PROTOCOL = [each.name for each in fields(Protocol)]
# An axis of any other name is an argument of the method.
_OPTIONS = ("method", "keep", "classifier", "evaluations", *_PROTOCOL)


@dataclass(frozen=True, eq=False)
class Entry:
    """A point's first folds, under the names that one table gives it."""

    table: str
    target: str
    names: dict[str, Any]
    method: Method
    point: Point
    folds: int


def among(names: list[str], config: Config) -> list[str]:
    """These datasets, with the words `all` and `small` spelled out."""
    known = dataset_names(config)
    for name in sorted({*names} - {*known, "all", "small"}):
        raise unknown("dataset", name, [*known, "all", "small"])
    return known if "all" in names else [*names, *config["small_datasets"] * ("small" in names)]


def _levels(name: str, axis: Any) -> list[Experiment]:
    """Each value of an axis, as the options that it sets."""
    given = axis if isinstance(axis, Mapping) else {}
    if name in _OPTIONS:
        return [{"names": {name: value}, name: value, **(given.get(value) or {})} for value in axis]
    if isinstance(axis, Mapping):
        return [{"names": {name: value}, **(options or {})} for value, options in axis.items()]
    return [{"names": {name: value}, "settings": {name: value}} for value in axis]


def _joined(parts: tuple[Experiment, ...]) -> Experiment:
    """Later options replace earlier ones, but names and settings add up."""
    options: Experiment = {key: value for part in parts for key, value in part.items()}
    options["names"], options["settings"] = {}, {}
    for part in parts:
        options["names"] |= part.get("names", {})
        options["settings"] |= part.get("settings", {})
        options["settings"] |= part.get("settings_of", {}).get(options.get("method"), {})
    return options


def _method(options: Experiment, methods: Mapping[str, Method]) -> tuple[Method, Method | None]:
    """The method that these options describe, and any whose size it takes."""
    for key in ("method", "classifier"):
        if key in options and options[key] not in methods:
            raise unknown(key, options[key], methods)
    budget = options.get("evaluations")
    method, keep = methods[options["method"]].at_budget(budget), options.get("keep")
    if "classifier" in options:
        method = method.before(methods[options["classifier"]], keep)
    elif keep:
        method = method.before(method.classifier or methods["ml-knn"], keep)
    method = method.with_settings(options["settings"])
    if method.ranks_features:
        raise InputError(f"The ranker {method.id} needs `keep`. `ranking.percents` sets its sizes.")
    if options.get("in_bytes"):
        if method.kind != "ranker":
            raise InputError(f"`in_bytes` cuts a ranking of features, and {method.id} makes none.")
        method = replace(method, in_bytes=True)
    if options.get("random_like"):
        names: Any = {
            "id": CONTROL_PREFIX + method.id,
            "label": f"Random, as many as {method.label}",
        }
        control = replace(methods["random"], **names, reducer="random", look=("#999999", "x"))
        return replace(control, classifier=method.classifier, sized_like=method.id), method
    return method, methods[method.sized_like].at_budget(budget) if method.sized_like else None


def expand(
    experiment: Experiment, config: Config, methods: Mapping[str, Method], sources: list[Source]
) -> Iterator[Entry]:
    axes = [_levels(name, axis) for name, axis in experiment.get("axes", {}).items()]
    for levels in product(*axes):
        options = _joined((experiment, *levels))
        if "method" not in options:
            raise InputError(f"The experiment {experiment['table']} names no `method`.")
        method, like = _method(options, methods)
        given: Config = config | {"split": "cv"} | options
        protocol = Protocol(**{name: given[name] for name in _PROTOCOL})
        folds = min(protocol.fold_count, options.get("first_folds", protocol.fold_count))
        datasets = among(options.get("datasets", ["all"]), config)
        also_large = among(options.get("also_large", []), config)
        for source in (source for source in sources if source.name in datasets):
            is_large = source.rows >= LARGE_ROWS or source.name in also_large
            count = min(folds, options.get("large_folds") or folds) if is_large else folds
            point = Point.of(source, protocol, method, like)
            yield Entry(options["table"], options["target"], options["names"], method, point, count)
