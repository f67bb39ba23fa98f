"""Feature rankers' scores, and their contests: one for each dataset, metric and percentage."""

from collections.abc import Sequence

import pandas as pd

from mlreduce.report import names
from mlreduce.report.study import NotApplicable, Study, by_name, distinct_labels
from mlreduce.report.table import best_in_rows

PROTOCOLS = {"holdout": "70/30 hold-out", "cv": "cross-validation"}
ALL_FEATURES = "all-features"


def ranker_labels(study: Study) -> dict[str, str]:
    """The label of every ranker, the paper's six first."""
    unlisted = {ranker: ranker for ranker in sorted(study.ranking_scores["method"].unique())}
    labels = unlisted | names.PRINTED_RANKERS | distinct_labels(study.facts["rankers"])
    order = dict.fromkeys([*names.RANKERS, *study.facts["rankers"], *unlisted])
    return {ranker: labels[ranker] for ranker in order}


def ranking_rows(study: Study, protocol: str) -> pd.DataFrame:
    rows = study.ranking_scores[study.ranking_scores["protocol"] == protocol]
    if rows.empty:
        raise NotApplicable(f"There are no {PROTOCOLS[protocol]} scores of feature rankers.")
    return rows


def verdict_protocol(study: Study) -> str:
    """Cross-validation, except for the printed numbers, which come from a hold-out."""
    return "holdout" if study.printed else "cv"


def by_percent(study: Study, protocol: str, metric: str) -> pd.DataFrame:
    """Means over folds: (dataset, percent) × rankers."""
    rows = ranking_rows(study, protocol)
    means = rows.groupby(["dataset", "percent", "method"])[metric].mean().unstack()
    return means[[ranker for ranker in ranker_labels(study) if ranker in means]]


def by_dataset(study: Study, protocol: str, metric: str) -> pd.DataFrame:
    """Means over folds and percentages: datasets × rankers."""
    return by_name(by_percent(study, protocol, metric).groupby("dataset").mean())


def complete_for(means: pd.DataFrame, rankers: Sequence[str]) -> pd.DataFrame:
    complete = means.reindex(columns=list(rankers)).dropna()
    if complete.empty:
        wanted = ", ".join(names.PRINTED_RANKERS.get(ranker, ranker) for ranker in rankers)
        raise NotApplicable(f"No dataset has scores of all of {wanted}.")
    return complete


def oriented(means: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Scores of which higher is better."""
    return -means if metric in names.LOSSES else means


def rivals(study: Study, metric: str) -> pd.DataFrame:
    """Oriented scores of those of the paper's six that ran, on the datasets that all have."""
    means = by_dataset(study, verdict_protocol(study), metric)
    present = [ranker for ranker in names.RANKERS if ranker in means]
    if len(present) < 2:
        raise NotApplicable("A comparison needs two of the paper's rankers.")
    return oriented(complete_for(means, present), metric)


def winners(study: Study, protocol: str, transformation: str) -> pd.DataFrame:
    """Who of a triple is best or tied, to four decimals: (metric, dataset, percent) × rankers."""
    triple = names.TRIPLES[transformation]
    marks = {
        metric: best_in_rows(
            complete_for(by_percent(study, protocol, metric), triple), metric in names.LOSSES
        )
        for metric in names.RANKING_METRICS
    }
    return pd.concat(marks, names=["metric"])


def win_shares(study: Study, protocol: str, transformation: str) -> pd.DataFrame:
    """The per cent of percentages won, ties being shared: (metric, dataset) × rankers."""
    won = winners(study, protocol, transformation)
    return 100 * won.div(won.sum(axis=1), axis=0).groupby(["metric", "dataset"], sort=False).mean()


def shown_datasets(study: Study) -> list[str]:
    """The paper's three datasets or, if the study ranks none of them, its first three."""
    ranked = sorted(ranking_rows(study, "holdout")["dataset"].unique(), key=str.casefold)
    return list(names.ACC2_DATASETS) if set(ranked) & set(names.ACC2_DATASETS) else ranked[:3]


def shown_dataset(study: Study, place: str) -> str:
    """The dataset that takes the place of one of the paper's in its numbered tables."""
    dataset = dict(zip(names.ACC2_DATASETS, shown_datasets(study), strict=False)).get(place)
    if dataset not in set(ranking_rows(study, "holdout")["dataset"]):
        raise NotApplicable(f"There are no hold-out scores on {place}.")
    return str(dataset)
