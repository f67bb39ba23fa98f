"""CC(PARIS) under the two other readings that bring it near print."""

from functools import lru_cache

import pandas as pd

from mlreduce.report import names
from mlreduce.report.study import NotApplicable, Study
from mlreduce.results.tables import DEFAULT_READING

CHAIN = "cc-paris"
NAMES = {
    DEFAULT_READING: "our reading",
    "chain-rows": "a chain on rows with any cell",
    "uniform": "a uniform start",
}


def shared_rows(study: Study) -> pd.DataFrame:
    """The large datasets of `chains` and the small ones of `readings`, where all three have run."""
    parts = [study.experiment("chains"), study.readings[study.readings["method"] == CHAIN]]
    rows = pd.concat(parts).assign(method=CHAIN).drop_duplicates(["dataset", "reading", "fold"])
    rows = rows[rows["reading"].isin(NAMES)]
    rows = rows[rows.groupby(["dataset", "fold"])["reading"].transform("size") == len(NAMES)]
    if rows.empty:
        raise NotApplicable("No dataset has every reading of the chain.")
    return rows


@lru_cache(maxsize=4)
def views(study: Study) -> dict[str, Study]:
    """A study for each reading, all on the same datasets and folds."""
    rows = shared_rows(study)
    others = study.on_folds_of(rows, {*study.methods()} - {CHAIN})
    return {
        name: study.with_scores(pd.concat([others, rows[rows["reading"] == reading]]))
        for reading, name in NAMES.items()
    }


def other_readings(study: Study) -> dict[str, Study]:
    on = names.counted(shared_rows(study)["dataset"].nunique(), "dataset")
    ours = NAMES[DEFAULT_READING]
    return {f"{name} ({on})": view for name, view in views(study).items() if name != ours}
