"""How ML-kNN(PARIS) grows from 12,000 to 120,000 rows of IMDB-F, and with a second core."""

import resource
import time
from typing import Any

from timing import dataset

import mlreduce as mr


class TimedPARIS(mr.PARIS):  # type: ignore[name-defined]
    def _search_blocks(self, *arguments: Any) -> Any:
        start = time.perf_counter()
        selection = super()._search_blocks(*arguments)
        self.selection_seconds_ = time.perf_counter() - start
        return selection


def fold(data: mr.Dataset, rows: int, cores: int) -> float:
    paris, train = TimedPARIS(max_evaluations=5000, n_jobs=cores, random_state=0), rows * 9 // 10
    start = time.perf_counter()
    paris.fit(data.X[:train], data.Y[:train]).predict(data.X[train:rows])
    rest = time.perf_counter() - start - paris.selection_seconds_
    print(
        f"  {rows} rows, {cores} cores: selection {paris.selection_seconds_:.1f} s, "
        f"final neighbour search {rest:.1f} s",
        flush=True,
    )
    return paris.selection_seconds_


if __name__ == "__main__":
    imdb = dataset("IMDB-F")
    mr.PARIS(max_evaluations=100).fit(imdb.X[:500], imdb.Y[:500])  # compiles
    print("\nOne fold of ML-kNN(PARIS) on IMDB-F")
    small, large, parallel = fold(imdb, 12_000, 1), fold(imdb, 120_000, 1), fold(imdb, 120_000, 2)
    print(f"  ten times the rows: {large / small:.1f}× the selection time")
    print(f"  two cores select {large / parallel:.2f}× faster than one")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
