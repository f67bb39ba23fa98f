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
def readings(study: Study) -> dict[str, Study]:
    rows = _rows(study)
    others = study.on_folds_of(rows, {*study.methods()} - {CHAIN})
    on = names.counted(rows["dataset"].nunique(), "dataset")
    return {
        f"{name} ({on})": study.with_scores(pd.concat([others, rows[rows["reading"] == reading]]))
        for reading, name in _NAMES.items()
        if reading != DEFAULT_READING
    }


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
    held = folds.span(rows.groupby("dataset")["fold"].nunique())
    scope = [*notes.coverage(study, matrix.index), f"On {held} of {study.planned_folds} folds."]
    return Table(caption, body.rename_axis(columns=None), scope, ".3f", summary_rows=summary_rows)
