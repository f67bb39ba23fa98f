"""Estimators as plain data: {"class": import path, "args": {...}}, nested where need be."""

import copy
import inspect
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import mlreduce
from mlreduce.errors import InputError, unknown
from mlreduce.fingerprint import code_digest, digest, file_digest

Spec = dict[str, Any]


def spec(path: str, **args: Any) -> Spec:
    """A path without a dot names one of our estimators."""
    return {"class": path if "." in path else f"mlreduce.{path}", "args": args}


def _is_spec(value: Any) -> bool:
    return isinstance(value, Mapping) and "class" in value


def with_settings(estimator: Spec, settings: Mapping[str, Any]) -> Spec:
    """A copy with other arguments. As in scikit-learn, `a__b` is argument b of argument a."""
    estimator = copy.deepcopy(estimator)
    for path, value in settings.items():
        *outer, name = path.split("__")
        args = estimator["args"]
        for step in outer:
            if not _is_spec(args.get(step)):
                raise unknown("nested estimator", step, (a for a in args if _is_spec(args[a])))
            args = args[step].setdefault("args", {})
        args[name] = value
    return estimator


def _look_in_working_folder() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def _imported(path: str) -> Any:
    _look_in_working_folder()
    module_name, _, name = path.rpartition(".")
    try:
        module = import_module(module_name)
    except (ImportError, SyntaxError) as error:
        raise InputError(f"Cannot import {path}: {error}.") from error
    if not hasattr(module, name):
        raise unknown(f"name in {module_name}", name, dir(module))
    return getattr(module, name)


def build(value: Any, seed: int = 0) -> Any:
    """Make the estimator. Every `random_state` that is not given becomes `seed`.

    Among the arguments, {"function": import path} stands for that function.
    """
    if isinstance(value, list):
        return [build(item, seed) for item in value]
    if isinstance(value, Mapping) and set(value) == {"function"}:
        return _imported(value["function"])
    if not _is_spec(value):
        return value
    kind = _imported(value["class"])
    args = {name: build(item, seed) for name, item in value.get("args", {}).items()}
    parameters = inspect.signature(kind).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    for name in args:
        if name not in parameters and not takes_any:
            raise unknown(f"argument of {kind.__name__}", name, parameters)
    if "random_state" in parameters and args.get("random_state") is None:
        args["random_state"] = seed
    try:
        return kind(**args)
    except TypeError as error:
        raise InputError(f"Cannot make {value['class']}: {error}.") from error


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _items(item)


def _foreign_digest(package: str) -> str:
    """All of a user's module or package; of an installed library, its top file alone."""
    _look_in_working_folder()
    found = find_spec(package)
    if found is None:
        raise InputError(f"Cannot import {package}: no such module.")
    files = [Path(found.origin)] if found.origin and found.origin.endswith(".py") else []
    for folder in map(Path, found.submodule_search_locations or []):
        if not {"site-packages", "dist-packages"} & set(folder.parts):
            files += sorted(folder.rglob("*.py"))
    return digest([file_digest(file) for file in files])


def own_modules(estimator: Spec) -> set[str]:
    """The modules of ours that the estimator runs, with those that load only on demand."""
    items = list(_items(estimator))
    modules = set()
    for key, path in items:
        if key == "class" and path.startswith("mlreduce."):
            module, _, name = path.rpartition(".")
            modules.add(f"mlreduce.{mlreduce.HOMES[name]}" if module == "mlreduce" else module)
    if ("metric", "auto") in items:
        modules.add("mlreduce.classifiers.metric_choice")
    if ("search", "per-label") in items:
        modules.add("mlreduce.selection.per_label")
    searches = any(key == "max_evaluations" for key, _ in items)
    if searches and "mlreduce.classifiers.binary_relevance" in modules:
        modules.add("mlreduce.selection.tree_fitness")
    return modules


def code_of(estimator: Spec) -> str:
    """A digest of the code that the estimator runs."""
    paths = {path for key, path in _items(estimator) if key in ("class", "function")}
    foreign = sorted({path.split(".")[0] for path in paths} - {"mlreduce"})
    return digest([code_digest(own_modules(estimator)), *map(_foreign_digest, foreign)])
