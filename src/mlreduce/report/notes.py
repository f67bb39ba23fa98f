"""What must be said under a table or figure: its datasets, its budgets and its methods' notes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

import pandas as pd

from mlreduce.report import folds, names
from mlreduce.report.study import Study

GENERATED = "Generated demo data: these numbers say nothing about the papers."
PRINTED = "Drawn from the numbers printed in the papers, not from a run."
NOISY = "Label noise of {:g}%: no test of the papers' claims, and not comparable with print."
_ALWAYS_NAMED = 10


def origin(study: Study) -> str:
    """The warning that heads every output, unless it comes from a run on real, undisturbed data."""
    source = GENERATED if study.facts["generated"] else PRINTED if study.printed else ""
    if noise := study.facts["config"].get("label_noise"):
        return f"{source} {NOISY.format(100 * noise)}".lstrip()
    return source


def _grid_folds(study: Study) -> pd.Series:
    return study.grid.groupby(["dataset", "reducer"])["fold"].nunique()


def protocol(study: Study) -> str:
    config = study.facts["config"]
    if "folds" not in config:
        return ""
    repeats = config.get("repeats", 1)
    text = f"{config['folds']}-fold cross-validation"
    text = f"{repeats} repeats of {text}" if repeats > 1 else text
    held = pd.concat(
        [study.scores.groupby(["dataset", "method"])["fold"].nunique(), _grid_folds(study)]
    )
    if noise := config.get("label_noise"):
        text += f", with the labelsets of {100 * noise:g}% of the training rows swapped in pairs"
    if len(fewer := held[held < study.planned_folds]):
        text += f". Some results have only {folds.span(fewer)} of the folds"
    return f"{text}."


def listed(datasets: Iterable[str]) -> str:
    return ", ".join(sorted(datasets, key=str.casefold))


def coverage(study: Study, datasets: Iterable[str]) -> list[str]:
    """Which of the study's datasets, and of the chapter's paper's, are left out.

    It names those lacked; or, where they are many, those held if these are fewer.
    """
    held, planned = set(datasets), set(study.facts["datasets"])
    of_paper = set(study.chapter.datasets if study.chapter else ())
    wanted = {"the study's": planned, "the paper's": of_paper}
    if planned == of_paper:
        wanted = {"the study's and the paper's": planned}
    development = set(study.facts["development_datasets"]) - set(study.facts["missing_datasets"])
    apart = development & planned if held and not held & development else set()
    name_held = 0 < len(held) < len((planned | of_paper) - held)
    sentences = [names.counted(len(held), "dataset") + (f": {listed(held)}" if name_held else "")]
    if apart:
        sentences.append(f"Leaves out the {names.counted(len(apart), 'development dataset')}")
    for whose, group in wanted.items():
        if lacked := group - held - apart:
            implied = (name_held or lacked == group) and len(lacked) > _ALWAYS_NAMED
            which = "" if implied else f": {listed(lacked)}"
            sentences.append(f"Lacks {len(lacked)} of {whose} {len(group)}{which}")
    return [". ".join(sentences) + "."]


class Budgets(str):
    """The note on budgets. It keeps its numbers, so that a page can merge several into one."""

    by_label: dict[str, int]

    @classmethod
    def of(cls, by_label: dict[str, int]) -> Self:
        sharing = defaultdict(list)
        for label, budget in by_label.items():
            sharing[budget].append(label)
        parts = [f"{key:,} for {' / '.join(sharing[key])}" for key in sorted(sharing, reverse=True)]
        full = "" if set(sharing) == {names.FULL_BUDGET} else f" (of a full {names.FULL_BUDGET:,})"
        note = cls(f"Fitness evaluations a block{full}: {'; '.join(parts)}.")
        note.by_label = by_label
        return note


def budgets(study: Study, methods: Iterable[str]) -> list[str]:
    by_label = {study.label(one): budget for one in methods if (budget := study.budget(one))}
    return [Budgets.of(by_label)] if by_label else []


def remarks(study: Study, methods: Iterable[str]) -> list[str]:
    entries = study.facts["methods"]
    noted = [method for method in methods if entries.get(method, {}).get("note")]
    return [f"{study.label(method)}: {entries[method]['note']}" for method in noted]


def about_methods(study: Study, methods: Iterable[str]) -> list[str]:
    held = list(dict.fromkeys(methods))
    lines = budgets(study, held) + remarks(study, held)
    said = study.chapter.remarks if study.chapter and not study.printed else {}
    return lines + [f"{study.label(method)} {said[method]}" for method in held if method in said]


def absent_methods(study: Study, wanted: Sequence[str], held: Iterable[str]) -> list[str]:
    present = set(held)
    absent = [study.label(method) for method in wanted if method not in present]
    return [f"No scores of {', '.join(absent)}."] if absent else []


def shared_folds(
    study: Study, datasets: Iterable[str], methods: Iterable[str], metrics: Sequence[str]
) -> list[str]:
    rows = study.derived
    rows = rows[rows["dataset"].isin(set(datasets)) & rows["method"].isin(set(methods))]
    return folds.note(rows, study.planned_folds, metrics, study.label)


def scope(
    study: Study,
    datasets: Iterable[str],
    methods: Iterable[str],
    wanted: Sequence[str] = (),
    metrics: Sequence[str] = names.F1S,
) -> list[str]:
    """All the notes of a table. `wanted` are methods whose absence must be mentioned."""
    on, held = set(datasets), list(methods)
    lacking = shared_folds(study, on, held, metrics) + absent_methods(study, wanted, held)
    return coverage(study, on) + lacking + about_methods(study, held)


def captioned(caption: str, notes: Iterable[str]) -> str:
    """A caption is also read without its notes, so it says when folds are left out."""
    fewer = any(note.startswith(folds.SHARED) for note in notes)
    return f"{caption} Only shared folds count, not all." if fewer else caption
