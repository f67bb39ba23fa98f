"""Estimators as plain data: {"class": import path, "args": {...}}, nested where need be."""

import copy
import inspect
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError, unknown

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


def replaced(estimator: Spec, old: Spec, new: Spec | None) -> Spec:
    """A copy with `new`, if given, wherever `old` is nested."""
    if estimator == old:
        return new or old
    args = estimator["args"].items()
    return estimator | {"args": {k: replaced(v, old, new) if _is_spec(v) else v for k, v in args}}


def import_paths(value: Any) -> Iterator[str]:
    """Of every class, function and module that is named, at any depth."""
    if isinstance(value, Mapping):
        keys = ("class", "function", "module")
        yield from (value[key] for key in keys if isinstance(value.get(key), str))
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from import_paths(item)


def as_text(value: Any) -> str:
    """As it would be written in Python, our own classes without their package."""
    if not _is_spec(value):
        return repr(value)
    args = (f"{name}={as_text(item)}" for name, item in sorted(value.get("args", {}).items()))
    return f"{value['class'].removeprefix('mlreduce.')}({', '.join(args)})"


def look_in_working_folder() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def _imported(path: str) -> Any:
    look_in_working_folder()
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
    if isinstance(value, Mapping) and not _is_spec(value):
        # JSON has made text of whole-number keys, such as those of class_weight.
        return {int(key) if str(key).isdigit() else key: item for key, item in value.items()}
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
