"""The source files that a kernel is compiled from."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mlreduce.paths import PACKAGE

# Only unindented imports count: a module that imports lazily is not tied to what it may load.
_IMPORT = re.compile(r"^from (mlreduce[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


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
