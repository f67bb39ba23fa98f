"""Small seeded datasets for the demo. They are made up, and say nothing about real data."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from mlreduce.errors import unknown

if TYPE_CHECKING:
    from mlreduce.datasets.dataset import Dataset


@dataclass(frozen=True)
class Shape:
    kind: Literal["dense", "binary", "counts"]
    instances: int
    inputs: int
    labels: int
    commonest: float  # share of the rows with the commonest label
    rarest: float
    seed: int


# Results on these datasets are named by it. Raise it when `generate` or a shape changes.
GENERATOR_VERSION = 1
GENERATED = {
    "generated-dense": Shape("dense", 150, 12, 4, 0.45, 0.30, seed=1),
    "generated-dense-skewed": Shape("dense", 240, 30, 8, 0.50, 0.04, seed=2),
    "generated-binary": Shape("binary", 120, 80, 5, 0.35, 0.15, seed=3),
    "generated-binary-skewed": Shape("binary", 300, 200, 12, 0.40, 0.02, seed=4),
    "generated-counts": Shape("counts", 180, 120, 6, 0.30, 0.12, seed=5),
    "generated-counts-skewed": Shape("counts", 260, 400, 10, 0.35, 0.03, seed=6),
}


def generate(name: str) -> "Dataset":
    """Draw correlated labels, then features that depend on them."""
    # The Snakefile reads GENERATED, and should not wait for these.
    import numpy as np

    from mlreduce.datasets.dataset import Dataset, compact

    if name not in GENERATED:
        raise unknown("generated dataset", name, GENERATED)
    shape = GENERATED[name]
    rows, inputs, labels = shape.instances, shape.inputs, shape.labels
    rng = np.random.default_rng(shape.seed)

    shared_causes = rng.normal(size=(rows, 2)) @ rng.normal(scale=0.5, size=(2, labels))
    ranks = (shared_causes + rng.normal(size=(rows, labels))).argsort(axis=0).argsort(axis=0)
    Y = (ranks < rows * np.geomspace(shape.commonest, shape.rarest, labels)).astype(np.int32)

    # Each feature follows one label, except the last quarter, which is noise.
    feature = np.arange(inputs)
    signal = Y[:, feature % labels] * (feature < 0.75 * inputs)
    if shape.kind == "dense":
        X = rng.normal(loc=1.5 * signal).round(4)
    elif shape.kind == "binary":
        X = (rng.random(signal.shape) < 0.05 + 0.35 * signal).astype(float)
    else:
        X = rng.poisson(0.06 + 0.5 * signal).astype(float)
    feature_names = [f"x{index + 1}" for index in range(inputs)]
    label_names = [f"y{index + 1}" for index in range(labels)]
    return Dataset(compact(X), Y, feature_names, label_names)
