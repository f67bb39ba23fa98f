"""BR(PARIS) on one block of dense features: sorted lists against counts by value.

Exits with status 1 if the two select differently.
"""

import sys
from typing import Any
from unittest.mock import patch

import numpy as np
from searches import block, measure
from timing import print_ratios

from mlreduce.classifiers.trees.block import growing

DATASETS = ["emotions", "yeast", "PlantPseAAC", "GnegativePseAAC", "Water-quality"]
EVALUATIONS = 200


def search(X: Any, Y: np.ndarray, sorts: bool) -> tuple[float, np.ndarray, np.ndarray]:
    with patch.object(growing, "SORTED_SHARE", 0 if sorts else np.inf):
        return measure("br", X, Y, EVALUATIONS)


def main(names: list[str]) -> int:
    times, differing = {}, []
    for name in names:
        X, Y = block(name)
        (ours, *answer), (peer, *other) = search(X, Y, True), search(X, Y, False)
        times[name] = ours, peer
        if not all(map(np.array_equal, answer, other)):
            differing.append(name)
    print_ratios(f"BR(PARIS) at {EVALUATIONS} evaluations, sorted against counted", times)
    print(f"  ANSWERS DIFFER on {', '.join(differing)}" if differing else "  answers are equal")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or DATASETS))
