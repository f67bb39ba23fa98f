"""Tables of what the paper lacks: the controls, and the methods that go beyond it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.report import names, notes, pairings
from mlreduce.report.printed import printed_study, require_comparable
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, P_VALUE, SIGNED, Table, best_in_rows, from_records
from mlreduce.report.tables.by_dataset import score_table, with_means

_COMPACT = "compact-ml-knn"
_EFFECT = (
    "The effect is the Hodges–Lehmann estimate of the difference over datasets, with its 95% "
    "interval and Wilcoxon's p. It is bold where the interval excludes zero."
)


def _record(study: Study, compared: pairings.Compared) -> dict[str, Any]:
    ours, theirs = compared.scores.to_numpy().T
    test, effect = stats.wilcoxon(theirs, ours), compared.effect
    method, rival = map(study.label, compared.scores.columns)
    return {
        "comparison": f"{compared.question}: {method} − {rival}",
        "metric": names.METRIC_NAMES[compared.metric],
        "datasets": effect.n,
        "won": test.wins,
        "lost": test.losses,
        "effect": effect.estimate,
        "low": effect.low,
        "high": effect.high,
        "p": effect.p,
    }


def _effects_table(caption: str, body: pd.DataFrame, scope: list[str]) -> Table:
    specs = dict.fromkeys(("datasets", "won", "lost"), COUNT) | {"p": P_VALUE}
    clear = ((body["low"] > 0) | (body["high"] < 0)).to_frame("effect")
    return Table(caption, body, scope, SIGNED, specs, clear, prose={"comparison": 56})


def _paired_effects(study: Study, pairs: Sequence[pairings.Pairing]) -> Table:
    found = pairings.require(pairings.compare(study, pairs, names.F1S))
    body = from_records([_record(study, compared) for compared in found], "comparison", "metric")
    return _effects_table(_EFFECT, body, notes.scope(study, *pairings.held(found)))


def control_effects(study: Study) -> Table:
    return _paired_effects(study, pairings.CONTROLS)


def per_label_effects(study: Study) -> Table:
    return _paired_effects(study, pairings.PER_LABEL)


def control_scores(study: Study) -> Table:
    controls = list(study.means("quality", study.methods("control")))
    return score_table(study, "quality", ["ml-knn", "ml-knn-paris", "ml-knn-is", *controls])


def kept_cells(study: Study) -> Table:
    if study.selections.empty:
        raise NotApplicable("There are no saved selections.")
    rows = study.selections
    kept = rows["kept_positives"] + rows["kept_negatives"]
    shares = {
        "positives kept": rows["kept_positives"] / rows["positives"],
        "negatives kept": rows["kept_negatives"] / rows["negatives"],
        "positive share before": rows["positives"] / (rows["positives"] + rows["negatives"]),
        "positive share after": rows["kept_positives"] / kept,
    }
    by_job = pd.DataFrame(shares).groupby([rows["method"], rows["dataset"]]).mean()
    body = by_job.groupby("method").mean()
    body.insert(0, "datasets", by_job.groupby("method").size())
    caption = "Means over labels, then over datasets, in the training part of the first fold."
    scope = notes.scope(study, rows["dataset"], body.index)
    return Table(caption, body.rename(index=study.label), scope, ".3f", {"datasets": COUNT})


def compact_scores(study: Study) -> Table:
    ablations = [pairing.rival for pairing in pairings.ABLATION]
    study.means("quality", [_COMPACT])
    groups = pairings.dataset_groups(study)
    table = score_table(study, "quality", [_COMPACT, *ablations], groups=groups)
    return replace(table, notes=[*table.notes, *pairings.development_note(study)])


def ablation(study: Study) -> Table:
    records, behind = [], []
    for pairing in pairings.ABLATION:
        for group, datasets in pairings.dataset_groups(study).items():
            for compared in pairings.compare(study, [pairing], ["quality"], datasets):
                records.append(_record(study, compared) | {"on": group})
                behind.append(compared)
    scope = notes.scope(study, *pairings.held(pairings.require(behind)))
    body = from_records(records, "comparison", "on").drop(columns="metric")
    caption = f"In the mean of the three F1s. {_EFFECT}"
    return _effects_table(caption, body, scope + pairings.development_note(study))


def compact_against_print(study: Study) -> Table:
    require_comparable(study)
    ours = study.means("quality", [_COMPACT])
    printed = printed_study().means("quality", names.ELEVEN)
    printed = printed[printed.index.isin(ours.index)]
    if printed.empty:
        raise NotApplicable("The compact model has no scores on the paper's datasets.")
    leader = printed.mean().idxmax()
    columns = {
        study.label(_COMPACT): ours[_COMPACT],
        f"printed {names.PRINTED_METHODS[leader]}": printed[leader],
        "best printed method": printed.max(axis=1),
        "rows deleted": study.means("row_reduction", [_COMPACT])[_COMPACT],
    }
    matrix = pd.DataFrame(columns).reindex(printed.index)
    body, summary_rows = with_means(matrix, pairings.dataset_groups(study))
    caption = (
        "Mean of the three F1s, beside the printed method with the best mean, and the best of "
        "the eleven printed methods on each dataset. The printed scores come from other folds."
    )
    scope = notes.scope(study, matrix.index, [_COMPACT]) + pairings.development_note(study)
    best = best_in_rows(body.iloc[:, :3])
    return Table(caption, body, scope, best=best, summary_rows=summary_rows)
