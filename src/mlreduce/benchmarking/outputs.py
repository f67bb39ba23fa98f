"""The tables and figures of a benchmark, in which the user's method is the control."""

from typing import Any

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.benchmarking.lineup import Lineup
from mlreduce.metrics import METRICS
from mlreduce.report import folds, names, notes
from mlreduce.report.figures import ranks, size_curves, sizes
from mlreduce.report.figures.style import Plot, panels
from mlreduce.report.study import Study, possible, with_derived
from mlreduce.report.table import (
    COUNT,
    P_VALUE,
    SIGNED,
    Table,
    best_in_rows,
    from_records,
    with_interval,
)
from mlreduce.report.tables.ranks import testable
from mlreduce.results.tables import COSTS, UNREDUCED

_CHANCES = ["P(worse)", "P(same)", "P(better)"]


def _duel(study: Study, scores: pd.DataFrame, metric: str, rope: float) -> dict[str, Any]:
    method, rival = scores.columns
    ours, theirs = names.oriented(scores, metric).to_numpy().T
    test, lead = stats.wilcoxon(theirs, ours), stats.shift(theirs, ours)
    chances = stats.bayesian_signed_rank(theirs, ours, rope)
    rows = study.scores[study.scores["dataset"].isin(scores.index)]
    removed = rows[rows["method"] == rival].groupby("dataset")["row_reduction"].mean().mean()
    return {
        "method": study.label(method),
        "rival": study.label(rival),
        "rival's rows": 1 - removed,
        **{"won": test.wins, "tied": len(scores) - test.wins - test.losses, "lost": test.losses},
        **{"lead": lead.estimate, "low": lead.low, "high": lead.high, "shown": with_interval(lead)},
        **{"p": test.p, "Holm p": np.nan, **dict(zip(_CHANCES, chances, strict=True))},
    }


def _too_few_datasets(tidy: pd.DataFrame) -> list[str]:
    datasets = int(tidy[["won", "tied", "lost"]].sum(axis=1).max())
    rivals = int(tidy.groupby("method").size().max())
    if stats.can_pass_holm(datasets, rivals):
        return []
    return [
        f"With {names.counted(datasets, 'dataset')} and {names.counted(rivals, 'rival')}, not even "
        "a win on every dataset passes Holm's test. That takes more datasets or fewer rivals."
    ]


def contenders(study: Study) -> list[str]:
    """Trivial baselines would only add to the number of tests."""
    serious = [one for one in study.methods() if one not in study.methods("trivial")]
    return serious if len(serious) > 1 else study.methods()


def overview(study: Study, metric: str) -> Table:
    methods, columns = study.methods(), {}
    shown = dict.fromkeys([metric, *names.F1S, *names.BESIDE_F1, "row_reduction", *COSTS])
    for one, scores in possible(shown, lambda one: study.means(one, methods)).items():
        columns[one] = scores.dropna().mean()
    by_fold = folds.by_fold(study.derived, metric, "method").dropna()
    body = pd.DataFrame(columns).reindex(methods)
    marks = {one: best_in_rows(body[[one]].T, names.is_loss(one)).iloc[0] for one in body}
    best = pd.DataFrame({one: marks[one] for one in marks if one in ("quality", *METRICS)})
    body, best = (each.rename(columns=names.title) for each in (body, best))
    body.insert(1, "± folds", by_fold.groupby("dataset").std().mean())
    body.insert(2, "± datasets", by_fold.groupby("dataset").mean().std())
    caption = (
        "Means over datasets; the best of each metric is bold. The two spreads are standard "
        f"deviations of the {names.title(metric)}: between folds, and between datasets. "
        "Times are processor seconds a fold, and stored ones are from another machine."
    )
    specs = {names.title("model_bytes"): COUNT, names.title("row_reduction"): ".0%"}
    scope = notes.scope(study, study.facts["datasets"], methods, metrics=[metric])
    body = body.rename(index=study.label).rename_axis("method")
    return Table(caption, body, scope, ".3f", specs, best)


def tests(
    study: Study, metric: str, rope: float, pairs: list[tuple[str, str]] | None = None
) -> Table:
    rivals = contenders(study)
    pairs = pairs or [(own, one) for own in study.methods("own") for one in rivals if one != own]
    found = possible(pairs, lambda pair: study.complete(metric, pair))
    duels = [_duel(study, scores, metric, rope) for scores in found.values()]
    tidy = (
        from_records(duels, "method", "rival").dropna(axis=1, how="all").assign(**{"Holm p": 1.0})
    )
    tidy["Holm p"] = tidy.groupby("method")["p"].transform(stats.holm_adjust)
    tidy = tidy[[column for column in duels[0] if column in tidy]]
    body = tidy.assign(lead=tidy["shown"]).drop(columns=["low", "high", "shown"])
    caption = (
        f"{names.in_metric(metric)}. Wins, losses and the lead are those of the method in the "
        "first column, and a positive lead is in its favour. The lead is the Hodges–Lehmann "
        "estimate, with its 95% interval. p is from Wilcoxon's test; Holm's p corrects it "
        f"for the number of rivals, and is bold at {stats.LEVEL} or below. The last columns are "
        f"the Bayesian signed-rank test, in which differences within {rope:g} count as the same."
    )
    held = list(dict.fromkeys(one for pair in found for one in pair))
    datasets = {dataset for scores in found.values() for dataset in scores.index}
    scope = notes.scope(study, datasets, held, [rival for _, rival in pairs], [metric])
    specs = dict.fromkeys(("won", "tied", "lost"), COUNT) | dict.fromkeys(_CHANCES, ".2f")
    specs |= {"p": P_VALUE, "Holm p": P_VALUE, "rival's rows": ".0%"}
    best = (body[["Holm p"]] <= stats.LEVEL).astype(bool)
    scope += _too_few_datasets(tidy)
    return Table(caption, body, scope, SIGNED, specs, best, tidy=tidy.drop(columns="shown"))


def critical_difference(study: Study, metric: str) -> Plot:
    by_metric = {metric: testable(study.complete(metric, contenders(study)))}
    return ranks.nemenyi(study, by_metric, study.label, ranks.scope(study, by_metric))


def size_curve(study: Study, lineup: Lineup, metric: str) -> Plot:
    if lineup.ranks_features:
        rows = study.ranking_scores.assign(reduction=np.nan)
        rows = with_derived(rows).assign(keep=rows["percent"], x=rows["percent"] / 100)
        axis = "share of the features kept"
        rows["method"] = rows["method"].mask(rows["method"] == "all-features", UNREDUCED)
    elif lineup.reducers:
        rows, axis = size_curves.grid_rows(study, "rows"), size_curves.AXES["rows"]
    else:
        return sizes.against_quality(study, metric)
    points, held = size_curves.mean_points(rows, metric)
    figure, (axes,) = panels(1, columns=1, height=3.2)
    size_curves.draw(axes, study, points, bold=study.methods("own"))
    axes.set(xlabel=axis, ylabel=names.title(metric))
    size_curves.add_legend(study, figure, points, "All features" if lineup.ranks_features else None)
    better = "Lower" if names.is_loss(metric) else "Higher"
    caption = f"{size_curves.CAPTION} {better} is better."
    methods = points.index.unique("method")
    return Plot(caption, figure, size_curves.scope(study, held) + notes.remarks(study, methods))
