"""The numbers printed in the papers, as a study like any other."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import pandas as pd

from mlreduce import stats
from mlreduce.paths import PUBLISHED
from mlreduce.report.outputs import CHAPTERS
from mlreduce.report.study import COLUMNS, NotApplicable, Study, typed


def published(name: str) -> pd.DataFrame:
    return pd.read_csv(PUBLISHED / f"{name}.csv")


class Printed(NamedTuple):
    """A paper's numbers as tables of a folder of scores, and its labels by id."""

    frames: Mapping[str, pd.DataFrame]
    methods: Mapping[str, str] = {}
    rankers: Mapping[str, str] = {}


def _entries(labels: Iterable[Mapping[str, str]]) -> dict[str, dict[str, str]]:
    return {key: {"label": one[key], "role": "paper"} for one in labels for key in one}


@cache
def printed_study() -> Study:
    papers = [module.numbers() for chapter in CHAPTERS if (module := chapter.module("printed"))]
    tables = {}
    for name in COLUMNS:
        parts = [paper.frames[name] for paper in papers if name in paper.frames]
        tables[name] = typed(pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(), name)
    tables["datasets"] = tables["datasets"].drop_duplicates("dataset")
    facts = {
        "study": "printed numbers",
        "generated": False,
        "datasets": list(tables["datasets"]["dataset"]),
        "missing_datasets": {},
        "unfinished": [],
        "methods": _entries(paper.methods for paper in papers),
        "rankers": _entries(paper.rankers for paper in papers),
        "development_datasets": [],
        "config": {},
        "provenance": {},
    }
    return Study(facts, **tables, printed=True)


def require_comparable(study: Study) -> None:
    if study.printed:
        raise NotApplicable("These are the printed numbers themselves.")
    if study.facts["generated"]:
        raise NotApplicable("Generated data has no printed counterpart.")


def agreement(both: pd.DataFrame) -> dict[str, float]:
    """How near the column `ours` is to `printed`."""
    difference = both["ours"] - both["printed"]
    return {
        "ours": both["ours"].mean(),
        "printed": both["printed"].mean(),
        "difference": difference.mean(),
        "absolute difference": difference.abs().mean(),
        "rank correlation": stats.rank_correlation(both["ours"], both["printed"]),
    }
