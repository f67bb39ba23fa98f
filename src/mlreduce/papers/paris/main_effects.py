"""The paper's main effects again: by the number of blocks, by family, and by a Bayesian test."""

from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris import sets
from mlreduce.report import effects, folds, names, notes
from mlreduce.report.study import Study, possible
from mlreduce.report.table import Table, from_records, with_interval
from mlreduce.report.verdicts import MARGIN

_PARIS = "ml-knn-paris"
_PAIRS = (
    *((form, plain) for plain, form in sets.WITH_PARIS.items()),
    *((_PARIS, rival) for rival in (*sets.ROW_SELECTORS, "ml-knn-paris-lk")),
)
# The paper's protocol, for a study that does not say otherwise.
_BLOCK_SIZE, _FOLDS = 1000, 10


def fits_one_block(study: Study, method: str) -> pd.Series:
    """By dataset, whether the method searches even its largest training fold in one piece."""
    config, shapes = study.facts["config"], study.characteristics
    settings = study.facts["methods"].get(method, {}).get("settings", {})
    rows = shapes["instances"] - (shapes["unlabelled_rows"] if config.get("drop_unlabelled") else 0)
    training = rows - rows // config.get("folds", _FOLDS)
    return training <= settings.get("args", {}).get("block_size", _BLOCK_SIZE)


def shifts_by_part(study: Study, scores: pd.DataFrame) -> dict[str, stats.Effect]:
    """The first method's lead over the second, on each part of the datasets that is not empty."""
    method, rival = scores.columns
    one_block = fits_one_block(study, method)[scores.index]
    parts = {
        "all": scores,
        "one block": scores[one_block],
        "several blocks": scores[~one_block],
        "each family once": scores.groupby(study.families).mean(),
    }
    return {on: stats.shift(part[rival], part[method]) for on, part in parts.items() if len(part)}


def table(study: Study) -> Table:
    found = possible(
        [(pair, metric) for pair in _PAIRS for metric in names.F1S],
        lambda key: study.complete(key[1], effects.equal_budget_pair(study, *key[0])),
    )
    shown, marks, records = [], [], []
    for (_, metric), scores in found.items():
        method, rival = scores.columns
        pair = f"{study.label(method)} − {study.label(rival)}"
        head: dict[str, Any] = {"comparison": pair, "metric": names.title(metric)}
        shifts = shifts_by_part(study, scores)
        chances = stats.bayesian_signed_rank(scores[rival], scores[method], MARGIN)._asdict()
        shown.append(head | {on: with_interval(one, ", ") for on, one in shifts.items()} | chances)
        marks.append({on: one.excludes_zero for on, one in shifts.items()})
        records += [
            head | {"on": on} | one._asdict() | (chances if on == "all" else {})
            for on, one in shifts.items()
        ]
    tidy = from_records(records, "comparison", "metric", "on")
    sizes = {on: folds.span(n) for on, n in tidy["n"].groupby("on", sort=False)}
    body = from_records(shown, "comparison", "metric")[[*sizes, *stats.Chances._fields]]
    caption = (
        "Hodges–Lehmann estimates with 95% intervals, bold where those exclude zero. Datasets: "
        f"{', '.join(f'{on} {size}' for on, size in sizes.items())}. Those of several blocks are "
        "searched in parts, and are also the larger. A family counts as its mean. The last columns "
        "are the Bayesian signed-rank test on all datasets: the probability that the first method "
        f"is worse, equivalent (within {MARGIN}) or better."
    )
    scope = notes.scope(
        study,
        {dataset for scores in found.values() for dataset in scores.index},
        dict.fromkeys(method for scores in found.values() for method in scores),
    )
    if len(found) < len(_PAIRS) * len(names.F1S):
        scope.append("Pairs without scores, or without a run at equal budgets, are left out.")
    return Table(
        caption,
        body,
        scope,
        ".2f",
        best=pd.DataFrame(marks).eq(True),
        prose={"comparison": 24},
        tidy=tidy,
    )
