"""What the benchmarks share: the datasets, a stopwatch and the table of ratios."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import mlreduce as mr

MIRROR = Path(os.environ.get("MLREDUCE_MIRROR", "../shared/data"))


def dataset(name: str) -> mr.Dataset:
    """A mirrored dataset that is stored as one file."""
    (path,) = (file for file in (MIRROR / name).iterdir() if file.suffix != ".xml")
    return mr.load(path)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of some runs. A run of over two seconds is not repeated."""
    best = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
        if best > 2:
            break
    return best


def print_ratios(title: str, times: dict[str, tuple[float, float]]) -> None:
    """Print (ours, peer's) seconds by dataset, with the geometric mean of the ratios."""
    print(f"\n{title}")
    for name, (ours, peer) in times.items():
        print(f"  {name:<18} ours {ours:10.6f} s   peer {peer:10.4f} s   {peer / ours:10.1f}×")
    mean = geometric_mean(peer / ours for ours, peer in times.values())
    print(f"  geometric mean {mean:.1f}×", flush=True)
