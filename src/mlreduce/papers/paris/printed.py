"""The numbers that the PARIS paper prints."""

from functools import cache

import pandas as pd

from mlreduce.papers.paris import sets
from mlreduce.report import names
from mlreduce.report.printed import Printed, published

_METHOD_IDS = {label: method for method, label in sets.PRINTED_METHODS.items()}
_FAMILIES = "^(Yahoo|rcv1|Stackex|3s)"


@cache
def datasets() -> tuple[str, ...]:
    return tuple(published("paris_table1_datasets")["dataset"])


def _scores() -> pd.DataFrame:
    tables = {
        measure: published(f"paris_table{number}_{measure}").set_index("dataset").stack()
        for number, measure in enumerate(names.MEASURES, start=2)
    }
    scores = pd.DataFrame(tables).rename_axis(["dataset", "method"]).reset_index()
    return scores.assign(method=scores["method"].map(_METHOD_IDS), fold=0)


def numbers() -> Printed:
    shapes = published("paris_table1_datasets")
    family = shapes["dataset"].str.extract(_FAMILIES)[0].fillna(shapes["dataset"])
    frames = {"scores": _scores(), "datasets": shapes.assign(family=family)}
    return Printed(frames, methods=sets.PRINTED_METHODS)
