"""Tables of tests over datasets: all pairs of the paper's methods, and all methods at once."""

from itertools import combinations

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.report import names, notes
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import (
    COUNT,
    P_VALUE,
    Table,
    best_in_rows,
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


def all_pairs(study: Study, metric: str) -> Table:
    by_id = testable(study.complete(metric, names.ELEVEN))
    scores = by_id.rename(columns=study.label)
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
        f"Wilcoxon's test of the column against the row, in {names.METRIC_NAMES[metric]}: ▲ the "
        f"column is better at level {stats.LEVEL}, ▽ it is worse. {omnibus(scores)}."
    )
    return Table(
        caption,
        body.rename_axis(["method", "statistic"]),
        notes.scope(study, by_id.index, by_id.columns, names.ELEVEN),
        best=best,
        summary_rows=1,
        tidy=from_records(records, "row", "column"),
    )


def all_methods_scores(study: Study, metric: str) -> pd.DataFrame:
    """Users' methods and those planned on every dataset, where all of them have scores."""
    scores = study.means(metric, study.methods())
    unfinished, own = study.unfinished("method"), study.methods("own")

    def planned_everywhere(method: str) -> bool:
        holes = scores.index[scores[method].isna()]
        return all((dataset, method) in unfinished for dataset in holes)

    chosen = [method for method in scores if method in own or planned_everywhere(method)]
    return testable(study.complete(metric, chosen))


def all_methods_tests(study: Study) -> Table:
    columns, results = {}, []
    for metric in names.F1S:
        scores = all_methods_scores(study, metric)
        ranks = pd.Series(stats.mean_ranks(scores), index=scores.columns)
        steps = stats.holm(ranks, len(scores))
        holm = stats.holm_adjust([step.p for step in steps])
        name = names.heading(metric)
        columns[f"{name} rank"] = ranks
        columns[f"{name} Holm p"] = pd.Series(holm, scores.columns[[s.column for s in steps]])
        results.append(f"{name}: {omnibus(scores)}.")
    body = pd.DataFrame(columns).sort_values("F1 rank", kind="stable").rename(index=study.label)
    rank_columns = list(body.columns[::2])
    caption = (
        "Mean ranks, and Holm's adjusted p against the best-ranked method (bold). Methods planned "
        f"on only some datasets are left out. {' '.join(results)}"
    )
    return Table(
        caption,
        body.rename_axis("method"),
        notes.scope(study, scores.index, scores.columns),
        spec=P_VALUE,
        specs=dict.fromkeys(rank_columns, ".2f"),
        best=best_in_rows(body[rank_columns].T, lowest=True).T,
    )


def all_methods_summary(study: Study) -> Table:
    scored = study.means("f1", study.methods())
    methods = list(scored.columns)
    body = pd.DataFrame({"datasets": scored.count(), "budget": list(map(study.budget, methods))})
    for metric in (*names.MEASURES, "row_reduction", "seconds"):
        scores = study.scores.groupby(["method", "dataset"])[metric].mean()
        body[names.METRIC_NAMES.get(metric, "seconds a fold")] = scores.groupby("method").mean()
    body = body.astype(float).rename(index=study.label).rename_axis("method")
    comparable = body[[names.METRIC_NAMES[metric] for metric in names.F1S]].copy()
    comparable.loc[body["datasets"] < len(scored)] = np.nan
    caption = (
        "Means over the datasets that each method has, which compare only where those are the "
        "same. Bold is the best of the methods that have them all."
    )
    return Table(
        caption,
        body,
        notes.coverage(study, scored.index) + notes.remarks(study, methods),
        specs={"datasets": COUNT, "budget": COUNT, "seconds a fold": ",.2f"},
        best=best_in_rows(comparable.T).T,
    )
