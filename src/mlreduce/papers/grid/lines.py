"""The part of the grid that its outputs use."""

import pandas as pd

from mlreduce.report import notes
from mlreduce.report.figures import size_curves
from mlreduce.report.findings import leading_datasets
from mlreduce.report.study import Study

RANDOM = "random"


def leading_rows(study: Study, size: str = "rows") -> tuple[pd.DataFrame, str]:
    """The grid on the held-out datasets where it is whole; and words that count them.

    By rows, it lacks the reducers that also cut features.
    """
    rows = size_curves.grid_rows(study, size)
    points = rows.drop_duplicates(["dataset", "method", "keep", "classifier"])["dataset"]
    counts = points.value_counts()
    if size == "rows":
        entries = study.facts.get("grid_methods", {}).items()
        by_bytes = [
            name for name, one in entries if one.get("in_bytes") or one.get("kind") == "ranker"
        ]
        rows = rows[~rows["method"].isin(by_bytes)]
    datasets, on = leading_datasets(study, counts.index[counts == counts.max()])
    return rows[rows["dataset"].isin(datasets)], on


def scope(study: Study, rows: pd.DataFrame) -> list[str]:
    entries, held = study.facts.get("grid_methods", {}), rows["method"].unique()
    lines = size_curves.scope(study, pd.MultiIndex.from_frame(rows[["dataset", "fold"]]).unique())
    budget = study.facts["config"].get("grid", {}).get("evaluations")
    named = {size_curves.label(study, one): entries[one] for one in held if one in entries}
    if budget and (searches := [label for label, entry in named.items() if entry.get("budget")]):
        lines.append(notes.Budgets.of(dict.fromkeys(searches, budget)))
    return lines + [one["note"] for one in named.values() if one.get("note")]
