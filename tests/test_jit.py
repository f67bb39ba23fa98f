import errno
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numba
import pytest
from filelock import FileLock
from numba.core.caching import IndexDataCacheFile

from mlreduce.classifiers.trees.pruning import estimated_errors
from mlreduce.experiment.clock import compile_seconds
from mlreduce.kernels import cache
from mlreduce.kernels.compiling import hot_kernel

# Each process compiles another signature of one kernel, which is what can mix up numba's index.
SCRIPT = """
import sys, numpy as np
from mlreduce.classifiers.trees.pruning import estimated_errors as kernel
errors = kernel(getattr(np, sys.argv[1])(16), 1, 0.25, 0.67449)
print(round(errors, 4), len(kernel.stats.cache_hits))
"""


def answers(folder, kinds):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder)}
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", SCRIPT, kind], env=environment, stdout=subprocess.PIPE, text=True
        )
        for kind in kinds
    ]
    return {job.communicate()[0].strip() for job in jobs}


def test_jobs_that_start_at_once_fill_one_cache(tmp_path):
    kinds = ("int32", "int64", "float64")
    assert answers(tmp_path, kinds) == {"2.4757 0"}
    assert answers(tmp_path, kinds) == {"2.4757 1"}


@pytest.fixture
def was_cached(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, and tells whether it came from the cache."""
    monkeypatch.setattr(cache, "_module_folder", lambda module: tmp_path / "cache")

    def run():
        kernel = hot_kernel(estimated_errors.py_func)
        assert kernel(16, 1, 0.25, 0.67449) == pytest.approx(2.4757, abs=1e-4)
        return bool(kernel.stats.cache_hits)

    return run


def test_kernels_run_without_a_writable_cache(tmp_path, was_cached):
    (tmp_path / "cache").touch()
    assert [was_cached(), was_cached()] == [False, False]


def test_without_flock_a_dead_jobs_marker_stops_no_kernel(tmp_path, was_cached, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    was_cached()
    (marker,) = tmp_path.rglob("lock")
    marker.write_text("4242\nanother-node\n")
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    assert not was_cached()


def test_a_stuck_lock_costs_only_the_cache(tmp_path, was_cached, monkeypatch):
    was_cached()
    monkeypatch.setattr(cache, "_PATIENCE_SECONDS", 0.01)
    with FileLock(next(tmp_path.rglob("lock"))):
        assert not was_cached()
    assert was_cached()


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc", "checksums"])
@pytest.mark.parametrize("damage", [lambda content: b"", flip_a_bit], ids=["empty", "one bit"])
def test_a_damaged_cache_is_replaced(tmp_path, was_cached, pattern, damage):
    was_cached()
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [was_cached(), was_cached()] == [False, True]


@pytest.mark.parametrize(
    "step",
    [
        (os, "makedirs"),
        (IndexDataCacheFile, "_save_index"),
        (IndexDataCacheFile, "_save_data"),
        (Path, "write_bytes"),
    ],
    ids=lambda step: step[1],
)
def test_a_full_disk_costs_only_the_cache(was_cached, step):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*step, full)
        assert [was_cached(), was_cached()] == [False, False]
    assert [was_cached(), was_cached()] == [False, True]


def test_compiling_is_counted_once_and_for_its_own_thread():
    callee = numba.njit(lambda x: x + 1)
    caller = numba.njit(lambda x: callee(x))
    readings = []

    def work():
        start = time.perf_counter()
        for _ in range(2):
            caller(1)
            readings.append(compile_seconds())
        readings.append(time.perf_counter() - start)

    before, thread = compile_seconds(), threading.Thread(target=work)
    thread.start()
    thread.join()
    compiled, called_again, elapsed = readings
    assert 0 < compiled == called_again <= elapsed
    assert compile_seconds() == before
