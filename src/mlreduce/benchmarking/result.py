"""What a benchmark returns: the scores that are compared, and a way to their report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from mlreduce.benchmarking.lineup import USUAL_SHARE, Lineup, nearest
from mlreduce.report.study import Study
from mlreduce.results.frames import typed, with_whole_counts


def kept_shares(study: Study, lineup: Lineup) -> dict[str, pd.Series]:
    """The share of the rows that each new reducer in fact kept, by dataset."""
    kept = 1 - study.scores.groupby(["method", "dataset"])["row_reduction"].mean()
    return {one.id: kept[one.id] for one in lineup.reducers}


class Benchmark:
    """The scores of some newcomers and of their rivals, on the same folds.

    Attributes
    ----------
    scores : DataFrame with a row for each dataset, method and fold, as `mlreduce.reference()`.
        For rankers it has one for each percentage too, as `reference("ranking_scores")`
    grid : the reducers at every size, as `reference("grid")`
    contest : the same scores as a `Study`, with rankers at one percentage
    """

    def __init__(self, study: Study, lineup: Lineup) -> None:
        self.lineup = lineup
        self.contest = self._of_rankers(study) if lineup.ranks_features else self._of_others(study)
        scores = study.ranking_scores if lineup.ranks_features else self.contest.scores
        self.scores, self.grid = with_whole_counts(scores), with_whole_counts(study.grid)

    def __repr__(self) -> str:
        methods = ", ".join(self.contest.methods())
        return f"Benchmark({methods} on {', '.join(self.contest.facts['datasets'])})"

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

        return write_article(self.contest, self.lineup, Path(out).expanduser(), metric, rope)

    def _of_rankers(self, study: Study) -> Study:
        rows = study.ranking_scores
        own = rows["percent"][rows["method"] == self.lineup.newcomers[0].id]
        percent = nearest(list(own.unique()), 100 * (self.lineup.keep or USUAL_SHARE))
        has_one_size = rows.groupby("method")["percent"].transform("nunique") == 1
        scores = typed(rows[has_one_size | (rows["percent"] == percent)], "scores")
        remark = f"Rankers keep {percent:g}% of the features. {self._followed(study, 'ranker')}"
        return self._with(replace(study, scores=scores), study.facts["rankers"], remark)

    def _of_others(self, study: Study) -> Study:
        lineup, entries = self.lineup, dict(study.facts["methods"])
        for name in (one.id for one in lineup.resized if one.size):
            label = f"{entries[name]['label']}, {100 * lineup.size:g}%"
            entries[name] = entries[name] | {"label": label}
        reduces = any(entry["classifier"] for entry in entries.values())
        remarks = [self._followed(study, "reducer")] if reduces else []
        for name, shares in kept_shares(study, lineup).items():
            remarks.append(f"{study.label(name)} keeps {shares.mean():.0%} of the rows.")
        if lineup.controlled:
            remarks.append("Only the random control is matched to it row for row.")
        return self._with(study, entries, " ".join(remarks))

    def _followed(self, study: Study, kind: str) -> str:
        return f"Every {kind} is followed by {study.label(self.lineup.classifier)}."

    def _with(self, study: Study, entries: dict[str, dict], remark: str) -> Study:
        names = [one.id for one in (*self.lineup.newcomers, *self.lineup.rivals)]
        methods = dict.fromkeys(names) | entries
        methods = {name: methods[name] for name in methods if name in {*study.scores["method"]}}
        facts = {"methods": methods, "datasets": list(study.datasets["dataset"]), "remark": remark}
        return replace(study, facts=study.facts | facts)
