"""What names a result: declared versions and arguments, and the bytes of users' own modules."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mlreduce.files import checksum
from mlreduce.methods import DECLARED, Method
from mlreduce.methods.specs import import_paths, look_in_working_folder

# Raise it when the study itself changes answers: by its seeds, or how it prepares or pairs steps.
STEPS_VERSION = 1
# These are not watched, so that results outlive an upgrade. study.json records their versions.
LIBRARIES = {"mlreduce", "numba", "numpy", "pandas", "scipy", "sklearn", "skmultilearn"}
LIBRARIES |= sys.stdlib_module_names
# An installed package of more files is watched without the packages that it imports.
_MOST_FILES_PARSED = 60


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]


def derived_seed(*axes: Any) -> int:
    """A seed that depends on these values alone, so that a new dataset changes no other result."""
    return int(digest(axes), 16) % 2**31


def users_packages(estimator: Any) -> frozenset[str]:
    return frozenset(path.partition(".")[0] for path in import_paths(estimator)) - LIBRARIES


def _files_of(package: str) -> list[Path]:
    found = find_spec(package)
    if found and found.submodule_search_locations:
        tops = {Path(top).resolve() for top in found.submodule_search_locations}
        return [file for top in tops for end in ("py", "so") for file in top.rglob(f"*.{end}")]
    return [Path(str(found.origin))] if found and found.has_location else []


def _imports(file: Path) -> Iterator[str]:
    # A file that does not parse cannot be imported either.
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


@cache
def users_code(packages: frozenset[str]) -> list[str]:
    """Checksums of these packages' files and of all that they import, wherever those lie."""
    look_in_working_folder()
    files: dict[str, list[Path]] = {}
    waiting = set(packages)
    while waiting := waiting - files.keys() - LIBRARIES - {"__main__"}:
        package = waiting.pop()
        found = files[package] = _files_of(package)
        if len(found) <= _MOST_FILES_PARSED or "site-packages" not in found[0].parts:
            waiting.update(name for file in found for name in _imports(file))
    return sorted(f"{file.name} {checksum(file)}" for each in files.values() for file in each)


def raised_versions(method: Method) -> dict[str, int]:
    """The versions above 1 of the steps, the method, and the methods that it is built from."""
    parts = set(import_paths(method.estimator["args"]))
    is_own_class = method.role == "own" and not method.reducer
    names_ours = any(path.startswith("mlreduce.") for path in import_paths(method.estimator))
    # What a user builds from our classes, or in a module, may call anything of ours.
    uses_any = (is_own_class and names_ours) or users_packages(method.estimator)
    related = [each for each in DECLARED.values() if uses_any or each.estimator["class"] in parts]
    versions = {each.reducer or each.id: each.version for each in (*related, method)}
    return {name: number for name, number in (versions | {"": STEPS_VERSION}).items() if number > 1}


# By `id`, as a method is not hashable. Each entry holds on to its method, so no id comes back.
_IDENTITIES: dict[int, tuple[Method, list[Any]]] = {}


def step_identity(method: Method) -> list[Any]:
    """All that a method's first step depends on, without any classifier that follows it."""
    if id(method) not in _IDENTITIES:
        code = users_code(users_packages(method.estimator))
        found = [method.reducer or method.id, method.estimator, raised_versions(method), code]
        _IDENTITIES[id(method)] = method, found
    return _IDENTITIES[id(method)][1]


def forget_identities() -> None:
    """Look at users' modules again."""
    users_code.cache_clear()
    _IDENTITIES.clear()
