"""Whether a longer search helps as much on several blocks, joined afterwards, as on one."""

from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris.main_effects import fits_one_block
from mlreduce.report import folds, names, notes
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, Table, with_interval

_METHOD, _CHANGE = "ml-knn-paris", "longest − shortest"


def table(study: Study) -> Table:
    rows = study.curve("long-search").query("method == @_METHOD")
    one_block = fits_one_block(study, _METHOD)
    shown: dict[tuple[str, str], dict[str, Any]] = {}
    marks, effects, held = [], [], set[str]()
    for metric in names.F1S:
        by_fold = rows.pivot_table(metric, ["dataset", "fold"], "value").dropna()
        scores = by_fold.groupby("dataset").mean()
        held.update(scores.index)
        for kind, part in scores.groupby(one_block.map({True: "one", False: "several"})):
            shortest, longest = part.iloc[:, 0], part.iloc[:, -1]
            effects.append(change := stats.shift(shortest, longest))
            marks.append({_CHANGE: change.excludes_zero})
            shown[names.title(metric), str(kind)] = {
                "datasets": len(part),
                **{f"{budget:,.0f}": mean for budget, mean in part.mean().items()},
                _CHANGE: with_interval(change),
                "falls on": (longest < shortest).sum(),
            }
    if not shown:
        raise NotApplicable("No dataset has the whole long-search curve.")
    body = pd.DataFrame.from_dict(shown, orient="index").rename_axis(["metric", "blocks"])
    caption = (
        f"{study.label(_METHOD)}'s mean test scores, by the fitness evaluations a block. The "
        "change is a Hodges–Lehmann estimate with its 95% interval, bold where that excludes zero. "
        "Datasets of several blocks are also the larger."
    )
    n_folds = folds.span(rows.groupby("dataset")["fold"].nunique())
    scope = [*notes.coverage(study, held), f"On {n_folds} of {study.planned_folds} folds."]
    tidy = body.drop(columns=_CHANGE).join(pd.DataFrame(effects, body.index).drop(columns="n"))
    counts = dict.fromkeys(("datasets", "falls on"), COUNT)
    return Table(caption, body, scope, ".3f", counts, pd.DataFrame(marks), tidy=tidy)
