"""The feature rankers against Weka's evaluators run once a label, and on large data."""

import resource
import sys
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from timing import dataset, print_ratios, seconds

import mlreduce as mr

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from weka_oracle import run_weka


def our_seconds(data: mr.Dataset, measure: str, transformation: str = "br") -> float:
    ranker = mr.FeatureRanker(measure, transformation)
    ranker.fit(data.X[:50], data.Y[:50])  # Loads the compiled kernels.
    return seconds(partial(ranker.fit, data.X, data.Y))


def weka_seconds(data: mr.Dataset, measure: str, sample: int, runs: int) -> float:
    """Scaled up from evenly spaced labels. Weka is no slower with sparse instances here."""
    labels = data.Y.shape[1]
    chosen = np.unique(np.linspace(0, labels - 1, sample).astype(int))
    times, _ = run_weka(measure, data.X, data.Y[:, chosen], storage="sparse", runs=runs)
    return float(times.mean() * labels)


def main() -> None:
    small = {name: dataset(name) for name in ("medical", "enron")}
    for title, measure, sample, runs in (
        ("IG-BR against Weka (all labels)", "ig", 100, 3),
        ("RF-BR against Weka (3 labels, scaled to all)", "relieff", 3, 2),
    ):
        times = {
            name: (our_seconds(data, measure), weka_seconds(data, measure, sample, runs))
            for name, data in small.items()
        }
        print_ratios(title, times)

    for name, measures in (("bibtex", ("acc2", "ig", "relieff")), ("rcv1subset1", ("acc2", "ig"))):
        data = dataset(name)
        print(f"\n{name}")
        for measure in measures:
            br, lp = (our_seconds(data, measure, kind) for kind in ("br", "lp"))
            print(f"  {measure:<8} BR {br:7.3f} s   LP {lp:7.3f} s")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"  peak memory of the process so far {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
