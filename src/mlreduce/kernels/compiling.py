"""The decorator for compiled kernels, and their cache on disk."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

from mlreduce.fingerprint import digest
from mlreduce.kernels.sources import source_file, with_imports

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts within kernels, where an unsigned index spares the test for a negative one. To the type
# checker their results stay ordinary numbers.
int64: Any = np.int64
uint32: Any = np.uint32
uint64: Any = np.uint64


class _LockedCache(FunctionCache):
    """numba updates an index and a data file in two steps, which parallel jobs could interleave."""

    def _lock(self) -> FileLock:
        return FileLock(Path(self.cache_path) / "lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._lock():
            return super().load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with self._lock():
            super().save_overload(signature, compiled)


@cache
def _cache_root() -> Path:
    root = Path(numba.config.CACHE_DIR or user_cache_path("mlreduce"))  # type: ignore[attr-defined]
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="mlreduce-"))
    return root if os.access(root, os.W_OK) else Path(tempfile.mkdtemp(prefix="mlreduce-"))


@cache
def _cache_folder(module: str) -> str:
    # numba does not notice that a kernel's callee changed in another file, so the folder does.
    sources = [source_file(name).read_text(encoding="utf-8") for name in with_imports([module])]
    return str(_cache_root() / digest(sources))


def _compiled(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    config: Any = numba.config
    usual = config.CACHE_DIR
    config.CACHE_DIR = _cache_folder(function.__module__)
    try:
        compiled._cache = _LockedCache(function)
    finally:
        config.CACHE_DIR = usual
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache outside the installed package."""
    return _compiled(function, _nrt=True)


def hot_kernel(function: Function) -> Function:
    """A kernel without numba's memory manager: it counts no references and cannot allocate."""
    return _compiled(function, _nrt=False)


def part_kernel(function: Function) -> Function:
    """A hot kernel that LLVM builds into its callers, because passing it many arrays is slow."""
    return _compiled(function, _nrt=False, forceinline=True)


def inline(function: Function) -> Function:
    """A small helper of kernels, compiled into each of its callers."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
