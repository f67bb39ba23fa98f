"""The clock that times methods. It leaves out what is not the method's own work."""

import threading
import time
from pathlib import Path
from typing import Any

from numba.core import event

# Linux keeps the nanoseconds that a thread was ready to run, but had no core, in the second field.
_SCHEDULING = Path("/proc/thread-self/schedstat")


def _waited() -> float:
    return int(_SCHEDULING.read_text().split()[1]) / 1e9 if _SCHEDULING.exists() else 0


def _seconds() -> float:
    while True:
        waited, now = _waited(), time.perf_counter()
        # A wait between the two readings would count as work.
        if _waited() == waited:
            return now - waited


class _Stopwatch(threading.local):
    depth, started, total = 0, 0.0, 0.0


class _CompilerLockListener(event.Listener):
    """numba asks for its compiler lock before it looks in the cache, and again for each callee."""

    watch = _Stopwatch()

    def on_start(self, event: Any) -> None:
        if self.watch.depth == 0:
            self.watch.started = _seconds()
        self.watch.depth += 1

    def on_end(self, event: Any) -> None:
        if self.watch.depth == 1:
            self.watch.total += _seconds() - self.watch.started
        # The lock may have been taken before this module was imported.
        self.watch.depth = max(0, self.watch.depth - 1)


event.register("numba:compiler_lock", _CompilerLockListener())


def compile_seconds() -> float:
    """The time this thread has spent compiling or loading kernels, or waiting to do so."""
    return _CompilerLockListener.watch.total


def clock() -> float:
    """Wall time, which stands still while this thread compiles or waits for a core."""
    return _seconds() - compile_seconds()
