"""Work in short pieces, so that Ctrl-C stops it soon, on one thread or on several."""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

_STEPS_A_TASK = 2**23


def slices(count: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def tasks(queries: int, steps: int, n_jobs: int | None) -> list[slice]:
    """Parts that each take well under a second, at so many steps a query."""
    share = -(-queries // effective_n_jobs(n_jobs))
    return slices(queries, min(share, max(16, _STEPS_A_TASK // max(1, steps))))


def is_everything(places: np.ndarray, count: int) -> bool:
    return len(places) == count and np.array_equal(places, np.arange(count))


def run(work: Callable[[slice], None], parts: list[slice], n_jobs: int | None) -> None:
    threads = min(effective_n_jobs(n_jobs), len(parts))
    if threads > 1:
        Parallel(threads, require="sharedmem")(delayed(work)(part) for part in parts)
    else:
        for part in parts:
            work(part)
