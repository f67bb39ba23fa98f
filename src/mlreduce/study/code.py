"""Which code an estimator runs, found without importing it."""

import ast
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import mlreduce
from mlreduce.errors import InputError
from mlreduce.fingerprint import code_digest, digest, file_digest, source_file
from mlreduce.methods.specs import Spec, look_in_working_folder


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _items(item)


def _files_of(package: str) -> list[Path]:
    """All of a user's module or package; of an installed library, its top file alone."""
    found = find_spec(package)
    if found is None:
        raise InputError(f"Cannot import {package}: no such module.")
    files = [Path(found.origin)] if found.origin and found.origin.endswith(".py") else []
    for folder in map(Path, found.submodule_search_locations or []):
        files += [] if _is_installed(folder) else sorted(folder.rglob("*.py"))
    return files


def _is_installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(path.parts))


def _paths_named_in(file: Path) -> Iterator[str]:
    """Import paths of the user's own modules, and of ours, that a user's file mentions."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute) and node.attr in mlreduce.HOMES:
            names = [f"mlreduce.{node.attr}"]
        for name in names:
            top = name.partition(".")[0]
            if (
                top == "mlreduce"
                or Path(f"{top}.py").is_file()
                or Path(top, "__init__.py").is_file()
            ):
                yield name


def _our_modules(paths: set[str], items: list[tuple[str, Any]]) -> set[str]:
    """The modules of ours that these paths name, with those that they load only on demand."""
    modules = set()
    for path in (path for path in paths if path.startswith("mlreduce.")):
        module, _, name = path.rpartition(".")
        modules |= {path, module, f"mlreduce.{mlreduce.HOMES.get(name)}"}
    if ("metric", "auto") in items:
        modules.add("mlreduce.classifiers.metric_choice")
    if ("search", "per-label") in items:
        modules.add("mlreduce.selection.evolution.per_label")
    searches = any(key == "max_evaluations" for key, _ in items)
    if searches and "mlreduce.classifiers.binary_relevance" in modules:
        modules.add("mlreduce.selection.evolution.tree_fitness")
    return {module for module in modules - {"mlreduce"} if source_file(module).is_file()}


def code_of(estimator: Spec) -> str:
    """A digest of our modules and the user's files that the estimator runs."""
    look_in_working_folder()
    items = list(_items(estimator))
    paths = {path for key, path in items if key in ("class", "function")}
    files: dict[str, list[Path]] = {}
    while packages := {path.partition(".")[0] for path in paths} - {"mlreduce", *files}:
        for package in packages:
            files[package] = _files_of(package)
            for file in (file for file in files[package] if not _is_installed(file)):
                paths.update(_paths_named_in(file))
    foreign = [file_digest(file) for package in sorted(files) for file in files[package]]
    return digest([code_digest(_our_modules(paths, items)), foreign])


def job_code(estimator: Spec, classifier: Spec | None) -> str:
    """A digest of all the code on which a job's predictions depend."""
    fitting = file_digest(source_file("mlreduce.study.fitting"))
    return digest([fitting, code_of(estimator), classifier and code_of(classifier)])
