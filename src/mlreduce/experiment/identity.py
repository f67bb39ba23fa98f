"""What names a result: declared versions and arguments, and the bytes of users' own modules."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from mlreduce.catalogue import CONTROL_VERSIONS, VERSIONS, Method
from mlreduce.catalogue.specs import import_paths, look_in_working_folder
from mlreduce.files import checksum

# The class in the spec of an estimator that was handed over as an object.
GIVEN = "mlreduce.benchmarking.given.copy_of"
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


def _nodes(file: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):  # Then it cannot be imported either.
        return []


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


class Code(NamedTuple):
    """`texts` are the strings that it holds, outside installed packages."""

    checksums: list[str]
    texts: set[str]


@cache
def users_code(packages: frozenset[str]) -> Code:
    """These packages' files and all that they import, wherever those lie."""
    look_in_working_folder()
    files: dict[str, list[Path]] = {}
    waiting, texts = set(packages), set()
    while waiting := waiting - files.keys() - LIBRARIES - {"__main__"}:
        package = waiting.pop()
        found = files[package] = _files_of(package)
        is_installed = found and "site-packages" in found[0].parts
        if len(found) <= _MOST_FILES_PARSED or not is_installed:
            nodes = [node for file in found for node in _nodes(file)]
            waiting.update(_imports(nodes))
            constants = (node.value for node in nodes if isinstance(node, ast.Constant))
            texts |= {value for value in constants if isinstance(value, str) and not is_installed}
    listed = (f"{file.name} {checksum(file)}" for each in files.values() for file in each)
    return Code(sorted(listed), texts)


def is_users_code(method: Method) -> bool:
    return bool(users_packages(method.estimator)) or GIVEN in import_paths(method.estimator)


def mentioned(value: Any) -> Iterator[str]:
    """The strings in a spec, and in the code that it names."""
    if isinstance(value, Mapping):
        # An object's own strings are in its spec. Its script may also name the outputs.
        yield from () if GIVEN in value.values() else users_code(users_packages(value)).texts
        value = [item for key, item in value.items() if key not in ("class", "function", "watched")]
    yield from [value] if isinstance(value, str) else []
    for item in value if isinstance(value, list) else []:
        yield from mentioned(item)


def identity(method: Method) -> list[Any]:
    """All that is known beforehand of what one estimator's answers depend on, the data aside."""
    classes = {path.rpartition(".")[2] for path in import_paths(method.estimator)}
    versions = CONTROL_VERSIONS if method.sized_like else VERSIONS
    # A user's code may call any class of ours.
    raised = {name: versions[name] for name in versions if name in classes or is_users_code(method)}
    code = users_code(users_packages(method.estimator)).checksums
    return [method.estimator, method.version, raised, code, *filter(None, [method.tune])]
