"""The five kinds of job of format versions 1 and 2, and the points that each held.

Version 2 named a job by a digest of all that it depended on. So a job that is rebuilt here from a
config is the stored one only if its key comes out the same.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlreduce.catalogue import DECLARED, Method
from mlreduce.catalogue.configured import configured
from mlreduce.errors import InputError
from mlreduce.experiment.datasets import Source, file_name
from mlreduce.experiment.identity import GIVEN, derived_seed, digest, identity, users_packages
from mlreduce.experiment.point import Point, Protocol

Config = Mapping[str, Any]
# An object that was handed over, and the classes whose defaults have changed since.
_UNKNOWN = (GIVEN, "mlreduce.LPCNN", "mlreduce.FeatureRanker")


def _identity(method: Method) -> list[Any]:
    name = method.reducer or method.id
    return [name, method.estimator, {name: method.version} if method.version > 1 else {}, []]


@dataclass(frozen=True, eq=False)
class OldJob:
    stage: str  # "method", "ranking", "curve", "grid" or "reading"
    variant: str  # the protocol, the name of a curve or reading, or the classifier in the grid
    source: Source
    protocol: Protocol
    methods: list[Method]  # for a curve or in the grid, one for each value
    values: list[Any]  # a curve's values, a ranking's percents, or the grid's sizes
    like: "OldJob | None" = None

    def _digest(self, *parts: Any, index: int = 0) -> str:
        now, like = self.protocol, self.like and f".{self.like.reduction_key(index)}"
        then = {"kind": now.split, "folds": now.folds, "stratified": now.stratified}
        then |= {"drop_unlabelled": now.drop_unlabelled}
        then |= {"seed": derived_seed(now.seed, self.source.name)}
        return digest([self.source.key, then, now.seed, float(now.label_noise), like, *parts])

    def reduction_key(self, index: int) -> str:
        return self._digest(_identity(self.methods[index]), index=index)

    @cached_property
    def key(self) -> str:
        def percent(method: Method) -> float | None:
            has_all = method.keep and (method.reducer or method.id) == "all-features"
            return (
                100 if has_all and method.keep == 1 else method.keep and round(100 * method.keep, 9)
            )

        points = [
            [_identity(one), percent(one), one.classifier and _identity(one.classifier)]
            for one in self.methods
        ]
        values = [float(value or 0) for value in self.values]
        return self._digest(self.stage, self.methods[0].id, self.variant, points, values)

    def _folder(self, top: str, method: str, variant: str, key: str) -> str:
        name = ".".join(map(file_name, (self.source.name, variant, key)))
        return f"{top}/{file_name(method)}/{name}"

    @property
    def folder(self) -> str:
        return self._folder(f"{self.stage}s", self.methods[0].id, self.variant, self.key)

    def reductions(self, index: int) -> str:
        name = self.methods[index].reducer or self.methods[index].id
        return self._folder("reductions", name, self.protocol.split, self.reduction_key(index))

    @cached_property
    def points(self) -> list[Point]:
        """One for each value. They are the same as today's only if `is_current`."""
        methods = self.methods
        if self.stage == "ranking":
            methods = [replace(methods[0], keep=percent / 100) for percent in self.values]
        likes = self.like.methods if self.like else [None] * len(methods)
        pairs = zip(methods, likes, strict=True)
        return [Point.of(self.source, self.protocol, *pair) for pair in pairs]


def is_current(*methods: Method | None) -> bool:
    """Every class was then at its first version."""
    return not any(identity(method)[2] for method in methods if method)


