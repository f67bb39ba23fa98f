"""The numbers printed in the two papers, as a study like any other."""

from functools import cache

import pandas as pd

from mlreduce.paths import PUBLISHED
from mlreduce.report import names
from mlreduce.report.study import COLUMNS, NotApplicable, Study, typed

_METHOD_IDS = {label: method for method, label in names.PRINTED_METHODS.items()}
_RANKER_IDS = {label: ranker for ranker, label in names.PRINTED_RANKERS.items()}
_FAMILIES = "^(Yahoo|rcv1|Stackex|3s)"


def published(name: str) -> pd.DataFrame:
    return pd.read_csv(PUBLISHED / f"{name}.csv")


def published_by_ranker(name: str) -> pd.DataFrame:
    """One of the ACC2 paper's tables, with our ids for its six rankers."""
    table = published(name)
    return table.assign(method=table["method"].map(_RANKER_IDS)).dropna(subset="method")


def _scores() -> pd.DataFrame:
    tables = {
        measure: published(f"paris_table{number}_{measure}").set_index("dataset").stack()
        for number, measure in enumerate(names.MEASURES, start=2)
    }
    scores = pd.DataFrame(tables).rename_axis(["dataset", "method"]).reset_index()
    return scores.assign(method=scores["method"].map(_METHOD_IDS), fold=0)


def _ranking_scores() -> pd.DataFrame:
    cells = published_by_ranker("acc2_tables8-19_results")
    wide = cells.pivot(index=["dataset", "method", "percent"], columns="metric", values="value")
    return wide.reset_index().assign(protocol="holdout", fold=0)


@cache
def printed_study() -> Study:
    datasets = published("paris_table1_datasets")
    family = datasets["dataset"].str.extract(_FAMILIES)[0].fillna(datasets["dataset"])
    frames = {
        "scores": _scores(),
        "ranking_scores": _ranking_scores(),
        "datasets": datasets.assign(family=family),
    }
    facts = {
        "study": "printed numbers",
        "generated": False,
        "datasets": list(datasets["dataset"]),
        "missing_datasets": {},
        "unfinished": [],
        "methods": {
            method: {"label": label, "role": "paper", "budget": None, "note": ""}
            for method, label in names.PRINTED_METHODS.items()
        },
        "rankers": {
            ranker: {"label": label, "role": "paper"}
            for ranker, label in names.PRINTED_RANKERS.items()
        },
        "development_datasets": [],
        "config": {},
        "provenance": {},
    }
    parts = {name: typed(frames.get(name, pd.DataFrame()), name) for name in COLUMNS}
    return Study(facts, **parts, printed=True)


def require_comparable(study: Study) -> None:
    if study.printed:
        raise NotApplicable("These are the printed numbers themselves.")
    if study.facts["generated"]:
        raise NotApplicable("Generated data has no printed counterpart.")


def beside_print(study: Study, measure: str) -> pd.DataFrame:
    """Columns `ours`, `printed` and `difference`, for each dataset and method that has both."""
    require_comparable(study)
    sides = {"ours": study, "printed": printed_study()}
    both = pd.DataFrame(
        {name: side.means(measure, names.ELEVEN).stack() for name, side in sides.items()}
    ).dropna()
    if both.empty:
        raise NotApplicable("The study shares no dataset and method with the printed tables.")
    return both.assign(difference=both["ours"] - both["printed"])
