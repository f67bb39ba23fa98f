"""A job: one method on one dataset. Each fold is saved as it ends, so that a killed job resumes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlreduce.fingerprint import digest


@dataclass(frozen=True)
class Job:
    stage: str  # "method", "ranking" or "curve"
    dataset: str
    method: str
    variant: str  # the protocol of a ranking, or the name of a curve
    data: str
    folds: str
    n_folds: int
    seed: int
    estimators: list[dict[str, Any]]  # one; for a curve, one for each value
    values: list[float] = field(default_factory=list)  # a curve's values, a ranking's percents
    classifier: dict[str, Any] | None = None  # what follows a ranking
    sized_like: str | None = None  # the scores of the job whose number of rows this one keeps
    code: str = ""  # its digest when the job was planned
    output: str = ""  # the scores; the folds' records lie beside them

    def record_path(self, estimator: int, fold: int) -> Path:
        point = f"point-{estimator}-" if self.stage == "curve" else ""
        return Path(self.output).with_name(f"{point}fold-{fold}.npz")

    def runs(self) -> list[tuple[int, int]]:
        return [(i, fold) for i in range(len(self.estimators)) for fold in range(self.n_folds)]


def derived_seed(*axes: Any) -> int:
    """A seed that depends on these values alone, so that a new dataset changes no other result."""
    return int(digest(axes), 16) % 2**31
