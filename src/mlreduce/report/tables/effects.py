"""Tables of the effects of pairs of methods."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mlreduce import stats
from mlreduce.report import names, pairings
from mlreduce.report.study import Study
from mlreduce.report.table import COUNT, P_VALUE, SIGNED, Table, from_records

EFFECT = (
    "The effect is the Hodges–Lehmann estimate of the difference over datasets, with its 95% "
    "interval and Wilcoxon's p. It is bold where the interval excludes zero."
)


def record(study: Study, compared: pairings.Compared) -> dict[str, Any]:
    ours, theirs = names.oriented(compared.scores, compared.metric).to_numpy().T
    test, effect = stats.wilcoxon(theirs, ours), compared.effect
    method, rival = map(study.label, compared.scores.columns)
    return {
        "comparison": f"{compared.question}: {method} − {rival}",
        "metric": names.title(compared.metric),
        "datasets": effect.n,
        "won": test.wins,
        "lost": test.losses,
        "effect": effect.estimate,
        "low": effect.low,
        "high": effect.high,
        "p": effect.p,
    }


def effects_table(caption: str, body: pd.DataFrame, scope: list[str]) -> Table:
    specs = dict.fromkeys(("datasets", "won", "lost"), COUNT) | {"p": P_VALUE}
    clear = ((body["low"] > 0) | (body["high"] < 0)).to_frame("effect")
    return Table(caption, body, scope, SIGNED, specs, clear, prose={"comparison": 56})


def by_metric(study: Study, pairs: Sequence[pairings.Pairing], metrics: Sequence[str]) -> Table:
    found = pairings.require(pairings.compare(study, pairs, metrics))
    body = from_records([record(study, compared) for compared in found], "comparison", "metric")
    return effects_table(EFFECT, body, pairings.scope(study, found))
