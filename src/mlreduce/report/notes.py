"""What must be said under a table or figure: its datasets, its budgets and its methods' notes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mlreduce.report import names
from mlreduce.report.printed import printed_study
from mlreduce.report.study import Study

GENERATED = "Generated demo data: these numbers say nothing about the papers."
PRINTED = "Drawn from the numbers printed in the papers, not from a run."
_ALWAYS_NAMED = 10


def origin(study: Study) -> str:
    """The warning that heads every output, unless it comes from a run on real data."""
    return GENERATED if study.facts["generated"] else PRINTED if study.printed else ""


def listed(datasets: Iterable[str]) -> str:
    return ", ".join(sorted(datasets, key=str.casefold))


def coverage(study: Study, datasets: Iterable[str], paper: Iterable[str] = ()) -> list[str]:
    """Which of the study's datasets, and of the paper's (by default PARIS's), are left out.

    It names those lacked; or, where they are many, those held if these are fewer.
    """
    held, planned = set(datasets), set(study.facts["datasets"])
    of_paper = set(paper or printed_study().facts["datasets"])
    wanted = {"the study's": planned, "the paper's": of_paper}
    if planned == of_paper:
        wanted = {"the study's and the paper's": planned}
    name_held = 0 < len(held) < len((planned | of_paper) - held)
    sentences = [names.counted(len(held), "dataset") + (f": {listed(held)}" if name_held else "")]
    for whose, group in wanted.items():
        if lacked := group - held:
            implied = (name_held or lacked == group) and len(lacked) > _ALWAYS_NAMED
            which = "" if implied else f": {listed(lacked)}"
            sentences.append(f"Lacks {len(lacked)} of {whose} {len(group)}{which}")
    return [". ".join(sentences) + "."]


def budgets(study: Study, methods: Iterable[str]) -> list[str]:
    sharing = defaultdict(list)
    for method in methods:
        if budget := study.budget(method):
            sharing[budget].append(study.label(method))
    parts = [f"{budget:,} for {' / '.join(sharing[budget])}" for budget in sorted(sharing)[::-1]]
    full = "" if set(sharing) == {names.FULL_BUDGET} else f" (of a full {names.FULL_BUDGET:,})"
    return [f"Fitness evaluations a block{full}: {'; '.join(parts)}."] if parts else []


def remarks(study: Study, methods: Iterable[str]) -> list[str]:
    entries = study.facts["methods"]
    noted = [method for method in methods if entries.get(method, {}).get("note")]
    return [f"{study.label(method)}: {entries[method]['note']}" for method in noted]


def about_methods(study: Study, methods: Iterable[str]) -> list[str]:
    held = list(dict.fromkeys(methods))
    lines = budgets(study, held) + remarks(study, held)
    if "rakel-d" in held and not study.printed:
        lines.append(f"{study.label('rakel-d')} stands for the paper's RAkEL in its tests.")
    return lines


def absent_methods(study: Study, wanted: Sequence[str], held: Iterable[str]) -> list[str]:
    present = set(held)
    absent = [study.label(method) for method in wanted if method not in present]
    return [f"No scores of {', '.join(absent)}."] if absent else []


def scope(
    study: Study, datasets: Iterable[str], methods: Iterable[str], wanted: Sequence[str] = ()
) -> list[str]:
    """All the notes of a table. `wanted` are methods whose absence must be mentioned."""
    held = list(methods)
    absent = absent_methods(study, wanted, held)
    return coverage(study, datasets) + absent + about_methods(study, held)