def methods_of(config: Config, estimators: Mapping[str, Any]) -> dict[str, Method]:
    """Without users' code: no record says which files it read, so its results may be stale."""
    own, settings = config["own_methods"], config["settings"]
    lost = {
        name
        for name, entry in own.items()
        if name in DECLARED
        or entry.get("class") in _UNKNOWN
        or users_packages([entry, settings.get(name)])
    }
    for _ in own:
        lost |= {
            name for name in own if lost & {own[name].get("reducer"), own[name].get("classifier")}
        }
    kept = {name: entry for name, entry in own.items() if name not in lost}
    known = {*DECLARED, *kept} - lost
    plain = {**config, "large_folds": {}, "settings": {n: settings[n] for n in known & {*settings}}}
    try:
        methods = configured(plain | {"own_methods": kept})
    except InputError:
        settings = {name: one for name, one in plain["settings"].items() if name in DECLARED}
        methods = configured(plain | {"own_methods": {}, "settings": settings})
    return {
        name: replace(method, estimator=estimators.get(name, method.estimator))
        for name, method in methods.items()
        if name not in lost and not users_packages(method.estimator)
    }


def _protocol(config: Config, split: str = "cv", **changes: Any) -> Protocol:
    is_holdout = split == "holdout"
    folds = config["ranking"]["holdout_repeats"] if is_holdout else config["folds"]
    stratified, noise = config["stratified"] and not is_holdout, config.get("label_noise", 0)
    protocol = Protocol(split, folds, config["seed"], stratified, config["drop_unlabelled"], noise)
    return replace(protocol, **changes)


def _jobs_of(method: Method, config: Config, methods: Mapping[str, Method]) -> Iterator[OldJob]:
    """On no dataset yet."""
    nowhere, cv = Source("", "", "", ""), _protocol(config)
    if method.ranks_features:
        percents = [100] if method.keep else config["ranking"]["percents"]
        for split in ("cv", "holdout"):
            ranked = [replace(method, classifier=methods["ml-knn"])]
            yield OldJob("ranking", split, nowhere, _protocol(config, split), ranked, percents)
        return
    like = method.sized_like and next(_jobs_of(methods[method.sized_like], config, methods))
    yield OldJob("method", "cv", nowhere, cv, [method], [], like or None)
    for name, curve in (config["curves"] or {}).items():
        with suppress(InputError):
            if method.id in curve["methods"]:
                base = method.with_settings(curve.get("settings", {}))
                swept = [base.with_settings({curve["parameter"]: one}) for one in curve["values"]]
                protocol = _protocol(config, curve["split"])
                yield OldJob("curve", name, nowhere, protocol, swept, curve["values"])
    readings = config.get("readings", {"changes": {}})
    for name, change in {"default": {}, **readings["changes"]}.items():
        with suppress(InputError):
            read = method.at_budget(readings.get("evaluations"))
            read = read.with_settings(change.get("settings", {}).get(method.id, {}))
            drops = {"drop_unlabelled": True} if change.get("drop_unlabelled") else {}
            yield OldJob("reading", name, nowhere, replace(cv, **drops), [read], [])  # type: ignore[arg-type]
    grid = config.get("grid", {"classifiers": []})
    for classifier in (methods[name] for name in grid["classifiers"] if name in methods):
        if classifier is method:
            alone = replace(method, id="none", reducer=method.id)
            yield OldJob("grid", method.id, nowhere, cv, [alone], [1])
        with suppress(InputError):
            sizes = grid["keep"] if method.size else [None]
            first = method.at_budget(grid["evaluations"])
            line = [replace(first.as_reducer(size), classifier=classifier) for size in sizes]
            yield (job := OldJob("grid", classifier.id, nowhere, cv, line, sizes))
            names: Any = {"id": f"random-like-{method.id}", "reducer": "random"}
            control = replace(
                methods["random"], **names, classifier=classifier, sized_like=method.id
            )
            yield replace(job, methods=[control] * len(line), like=job)


def candidates(config: Config, methods: Mapping[str, Method]) -> dict[tuple[str, ...], OldJob]:
    """Every job that this config may have run, by stage, method and variant."""
    jobs = (job for method in methods.values() for job in _jobs_of(method, config, methods))
    return {(job.stage, job.methods[0].id, job.variant): job for job in jobs}


def on(source: Source, job: OldJob) -> OldJob:
    return replace(job, source=source, like=job.like and on(source, job.like))
