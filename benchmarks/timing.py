"""What the benchmarks share: the datasets, a stopwatch and the table of ratios."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd

import mlreduce as mr
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.fetch import fetch_files
from mlreduce.datasets.texts import read_texts

MIRROR = Path(os.environ.get("MLREDUCE_MIRROR", "../shared/data"))
TEXTS = Path(os.environ.get("MLREDUCE_TEXTS", MIRROR.parent / "texts"))


def dataset(name: str) -> mr.Dataset:
    return mr.fetch(name, TEXTS if catalogue()[name].texts else MIRROR, offline=True)


def texts(name: str) -> pd.DataFrame:
    """A set of raw texts, as the columns `text` and `tags`."""
    return read_texts(catalogue()[name], fetch_files(name, TEXTS, offline=True))


def is_test(name: str, rows: int) -> np.ndarray:
    """The published test part of a set of texts. XED has none, so it is every fifth text."""
    last = {"cooking": 3000, "goemotions": 5427}.get(name)
    return np.arange(rows) >= rows - last if last else np.arange(rows) % 5 == 0


def mean_f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(list(mr.metrics.f1_scores(truth, predicted).values())))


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
