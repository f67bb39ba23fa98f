"""The numbers that the ACC2 paper prints, and ours beside them."""

import pandas as pd

from mlreduce.papers.acc2 import contests, sets
from mlreduce.report import names, printed
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, Table, from_records

_RANKER_IDS = {label: ranker for ranker, label in sets.PRINTED_RANKERS.items()}


def datasets() -> tuple[str, ...]:
    return sets.DATASETS


def published_by_ranker(name: str) -> pd.DataFrame:
    """One of the ACC2 paper's tables, with our ids for its six rankers."""
    table = printed.published(name)
    return table.assign(method=table["method"].map(_RANKER_IDS)).dropna(subset="method")


def numbers() -> printed.Printed:
    cells = published_by_ranker("acc2_tables8-19_results")
    wide = cells.pivot(index=["dataset", "method", "percent"], columns="metric", values="value")
    scores = wide.reset_index().assign(protocol="holdout", fold=0)
    return printed.Printed({"ranking_scores": scores}, rankers=sets.PRINTED_RANKERS)


def agreement(study: Study) -> Table:
    printed.require_comparable(study)
    records, sides = [], {"ours": study, "printed": printed.printed_study()}
    for metric in sets.FIVE_METRICS:
        cells = {
            name: contests.by_percent(side, "holdout", metric).stack()
            for name, side in sides.items()
        }
        for dataset, both in pd.DataFrame(cells).dropna().groupby("dataset"):
            head = {"metric": names.heading(metric), "dataset": dataset, "cells": len(both)}
            records.append(head | printed.agreement(both))
    if not records:
        raise NotApplicable("The study has no hold-out scores on the ACC2 paper's datasets.")
    body = from_records(records, "metric", "dataset")
    caption = "Means over rankers and percentages, and the rank correlation over those cells."
    scope = contests.scope(study, "holdout", body.index.unique("dataset"))
    return Table(
        caption,
        body,
        scope,
        specs={"cells": COUNT, "difference": "+.4f", "rank correlation": "+.2f"},
    )
