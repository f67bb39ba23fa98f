"""The user's methods, from objects or from a file, as entries of a study's `own_methods`."""

import inspect
import re
import sys
from collections.abc import Iterable, Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from mlreduce.benchmarking.given import as_spec
from mlreduce.errors import InputError
from mlreduce.methods import DECLARED, Method
from mlreduce.methods.specs import build
from mlreduce.reducers.features.ranker import FeatureRanker
from mlreduce.reducers.prototypes.base import PrototypeGenerator
from mlreduce.reducers.rows.base import RowSelector
from mlreduce.study.config import Config

Methods = Mapping[str, Any] | Method | Iterable[Method]
_KIND_OF = {
    "predict": "classifier",
    "fit_resample": "row-selector",
    "transform": "feature-selector",
    "fit": "ranker",
}
_NEEDED = "`fit` and `predict`, `fit_resample`, or a `fit` that sets `scores_`"


def _kind(estimator: Any) -> str:
    if isinstance(estimator, FeatureRanker):
        return "ranker"
    # Ours can also predict, but without a classifier of the user's choice they are just reducers.
    if isinstance(estimator, RowSelector | PrototypeGenerator) and estimator.estimator is None:
        return "row-selector"
    for needed, kind in _KIND_OF.items():
        if hasattr(estimator, needed):
            return kind
    raise InputError(f"{estimator!r} is no method. One needs {_NEEDED}.")


def _made(estimator: Any) -> Any:
    if not inspect.isclass(estimator):
        return build(estimator)
    try:
        return estimator()
    except TypeError as error:
        raise InputError(f"{error}. Give each argument a default, or pass an object.") from error


def _entry(method: Method, keep: float | None, classifier: str) -> Config:
    estimator = _made(method.estimator)
    kind = _kind(estimator) if method.kind == "classifier" else method.kind
    entry: Config = as_spec(estimator) | {"label": method.label, "citation": method.citation}
    entry |= {"version": method.version} | ({} if kind == "classifier" else {"kind": kind})
    if kind in ("row-selector", "feature-selector"):
        entry["classifier"] = classifier
        if "keep" in inspect.signature(type(estimator)).parameters:
            # With its size spelled out, it shares its reductions with that point of its curve.
            size = keep or getattr(estimator, "keep", None)
            entry["args"] |= {"keep": size} if isinstance(size, int | float) else {}
    return entry


def entries(methods: Methods, keep: float | None, classifier: str) -> dict[str, Config]:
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
    return {name: _entry(one, keep, classifier) for name, one in declared.items()}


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
    found = [one for one in own if any(hasattr(one, needed) for needed in _KIND_OF)]
    # A base class of another is no method of its own.
    found = [one for one in found if not any(one in other.__mro__[1:] for other in found)]
    if not found:
        raise InputError(f"{path} declares no method. It needs a class with {_NEEDED}.")
    if len(found) > 1:
        first = found[0].__name__
        raise InputError(
            f"{path} has several estimators: {', '.join(one.__name__ for one in found)}. Say which "
            f'to run, with a line such as METHOD = mlreduce.Method("mine", "Mine", {first}).'
        )
    return [Method(found[0].__name__, found[0].__name__, found[0])]
