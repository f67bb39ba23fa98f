"""The verdicts, and the checks behind them."""

from collections.abc import Sequence

import numpy as np

from mlreduce.report import names, notes, verdicts
from mlreduce.report.claims import CLAIMS, outcomes
from mlreduce.report.printed import printed_study
from mlreduce.report.study import Study
from mlreduce.report.table import COUNT, P_VALUE, Table, from_records
from mlreduce.report.verdicts import MARGIN, Outcome

_EFFECT = "+.4f"
_ESTIMATES = (
    "Paired effects are Hodges–Lehmann estimates with exact signed-rank intervals, which need six "
    "datasets; slopes and shares have Student's intervals. The p of a rank is the share of "
    "resamples outside the claimed places. The intervals shown are not corrected for the "
    f"number of checks. A difference of F1 within {MARGIN} counts as equal."
)


def _scope(study: Study) -> list[str]:
    measured = [outcome.measured for checks in outcomes(study).values() for outcome in checks]
    datasets = {dataset for one in measured for dataset in one.datasets}
    methods = list(dict.fromkeys(method for one in measured for method in one.methods))
    own = [note for one in measured for note in one.notes]
    return [*notes.scope(study, datasets, methods, metrics=names.MEASURES), *dict.fromkeys(own)]


def _effect(outcome: Outcome) -> dict[str, float]:
    effect = outcome.measured.effect
    return {"effect": effect.estimate, "low": effect.low, "high": effect.high, "datasets": effect.n}


def tally(checks: Sequence[Outcome]) -> str:
    held = sum(outcome.verdict == verdicts.REPRODUCED for outcome in checks)
    failed = sum(outcome.verdict == verdicts.NOT_REPRODUCED for outcome in checks)
    return f"{held} of {names.counted(len(checks), 'check')} held" + (
        f", {failed} failed" if failed else ""
    )


def printed_verdict(key: str) -> str:
    """What the same rule makes of the paper's own numbers; empty if it prints none."""
    checks = outcomes(printed_study())[key]
    tested = any(outcome.measured.effect.n for outcome in checks)
    return verdicts.overall(checks) if tested else ""


def claims(study: Study) -> Table:
    records = []
    for claim in CLAIMS:
        checks = outcomes(study)[claim.key]
        weakest = verdicts.weakest(checks)
        record = {"claim": claim.key, "statement": claim.statement}
        record["verdict"] = verdicts.overall(checks)
        if not study.printed:
            record["from print"] = printed_verdict(claim.key) or "no numbers"
        record["checks"] = f"{tally(checks)} ({claim.test})"
        record["weakest check"] = f"{weakest.check.what}, claimed {weakest.check.claimed}."
        record["weakest check"] += f" {weakest.remark}".rstrip()
        records.append(record | _effect(weakest))
    caption = "Each claim, with the check that is worst for it and that check's interval."
    if not study.printed:
        caption += " The verdict from print applies the same rule to the papers' own numbers."
    prose = {"statement": 24, "verdict": 12, "from print": 12, "checks": 14, "weakest check": 28}
    body, scope = from_records(records, "claim"), [*verdicts.RULE, *_scope(study)]
    return Table(caption, body, scope, _EFFECT, {"datasets": COUNT}, prose=prose)


def checks(study: Study) -> Table:
    records = [
        {"claim": key, "check": outcome.check.what, "claimed": str(outcome.check.claimed)}
        | _effect(outcome)
        | {"p": outcome.measured.effect.p, "budget": outcome.measured.budget or np.nan}
        | {"verdict": outcome.verdict, "remark": outcome.remark}
        for key, found in outcomes(study).items()
        for outcome in found
    ]
    caption = f"{names.counted(len(records), 'check')}. {_ESTIMATES}"
    specs = {"datasets": COUNT, "budget": COUNT, "p": P_VALUE}
    prose = {"check": 32, "claimed": 14, "verdict": 14, "remark": 26}
    body = from_records(records, "claim", "check")
    return Table(caption, body, _scope(study), _EFFECT, specs, prose=prose)
