"""The scores of a lineup under one classifier and protocol, as the studies that tables need."""

from dataclasses import replace
from typing import Any

import pandas as pd

from mlreduce.benchmarking.lineup import USUAL_SHARE, Lineup, nearest
from mlreduce.experiment.plan import Plan
from mlreduce.report.study import Study
from mlreduce.results.frames import typed
from mlreduce.results.records import Record


def kept_shares(study: Study, lineup: Lineup) -> dict[str, pd.Series]:
    """The share of the rows that each new reducer in fact kept, by dataset."""
    kept = 1 - study.scores.groupby(["method", "dataset"])["row_reduction"].mean()
    return {one.id: kept[one.id] for one in lineup.reducers}


def tuned_choices(plan: Plan) -> pd.DataFrame:
    """What each fold chose for each argument of a tuned method."""
    rows = []
    for entry in (one for one in plan.entries if one.method.tune and one.table != "grid"):
        for fold in range(entry.folds):
            record = Record.load(plan.store.path("predictions", entry.point, fold))
            place = (entry.method.id, entry.point.source.name, fold)
            rows += [(*place, *choice) for choice in record.facts["tuned"].items()]
    return pd.DataFrame(
        rows, columns=["method", "dataset", "fold", "argument", "value"], dtype=object
    )


class Contest:
    """`whole` has all methods, with rankers at one percentage. `study` leaves out the variants."""

    def __init__(self, study: Study, lineup: Lineup, choices: pd.DataFrame) -> None:
        self.lineup, self.choices = lineup, choices
        self.whole = self._of_rankers(study) if lineup.ranks_features else self._of_others(study)
        self.study = self.among([one for one in self.whole.methods() if not self._is_variant(one)])
        self.scores = study.ranking_scores if lineup.ranks_features else study.scores

    @property
    def condition(self) -> dict[str, Any]:
        protocol = {name: self.lineup.config[name] for name in ("seed", "label_noise")}
        return {"classifier": self.lineup.classifier, **protocol}

    def among(self, methods: list[str]) -> Study:
        whole = self.whole
        facts = whole.facts | {"methods": {one: whole.facts["methods"][one] for one in methods}}
        tables = {name: getattr(whole, name) for name in ("scores", "ranking_scores")}
        kept: Any = {name: rows[rows["method"].isin(methods)] for name, rows in tables.items()}
        return replace(whole, facts=facts, **kept)

    def _is_variant(self, method: str) -> bool:
        return any(each.method.id == method for each in self.lineup.variants)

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
        scored, new = {*study.scores["method"]}, {one.id for one in self.lineup.newcomers}
        methods: Any = dict.fromkeys(one.id for one in self.lineup.everyone) | entries
        methods = {name: methods[name] for name in methods if name in scored}
        for name in (name for name in methods.keys() - new if methods[name]["role"] == "own"):
            methods[name] = methods[name] | {"role": "control"}
        facts = {"methods": methods, "datasets": list(study.datasets["dataset"]), "remark": remark}
        return replace(study, facts=study.facts | facts)
