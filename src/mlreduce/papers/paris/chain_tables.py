"""The chain under each reading: its scores, and the checks that turn on it."""

from contextlib import suppress

import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris import chains
from mlreduce.papers.paris.chains import CHAIN, NAMES
from mlreduce.papers.paris.claims import CLAIMS
from mlreduce.report import folds, names, notes
from mlreduce.report.findings import in_that_order, joined
from mlreduce.report.printed import printed_study
from mlreduce.report.study import NotApplicable, Study, by_name, with_derived
from mlreduce.report.table import HOLE, Table, with_interval
from mlreduce.report.tables.by_dataset import with_means
from mlreduce.report.verdicts import VERBS, judge_checks


def _scope(study: Study) -> list[str]:
    held = chains.shared_rows(study).groupby("dataset")["fold"].nunique()
    on = f"The readings have {folds.span(held)} of {study.planned_folds} folds."
    return [*notes.coverage(study, held.index), on]


def _on_large(study: Study, metric: str) -> pd.DataFrame:
    """The datasets of `chains` × the plain chain, then CC(PARIS) under each reading."""
    matrix = _by_reading(study, metric)
    return matrix[matrix.index.isin(study.experiment("chains")["dataset"])].dropna()


def large_summary(study: Study) -> str:
    """What PARIS adds to the plain chain on the large datasets, under each reading."""
    matrix = _on_large(study, "quality")
    if matrix.empty:
        raise NotApplicable("No large dataset has the plain chain and every reading.")
    plain = matrix.iloc[:, 0]
    changes = [
        f"{with_interval(stats.shift(plain, matrix[name]))} under {name}" for name in NAMES.values()
    ]
    beside = {metric: list(_on_large(study, metric).mean()) for metric in names.BESIDE_F1}
    return (
        f"On {names.counted(len(plain), 'large dataset')}, the {names.title('quality')} "
        f"of {plain.name} is {plain.mean():.3f}. PARIS changes it by {joined(changes)}."
    ) + in_that_order(beside)


def _removed(study: Study) -> str:
    cells, rows = (_on_large(study, share).mean() for share in ("reduction", "row_reduction"))
    parts = [f"{cells[name]:.0%} and {rows[name]:.0%} under {name}" for name in NAMES.values()]
    return f"There the cells and the rows removed are {'; '.join(parts)}."


def _by_reading(study: Study, metric: str) -> pd.DataFrame:
    rows = chains.shared_rows(study)
    plain = study.on_folds_of(rows, ["cc"]).assign(reading=study.label("cc"))
    both = with_derived(pd.concat([plain, rows], ignore_index=True))
    matrix = by_name(folds.means(folds.by_fold(both, metric, "reading")))
    return matrix.reindex(columns=[study.label("cc"), *NAMES]).rename(columns=NAMES)


def scores(study: Study) -> Table:
    matrix = _by_reading(study, "quality").dropna(how="all", axis=1)
    if not study.facts["generated"]:
        matrix["printed"] = printed_study().means("quality", [CHAIN])[CHAIN]
    large = set(study.experiment("chains")["dataset"])
    body, summary_rows = with_means(matrix, {"large": large, "small": set(matrix.index) - large})
    caption = (
        f"The {names.title('quality')} of the plain chain, and of CC(PARIS) under each reading, on "
        "the same folds. The printed scores come from other folds."
    )
    lines = _scope(study)
    with suppress(NotApplicable):
        lines = [large_summary(study), _removed(study), *lines]
    return Table(caption, body.rename_axis(columns=None), lines, ".3f", summary_rows=summary_rows)


def checks(study: Study) -> Table:
    views = {"our reading, in the whole study": study} | chains.views(study)
    records = [
        {"claim": claim.key, "check": f"{one.check.what}, claimed {one.check.claimed}"}
        | {"reading": reading, "verdict": one.verdict, **one.measured.effect._asdict()}
        | {"cell": f"{VERBS[one.verdict]}: {with_interval(one.measured.effect)}"}
        for claim in CLAIMS
        if claim.readings is chains.other_readings
        for reading, view in views.items()
        for one in judge_checks(claim.checks, view)
        if one.check.turns_on_reading
    ]
    found = pd.DataFrame(records).set_index(["claim", "check", "reading"])
    cells = found.pop("cell").where(found["n"] > 0, HOLE).unstack("reading")
    body = cells.reindex(index=found.index.droplevel("reading").unique(), columns=list(views))
    caption = (
        "Each check on CC(PARIS), with its effect and 95% interval. It fails only after correction "
        "for its claim's number of checks. The last three columns have the same datasets and "
        "folds, so they differ in the reading alone."
    )
    prose = dict.fromkeys(views, 17) | {"check": 26}
    return Table(caption, body.rename_axis(columns=None), _scope(study), prose=prose, tidy=found)
