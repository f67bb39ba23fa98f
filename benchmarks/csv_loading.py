"""The time that `load` takes for numeric CSV files, against pandas.read_csv.

Run: python benchmarks/csv_loading.py
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import seconds

import mlreduce as mr

MOST_TIMES_PANDAS = 4


def tables() -> Iterator[tuple[str, np.ndarray, int, dict[str, str]]]:
    """A title, the features, the number of labels, and how the file is written."""
    rng = np.random.default_rng(0)
    values = rng.random((43_907, 120))
    yield "six decimals", values.round(6), 101, {}
    yield "all digits", values[:20_000], 10, {}
    yield "decimal commas", values[:20_000].round(6), 10, {"sep": ";", "decimal": ","}
    yield "counts, mostly 0", rng.poisson(0.05, (10_000, 1_000)), 20, {}


def main() -> None:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for title, X, labels, marks in tables():
            Y = (np.random.default_rng(1).random((len(X), labels)) < 0.05).astype(int)
            frame = pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(Y).add_prefix("y"))
            frame.to_csv(path, index=False, **marks)
            mr.load(path, -labels)  # the first call also imports
            ours = seconds(partial(mr.load, path, -labels), repeats=5)
            pandas = seconds(partial(pd.read_csv, path, **marks), repeats=5)
            ratios.append(ours / pandas)
            print(
                f"{title:<18}{len(X):>7,} × {frame.shape[1]:<6,}{path.stat().st_size / 1e6:4.0f} MB"
                f"   load {ours:.2f} s   pandas {pandas:.2f} s   {ratios[-1]:.1f}×"
            )
    if max(ratios) > MOST_TIMES_PANDAS:
        raise SystemExit(f"load takes over {MOST_TIMES_PANDAS} times pandas' time.")


if __name__ == "__main__":
    main()
