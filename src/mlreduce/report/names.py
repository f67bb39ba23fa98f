"""The measures of a study: how they are written, and which way is better."""

from collections.abc import Mapping, Sized
from typing import TypeVar

from mlreduce.metrics import METRICS

Scores = TypeVar("Scores")

FULL_BUDGET = 10_000
F1S = ("f1", "f1_macro", "f1_micro")
# F1 rewards a low threshold. The first of these needs none, and the second counts every error.
BESIDE_F1 = ("average_precision", "hamming_loss")
MEASURES = (*F1S, "reduction")
COMBINED = tuple(f"{metric}_combined" for metric in F1S)
CHARACTERISTICS = (
    *("instances", "inputs", "labels"),
    *("LCard", "LDen", "LDiv", "PLDiv", "MeanIR", "CVIR"),
)
_COSTS = {
    "seconds": "seconds a fold",
    "fit_seconds": "seconds to fit",
    "predict_seconds": "seconds to predict",
    "model_bytes": "model bytes",
}
_OTHERS = {
    "quality": "mean of the three F1s",
    "reduction": "reduction",
    "row_reduction": "row reduction",
    **{f"{f1}_combined": f"({METRICS[f1].title} + reduction)/2" for f1 in F1S},
}


def title(metric: str) -> str:
    return METRICS[metric].title if metric in METRICS else (_COSTS | _OTHERS)[metric]


def in_metric(metric: str) -> str:
    """The words that start a sentence about one metric."""
    return f"In {'the ' * (metric == 'quality')}{title(metric)}"


def heading(metric: str) -> str:
    """A metric's title, to start a sentence or head a column."""
    name = title(metric)
    return name[0].upper() + name[1:]


def is_loss(metric: str) -> bool:
    """Whether lower is better."""
    return not METRICS[metric].higher_is_better if metric in METRICS else metric in _COSTS


def oriented(scores: Scores, metric: str) -> Scores:
    """Scores of which higher is better."""
    return -scores if is_loss(metric) else scores  # type: ignore[operator]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headings(by_metric: Mapping[str, Sized]) -> dict[str, str]:
    """The notes count the first metric's datasets, so a metric on others says how many it has."""
    first = len(next(iter(by_metric.values())))
    return {
        metric: heading(metric)
        + ("" if len(scores) == first else f" ({counted(len(scores), 'dataset')})")
        for metric, scores in by_metric.items()
    }
