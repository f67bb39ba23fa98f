"""Compiled kernels on disk. A cache that is damaged, unwritable or unlockable costs only time.

numba has no public way to lock its cache, to check it, or to place it for one package alone. So
this module wraps `FunctionCache`, and the package's metadata caps numba's version.
"""

import hashlib
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.caching import FunctionCache, NullCache
from platformdirs import user_cache_path

from mlreduce.paths import PACKAGE

_CONFIG: Any = numba.config
# A lock is held only to read or write a few files, so one that is held longer is stuck.
_PATIENCE_SECONDS = 10
# Only unindented imports count: a module that imports lazily is not tied to what it may load.
_IMPORT = re.compile(r"^from (mlreduce[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def _source_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _imports(module: str) -> list[str]:
    names = []
    for origin, members in _IMPORT.findall(_source_file(module).read_text(encoding="utf-8")):
        names += [origin, *(f"{origin}.{member}" for member in re.findall(r"\w+", members))]
    return [name for name in names if _source_file(name).is_file()]


def _with_imports(module: str) -> list[str]:
    """This module of the package, and all that it imports from it."""
    found: set[str] = set()
    waiting = [module]
    while waiting:
        module = waiting.pop()
        if module not in found:
            found.add(module)
            waiting += _imports(module)
    return sorted(found)


@cache
def _module_folder(module: str) -> Path:
    # numba does not notice that a kernel's callee changed in another file, so the folder does.
    sources = b"\0".join(_source_file(name).read_bytes() for name in _with_imports(module))
    root = Path(_CONFIG.CACHE_DIR or user_cache_path("mlreduce")).absolute()
    return root / hashlib.sha256(sources).hexdigest()[:12]


def _lock(folder: Path) -> FileLock:
    """Raises an `OSError` if it cannot be had. A marker file is no stand-in: it outlives a kill."""
    return FileLock(folder / "lock", timeout=_PATIENCE_SECONDS, fallback_to_soft=False)


def _files(folder: Path) -> list[Path]:
    """numba's index and data files."""
    return sorted(folder.glob("*.nb[ic]"))


def _checksums(folder: Path) -> bytes:
    lines = (f"{zlib.crc32(file.read_bytes())} {file.name}\n" for file in _files(folder))
    return "".join(lines).encode()


def _drop_if_damaged(folder: Path) -> None:
    """Damaged machine code could crash the process, so it is never shown to numba."""
    recorded = folder / "checksums"
    if not recorded.is_file() or recorded.read_bytes() != _checksums(folder):
        for file in _files(folder):
            file.unlink()


class KernelCache(NullCache):
    """One kernel's cache, in a folder of its own that is first touched when the kernel is called.

    numba updates an index and a data file in two steps, which parallel jobs could interleave, so
    the folder has a lock. Its checksums are written last, and vouch for both steps.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._home = _module_folder(function.__module__) / function.__name__

    @cached_property
    def _stored(self) -> Any:
        """numba's cache, or None if it cannot be in our folder."""
        usual, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, str(self._home)
        try:
            stored = FunctionCache(self._function)
        except (OSError, RuntimeError):
            return None
        finally:
            _CONFIG.CACHE_DIR = usual
        # numba falls back on other folders, where a changed callee would go unnoticed.
        return stored if Path(stored.cache_path).is_relative_to(self._home) else None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._stored is None:
            return None
        folder = Path(self._stored.cache_path)
        with suppress(OSError), _lock(folder):
            _drop_if_damaged(folder)
            return self._stored.load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._stored is None:
            return
        folder = Path(self._stored.cache_path)
        with suppress(OSError), _lock(folder):
            _drop_if_damaged(folder)
            self._stored.save_overload(signature, compiled)
            (folder / "checksums").write_bytes(_checksums(folder))
