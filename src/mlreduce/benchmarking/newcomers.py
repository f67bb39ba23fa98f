"""The user's methods, from objects or from a file, as entries of a study's `own_methods`."""

import inspect
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from mlreduce.benchmarking.given import as_spec
from mlreduce.catalogue import DECLARED, Method
from mlreduce.catalogue.own import NEEDED, NEEDS, kind_of
from mlreduce.catalogue.specs import build
from mlreduce.errors import InputError
from mlreduce.experiment.config import Config
from mlreduce.reducers.classifying import ClassifyingReducer
from mlreduce.reducers.features.ranker import FeatureRanker

Methods = Mapping[str, Any] | Method | Iterable[Method]


def made(estimator: Any) -> Any:
    if not inspect.isclass(estimator):
        return build(estimator)
    try:
        return estimator()
    except TypeError as error:
        raise InputError(f"{error}. Give each argument a default, or pass an object.") from error


def entry_of(method: Method, keep: float | None, classifier: str) -> Config:
    estimator = made(method.estimator)
    # Ours can also predict, but without a classifier of the user's choice they are just reducers.
    is_bare = isinstance(estimator, ClassifyingReducer) and estimator.estimator is None
    kind = "ranker" if isinstance(estimator, FeatureRanker) else method.kind
    if kind == "classifier":
        kind = kind_of(estimator, is_bare and hasattr(estimator, "fit_resample"))
    entry: Config = as_spec(estimator) | {"label": method.label, "citation": method.citation}
    entry |= {"version": method.version} | ({"tune": dict(method.tune)} if method.tune else {})
    if kind == "ranker":
        entry["kind"] = kind
    elif kind in NEEDS.keys() - {"classifier"} and (
        is_bare or method.kind == kind or not hasattr(estimator, "predict")
    ):
        entry["kind"] = kind
        entry["classifier"] = classifier
        if "keep" in inspect.signature(type(estimator)).parameters:
            # With its size spelled out, it shares its reductions with that point of its curve.
            size = keep or getattr(estimator, "keep", None)
            entry["args"] |= {"keep": size} if isinstance(size, int | float) else {}
    return entry


def named(methods: Methods) -> list[Method]:
    if isinstance(methods, Mapping):
        declared = {
            name: one if isinstance(one, Method) else Method(name, name, one)
            for name, one in methods.items()
        }
    else:
        listed = list(methods) if isinstance(methods, list | tuple) else [methods]
        if not all(isinstance(one, Method) for one in listed):
            raise InputError('Give each method a name, as in benchmark({"mine": estimator}).')
        declared = {one.id: one for one in listed if isinstance(one, Method)}
    if not declared:
        raise InputError("There is no method to benchmark.")
    for name in declared:
        if not (isinstance(name, str) and name.strip()):
            raise InputError(f"A method's name must be some text, not {name!r}.")
        if name in DECLARED:
            raise InputError(f"{name!r} is the id of a built-in method. Give yours another name.")
    return [replace(one, id=name) for name, one in declared.items()]


def _imported(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    # The prefix keeps a file such as random.py from replacing a module in use.
    name = "benchmarked_" + re.sub(r"\W", "_", path.stem)
    loader = SourceFileLoader(name, str(path.resolve()))
    found = spec_from_loader(name, loader)
    assert found
    module = sys.modules[name] = module_from_spec(found)
    sys.path.append(str(path.resolve().parent))
    try:
        code = loader.source_to_code(path.read_bytes(), loader.path)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path}: not Python source: {error}.") from error
    exec(code, vars(module))
    return module


def declared_in(path: Path) -> list[Method]:
    """The file's `Method` objects; without any, its one estimator class."""
    module = _imported(path)
    public = [value for name, value in vars(module).items() if not name.startswith("_")]
    if declared := [value for value in public if isinstance(value, Method)]:
        return declared
    own = [one for one in public if inspect.isclass(one) and one.__module__ == module.__name__]
    found = [one for one in own if any(hasattr(one, needed) for needed in NEEDS.values())]
    # A base class of another is no method of its own.
    found = [one for one in found if not any(one in other.__mro__[1:] for other in found)]
    if not found:
        raise InputError(f"{path} declares no method. It needs a class with {NEEDED}.")
    if len(found) > 1:
        first = found[0].__name__
        raise InputError(
            f"{path} has several estimators: {', '.join(one.__name__ for one in found)}. Say which "
            f'to run, with a line such as METHOD = mlreduce.Method("mine", "Mine", {first}).'
        )
    return [Method(found[0].__name__, found[0].__name__, found[0])]
