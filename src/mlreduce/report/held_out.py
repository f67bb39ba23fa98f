"""Outputs on our own methods, which lead with the data that had no part in development."""

from collections.abc import Sequence

from mlreduce import stats
from mlreduce.report import pairings
from mlreduce.report.pairings import Compared
from mlreduce.report.study import Study
from mlreduce.report.table import Table, from_records
from mlreduce.report.tables.effects import EFFECT, effects_table, record

_NEW = "new families"


def dataset_groups(study: Study) -> dict[str, set[str]]:
    """Datasets on which our methods were not developed, those on which they were, and all."""
    scored = set(study.scores["dataset"].unique())
    development = scored & set(study.facts["development_datasets"])
    if not development:
        return {"held-out": scored}
    if development == scored:
        return {"development": scored}
    return {"held-out": scored - development, "development": development, "all": scored}


def development_note(study: Study) -> list[str]:
    used = sorted(dataset_groups(study).get("development", ()), key=str.casefold)
    note = (
        f"Our own methods were developed on {', '.join(used)}. A new family has none of these, and "
        "counts once, by its mean."
    )
    return [note] if used else []


def _by_group(study: Study, pairs: Sequence[pairings.Pairing]) -> dict[str, list[Compared]]:
    groups = {
        group: pairings.compare(study, pairs, ["quality"], datasets)
        for group, datasets in dataset_groups(study).items()
    }
    families = []
    for one in groups.get("all", []):
        if len(means := study.by_new_family(one.scores)):
            ours, theirs = means.to_numpy().T
            families.append(one._replace(scores=means, effect=stats.shift(theirs, ours)))
    return {_NEW: families} | groups if families else groups


def _scope(study: Study, groups: dict[str, list[Compared]]) -> list[str]:
    behind = [one for group in groups if group != _NEW for one in groups[group]]
    return pairings.scope(study, pairings.require(behind)) + development_note(study)


def effects_by_group(study: Study, pairs: Sequence[pairings.Pairing]) -> Table:
    groups = _by_group(study, pairs)
    records = [
        record(study, compared) | {"on": group}
        for question, *_ in pairs
        for group, found in groups.items()
        for compared in found
        if compared.question == question
    ]
    scope = _scope(study, groups)
    body = from_records(records, "comparison", "on").drop(columns="metric")
    return effects_table(f"In the mean of the three F1s. {EFFECT}", body, scope)
