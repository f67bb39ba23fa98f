"""Digests of source code, so that neither results nor compiled code outlive what made them."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from mlreduce.paths import PACKAGE

# Only unindented imports count: a module that imports lazily is not tied to what it may load.
_IMPORT = re.compile(r"^from (mlreduce[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# No result depends on these.
_PLUMBING = {f"mlreduce.{name}" for name in ("errors", "fingerprint", "jit", "paths")}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def source_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _imports(module: str) -> list[str]:
    names = []
    for origin, members in _IMPORT.findall(source_file(module).read_text(encoding="utf-8")):
        names += [origin, *(f"{origin}.{member}" for member in re.findall(r"\w+", members))]
    return [name for name in names if source_file(name).is_file()]


def with_imports(modules: Iterable[str]) -> list[str]:
    """These modules of the package, and all that they import from it."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found:
            found.add(module)
            waiting += _imports(module)
    return sorted(found)


@cache
def file_digest(path: Path) -> str:
    """A digest of a Python file that ignores comments, docstrings and layout."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        documentable = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documentable and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return digest(ast.unparse(tree))


def code_digest(modules: Iterable[str]) -> str:
    relevant = [module for module in with_imports(modules) if module not in _PLUMBING]
    return digest([file_digest(source_file(module)) for module in relevant])
