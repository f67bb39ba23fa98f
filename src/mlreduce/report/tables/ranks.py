"""Tests over datasets of all pairs of some methods."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from mlreduce import stats
from mlreduce.report import names, notes
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import (
    P_VALUE,
    Table,
    format_value,
    from_records,
)


def testable(scores: pd.DataFrame) -> pd.DataFrame:
    if len(scores) < 2:
        raise NotApplicable("A test over datasets needs two that every method has; there is one.")
    return scores


def omnibus(scores: pd.DataFrame) -> str:
    p = format_value(stats.friedman(scores).p, P_VALUE)
    return f"Iman–Davenport p {p.replace('<', '< ') if '<' in p else '= ' + p}"


def _pair_cells(test: stats.Wilcoxon) -> dict[str, str]:
    mark = "" if test.p > stats.LEVEL else " ▲" if test.r_plus > test.r_minus else " ▽"
    return {
        "won/lost": f"{test.wins}/{test.losses}",
        "p": format_value(test.p, P_VALUE) + mark,
        "R+/R−": f"{test.r_plus:g}/{test.r_minus:g}",
    }


def all_pairs(study: Study, metric: str, methods: Sequence[str]) -> Table:
    by_id = testable(study.complete(metric, methods))
    scores = names.oriented(by_id, metric).rename(columns=study.label)
    ranks = pd.Series(stats.mean_ranks(scores), index=scores.columns)
    cells: dict[tuple[str, str], dict[str, str]] = {}
    records = []
    for row, column in combinations(scores.columns, 2):
        test = stats.wilcoxon(scores[row], scores[column])
        for statistic, text in _pair_cells(test).items():
            cells.setdefault((row, statistic), dict.fromkeys(scores.columns, ""))[column] = text
        pair = {"row": row, "column": column, "row_rank": ranks[row], "column_rank": ranks[column]}
        records.append(pair | test._asdict())
    body = pd.DataFrame.from_dict({**cells, ("Mean rank", ""): ranks.to_dict()}, orient="index")
    best = pd.DataFrame(False, body.index, body.columns)
    best.iloc[-1] = ranks == ranks.min()
    caption = (
        f"Wilcoxon's test of the column against the row, in {names.title(metric)}: ▲ the "
        f"column is better at level {stats.LEVEL}, ▽ it is worse. {omnibus(scores)}."
    )
    return Table(
        caption,
        body.rename_axis(["method", "statistic"]),
        notes.scope(study, by_id.index, by_id.columns, methods, [metric]),
        best=best,
        summary_rows=1,
        tidy=from_records(records, "row", "column"),
    )
