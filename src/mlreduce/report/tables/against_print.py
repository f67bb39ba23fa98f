"""Our scores beside the printed ones, on the datasets that both have."""

from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.report import contests, names, notes
from mlreduce.report.printed import beside_print, printed_study, require_comparable
from mlreduce.report.study import NotApplicable, Study, by_name
from mlreduce.report.table import COUNT, SIGNED, Table, best_in_rows, from_records
from mlreduce.report.tables.by_dataset import with_means

_SPECS = {"datasets": COUNT, "cells": COUNT, "difference": SIGNED, "rank correlation": "+.2f"}


def _agreement(both: pd.DataFrame) -> dict[str, float]:
    difference = both["ours"] - both["printed"]
    return {
        "ours": both["ours"].mean(),
        "printed": both["printed"].mean(),
        "difference": difference.mean(),
        "absolute difference": difference.abs().mean(),
        "rank correlation": stats.rank_correlation(both["ours"], both["printed"]),
    }


def _matrix(both: pd.DataFrame, column: str) -> pd.DataFrame:
    matrix = by_name(both[column].unstack())
    return matrix[[method for method in names.ELEVEN if method in matrix]]


def shared_measures(study: Study) -> dict[str, pd.DataFrame]:
    """`beside_print` of the three F1s and, if a method with a printed one ran, of reduction."""
    found = {metric: beside_print(study, metric) for metric in names.F1S}
    if set(found["f1"].index.unique("method")) & set(names.PARIS_AND_IS):
        found["reduction"] = beside_print(study, "reduction")
    return found


def summary(study: Study) -> Table:
    found, records = shared_measures(study), []
    for measure, both in found.items():
        for method in _matrix(both, "ours"):
            pairs = both.xs(method, level="method")
            head = {"measure": names.heading(measure), "method": study.label(method)}
            records.append(head | {"datasets": len(pairs)} | _agreement(pairs))
    caption = (
        "Means over the datasets that both have. The difference is ours minus printed; the rank "
        "correlation is Spearman's, over datasets."
    )
    ours = _matrix(found["f1"], "ours")
    scope = notes.scope(study, ours.index, ours.columns, names.ELEVEN)
    return Table(caption, from_records(records, "measure", "method"), scope, ".3f", _SPECS)


def differences(study: Study, measure: str) -> Table:
    both = beside_print(study, measure)
    matrix = _matrix(both, "difference")
    body, summary_rows = with_means(matrix.rename(columns=study.label))
    caption = f"{names.heading(measure)}: ours minus printed. The CSV file holds both numbers."
    scope = notes.scope(study, matrix.index, matrix.columns)
    tidy = both.rename(index=study.label, level="method")
    return Table(caption, body, scope, SIGNED, summary_rows=summary_rows, tidy=tidy)


def method_order(study: Study) -> Table:
    columns: dict[str, Any] = {}
    correlations = []
    for metric in names.F1S:
        both = beside_print(study, metric)
        sides = {side: _matrix(both, side).dropna() for side in ("ours", "printed")}
        shared = sides["ours"]
        if shared.empty or shared.shape[1] < 2:
            raise NotApplicable("Ranks need two methods with printed scores on one dataset.")
        ranks = {side: stats.mean_ranks(scores) for side, scores in sides.items()}
        columns |= {f"{names.heading(metric)} {side}": ranks[side] for side in ranks}
        if shared.shape[1] > 2:
            rho = stats.rank_correlation(*ranks.values())
            correlations.append(f"{rho:.2f} in {names.METRIC_NAMES[metric]}")
    body = pd.DataFrame(columns, index=shared.columns.map(study.label)).rename_axis("method")
    caption = "Mean ranks on the same datasets; the best is bold."
    if correlations:
        caption += f" The two orders have a rank correlation of {', '.join(correlations)}."
    scope = notes.scope(study, shared.index, shared.columns, names.ELEVEN)
    return Table(caption, body, scope, ".2f", best=best_in_rows(body.T, lowest=True).T)


def rankers(study: Study) -> Table:
    require_comparable(study)
    records, sides = [], {"ours": study, "printed": printed_study()}
    for metric in names.RANKING_METRICS:
        cells = {
            name: contests.by_percent(side, "holdout", metric).stack()
            for name, side in sides.items()
        }
        for dataset, both in pd.DataFrame(cells).dropna().groupby("dataset"):
            head = {"metric": names.heading(metric), "dataset": dataset, "cells": len(both)}
            records.append(head | _agreement(both))
    if not records:
        raise NotApplicable("The study has no hold-out scores on the ACC2 paper's datasets.")
    body = from_records(records, "metric", "dataset")
    caption = "Means over rankers and percentages, and the rank correlation over those cells."
    scope = notes.coverage(study, body.index.unique("dataset"), names.ACC2_DATASETS)
    return Table(caption, body, scope, specs=_SPECS | {"difference": "+.4f"})
