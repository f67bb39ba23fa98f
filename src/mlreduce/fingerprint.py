"""Digests of source code, so that neither results nor compiled code outlive what made them."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from mlreduce.kernels.sources import source_file, with_imports

# No result depends on these.
_PLUMBING = {f"mlreduce.{name}" for name in ("errors", "fingerprint", "kernels.compiling", "paths")}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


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
