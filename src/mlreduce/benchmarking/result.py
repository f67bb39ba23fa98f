"""What a benchmark returns: the scores that are compared, and a way to their report."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from mlreduce.benchmarking.contest import Contest
from mlreduce.results.folder import Folder
from mlreduce.results.frames import with_whole_counts


class Benchmark:
    """The scores of some newcomers and of their rivals, on the same folds.

    Attributes
    ----------
    scores : DataFrame with a row for each dataset, method and fold, as `mlreduce.reference()`.
        For rankers it has one for each percentage too, as `reference("ranking_scores")`. If
        `classifier`, `seed` or `label_noise` had several values, it has that column too
    grid : the reducers at every size, as `reference("grid")`
    choices : what each fold chose, if a method was tuned
    reference : the digest of the scores that the rivals came from
    """

    def __init__(self, contests: list[Contest], reference: Path) -> None:
        self.contests, self.reference = contests, Folder(reference).digest
        conditions = pd.DataFrame([each.condition for each in contests])
        self.varied = [name for name in conditions if conditions[name].nunique() > 1]
        self.scores = self._joined(lambda each: each.scores)
        self.grid = self._joined(lambda each: each.study.grid)
        self.choices = self._joined(lambda each: each.choices)

    def _joined(self, table: Callable[[Contest], pd.DataFrame]) -> pd.DataFrame:
        parts = [
            table(each).assign(**{name: each.condition[name] for name in self.varied})
            for each in self.contests
        ]
        return with_whole_counts(pd.concat(parts, ignore_index=True))

    def __repr__(self) -> str:
        study = self.contests[0].study
        return f"Benchmark({', '.join(study.methods())} on {', '.join(study.facts['datasets'])})"

    def report(self, out: str | Path, metric: str | None = None, rope: float = 0.01) -> Path:
        """Write the page, with its tables, figures and bibliography, and return its path.

        Parameters
        ----------
        out : a folder
        metric : one of `mlreduce list metrics`. By default the mean of the three F1s; for
            rankers, micro-F1
        rope : in the Bayesian test, differences up to this size count as none
        """
        from mlreduce.benchmarking.article import write_article

        return write_article(self, Path(out).expanduser(), metric, rope)
