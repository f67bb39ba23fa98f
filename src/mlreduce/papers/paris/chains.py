"""CC(PARIS) under the two other readings that bring it near print."""

from functools import lru_cache

import pandas as pd

from mlreduce.report import folds, names, notes
from mlreduce.report.printed import printed_study
from mlreduce.report.study import NotApplicable, Study, by_name
from mlreduce.report.table import Table
from mlreduce.report.tables.by_dataset import with_means
from mlreduce.results.tables import DEFAULT_READING

CHAIN = "cc-paris"
_NAMES = {
    DEFAULT_READING: "our reading",
    "chain-rows": "a chain on rows with any cell",
    "uniform": "a uniform start",
}


def _rows(study: Study) -> pd.DataFrame:
    """The large datasets of `chains` and the small ones of `readings`, where all three have run."""
    parts = [study.experiment("chains"), study.readings[study.readings["method"] == CHAIN]]
    rows = pd.concat(parts).assign(method=CHAIN).drop_duplicates(["dataset", "reading", "fold"])
    rows = rows[rows["reading"].isin(_NAMES)]
    rows = rows[rows.groupby(["dataset", "fold"])["reading"].transform("size") == len(_NAMES)]
    if rows.empty:
        raise NotApplicable("No dataset has every reading of the chain.")
    return rows


@lru_cache(maxsize=4)
def views(study: Study) -> dict[str, Study]:
    """A study for each reading, all on the same datasets and folds."""
    rows = _rows(study)
    others = study.on_folds_of(rows, {*study.methods()} - {CHAIN})
    return {
        name: study.with_scores(pd.concat([others, rows[rows["reading"] == reading]]))
        for reading, name in _NAMES.items()
    }


def other_readings(study: Study) -> dict[str, Study]:
    on = names.counted(_rows(study)["dataset"].nunique(), "dataset")
    ours = _NAMES[DEFAULT_READING]
    return {f"{name} ({on})": view for name, view in views(study).items() if name != ours}


def scope(study: Study) -> list[str]:
    held = _rows(study).groupby("dataset")["fold"].nunique()
    on = f"The readings have {folds.span(held)} of {study.planned_folds} folds."
    return [*notes.coverage(study, held.index), on]


def table(study: Study) -> Table:
    rows = _rows(study)
    plain = study.on_folds_of(rows, ["cc"]).assign(reading=study.label("cc"))
    both = pd.concat([plain, rows]).assign(quality=lambda all: all[list(names.F1S)].mean(axis=1))
    matrix = by_name(folds.means(folds.by_fold(both, "quality", "reading")))
    matrix = matrix[[*plain["reading"].unique(), *_NAMES]].rename(columns=_NAMES)
    if not study.facts["generated"]:
        matrix["printed"] = printed_study().means("quality", [CHAIN])[CHAIN]
    large = set(study.experiment("chains")["dataset"])
    body, summary_rows = with_means(matrix, {"large": large, "small": set(matrix.index) - large})
    caption = (
        f"The {names.title('quality')} of the plain chain, and of CC(PARIS) under each reading, on "
        "the same folds. The printed scores come from other folds."
    )
    body = body.rename_axis(columns=None)
    return Table(caption, body, scope(study), ".3f", summary_rows=summary_rows)
