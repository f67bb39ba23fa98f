"""The compact model: its ablation, its rivals, and its quality by size."""

from dataclasses import replace

from mlreduce.report import pairings
from mlreduce.report.figures.curves import against_size
from mlreduce.report.figures.style import Plot
from mlreduce.report.held_out import (
    development_note,
    effects_by_group,
)
from mlreduce.report.study import Study
from mlreduce.report.table import Table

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


def ablation(study: Study) -> Table:
    return effects_by_group(study, _pairs(study))


def rows_kept(study: Study) -> Plot:
    plot = against_size(study, "keep", ["ml-knn", "ml-knn-paris", *study.methods("baseline")])
    return replace(plot, notes=[*plot.notes, *development_note(study)])
