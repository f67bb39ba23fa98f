"""The distilled model beside the unreduced baseline, the compact model and its own parts."""

from dataclasses import replace

import pandas as pd

from mlreduce import stats
from mlreduce.metrics import METRICS
from mlreduce.report import names, notes
from mlreduce.report.findings import leading_scores
from mlreduce.report.held_out import (
    dataset_groups,
    development_note,
    effects_by_group,
)
from mlreduce.report.study import Study, possible
from mlreduce.report.table import COUNT, Table, best_in_rows, from_records, with_interval
from mlreduce.report.tables.by_dataset import score_table

TENTH, TINY, BASELINE = "distilled", "distilled-tiny", "linear"
PARTS = ("distilled-rows", "distilled-weights")
_PAIRS = (
    ("Against the unreduced baseline", TENTH, BASELINE),
    ("The same, at a fifth of the size", TINY, BASELINE),
    ("Against the compact model", TENTH, "compact-ml-knn"),
    ("What the weights add", TENTH, PARTS[0]),
    ("What the rows add", TENTH, PARTS[1]),
)


def ablation(study: Study) -> Table:
    return effects_by_group(study, _PAIRS)


def scores(study: Study) -> Table:
    study.means("quality", [TENTH])
    methods = [TENTH, TINY, BASELINE, "compact-ml-knn", *PARTS]
    table = score_table(study, "quality", methods, groups=dataset_groups(study))
    return replace(table, notes=[*table.notes, *development_note(study)])


def metrics(study: Study) -> Table:
    study.complete("quality", [TENTH, BASELINE])
    found = possible(
        ["quality", *METRICS], lambda one: study.complete(one, [TENTH, TINY, BASELINE])
    )
    leading, on = leading_scores(study, found["quality"])
    records, best = [], []
    for metric, held in found.items():
        held = leading_scores(study, held)[0]
        if not held.index.equals(leading.index) or not {TENTH, BASELINE} <= set(held):
            continue
        better = names.oriented(held, metric)
        test = stats.wilcoxon(better[BASELINE], better[TENTH])
        means = held.mean().rename(study.label)
        lead = with_interval(stats.shift(better[BASELINE], better[TENTH]))
        counts = {"won": test.wins, "lost": test.losses}
        records.append({"metric": names.title(metric), **means, "lead": lead, **counts})
        best.append(best_in_rows(means.to_frame().T, names.is_loss(metric)))
    caption = (
        f"Means on {on}; the best of each row is bold. The lead, wins and losses are those of "
        f"{study.label(TENTH)} against {study.label(BASELINE)}. A positive lead is in its favour, "
        "also in a loss."
    )
    scope = notes.scope(study, found["quality"].index, found["quality"]) + development_note(study)
    specs = dict.fromkeys(("won", "lost"), COUNT)
    return Table(caption, from_records(records, "metric"), scope, specs=specs, best=pd.concat(best))


def costs(study: Study) -> Table:
    sizes = study.means("model_bytes", [TENTH])
    columns = {"dataset, kB": study.characteristics["bytes"] / 1000}
    for method, held in study.means("model_bytes", [TENTH, TINY, BASELINE]).items():
        columns[f"{study.label(str(method))}, kB"] = held / 1000
    specs = dict.fromkeys(columns, ",.1f")
    for time in ("fit_seconds", "predict_seconds"):
        columns[names.title(time)] = study.means(time, [TENTH])[TENTH]
    caption = (
        "Mean pickled sizes, beside the bytes of the whole dataset. Every model may "
        f"take 8 kB. The times are those of {study.label(TENTH)}, in processor seconds a fold."
    )
    body = pd.DataFrame(columns).reindex(sizes.index)
    return Table(caption, body, notes.coverage(study, body.index), ".3f", specs)
