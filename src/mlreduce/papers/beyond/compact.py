"""The compact model: its ablation, its rivals, and its quality by size."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from mlreduce.papers.paris.sets import ELEVEN, PRINTED_METHODS
from mlreduce.report import notes, pairings
from mlreduce.report.figures.curves import against_size
from mlreduce.report.figures.style import Plot
from mlreduce.report.held_out import (
    dataset_groups,
    development_note,
    effects_by_group,
    intervals_by_group,
)
from mlreduce.report.printed import printed_study, require_comparable
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import Table, best_in_rows
from mlreduce.report.tables.by_dataset import score_table, with_means

_COMPACT = "compact-ml-knn"
_ABLATION = (
    ("Against PARIS under the same distance", "ml-knn-paris-auto"),
    ("From the distance", "compact-euclidean"),
    ("From the thresholds", "compact-untuned"),
    ("From the choice of rows", "compact-random"),
    ("Against keeping all rows", "compact-all-rows"),
)


def _pairs(study: Study) -> list[pairings.Pairing]:
    baselines = [(f"Against {study.label(one)}", one) for one in study.methods("baseline")]
    return [(question, _COMPACT, rival) for question, rival in (*baselines, *_ABLATION)]


def scores(study: Study) -> Table:
    ablations = [rival for *_, rival in _pairs(study)]
    study.means("quality", [_COMPACT])
    groups = dataset_groups(study)
    table = score_table(study, "quality", [_COMPACT, *ablations], groups=groups)
    return replace(table, notes=[*table.notes, *development_note(study)])


def ablation(study: Study) -> Table:
    return effects_by_group(study, _pairs(study))


def against_print(study: Study) -> Table:
    require_comparable(study)
    ours = study.means("quality", [_COMPACT])
    printed = printed_study().means("quality", ELEVEN)
    printed = printed[printed.index.isin(ours.index)]
    if printed.empty:
        raise NotApplicable("The compact model has no scores on the paper's datasets.")
    leader = printed.mean().idxmax()
    columns = {
        study.label(_COMPACT): ours[_COMPACT],
        f"printed {PRINTED_METHODS[leader]}": printed[leader],
        "best printed method": printed.max(axis=1),
    }
    with suppress(NotApplicable):
        columns["rows deleted"] = study.means("row_reduction", [_COMPACT])[_COMPACT]
    matrix = pd.DataFrame(columns).reindex(printed.index)
    body, summary_rows = with_means(matrix, dataset_groups(study))
    caption = (
        "Mean of the three F1s, beside the printed method with the best mean, and the best of "
        "the eleven printed methods on each dataset. The printed scores come from other folds."
    )
    scope = notes.scope(study, matrix.index, [_COMPACT]) + development_note(study)
    best = best_in_rows(body.iloc[:, :3])
    return Table(caption, body, scope, best=best, summary_rows=summary_rows)


def intervals(study: Study) -> Plot:
    return intervals_by_group(study, _pairs(study))


def rows_kept(study: Study) -> Plot:
    plot = against_size(study, "keep", ["ml-knn", "ml-knn-paris", *study.methods("baseline")])
    return replace(plot, notes=[*plot.notes, *development_note(study)])
