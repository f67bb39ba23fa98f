"""The rule that turns effects into verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlreduce.report import names
from mlreduce.report.study import NotApplicable, Study
from mlreduce.stats import Effect

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"
PAIRED = "signed ranks"
# Differences of F1 up to this size count as "equal", "stable" or "does not fall".
MARGIN = 0.02
NO_EFFECT = Effect(np.nan, np.nan, np.nan, np.nan, 0)
RULE = (
    "A claim is split into checks. Each check is an effect over datasets, with a 95% interval and "
    "the range that the claim asserts. It is reproduced if the interval lies inside that range, "
    "not reproduced if it lies outside, and otherwise inconclusive.",
    "A claim is reproduced if all its checks are, not reproduced if any is not, and otherwise "
    "inconclusive.",
    "Two searches are compared at equal budgets only. If no run has them, the check uses the small "
    f"datasets at the full {names.FULL_BUDGET:,} evaluations.",
    "A check that fails under a cut budget is inconclusive, unless it also fails on the small "
    "datasets at the full budget.",
)


class Range(NamedTuple):
    """The open interval of effects that a claim asserts."""

    low: float = -np.inf
    high: float = np.inf

    def __str__(self) -> str:
        if np.isinf(self.high):
            return f"above {self.low:g}".replace("-", "−")
        text = f"below {self.high:g}" if np.isinf(self.low) else f"{self.low:g} to {self.high:g}"
        return text.replace("-", "−")


POSITIVE = Range(low=0)


class Measured(NamedTuple):
    """An effect, the datasets behind it, and the smallest budget of the searches in it."""

    effect: Effect
    datasets: Sequence[str] = ()
    budget: int | None = None
    methods: Sequence[str] = ()
    # What the notes on `methods` cannot say, because it is not in scores.csv.
    notes: Sequence[str] = ()


class UnequalBudgets(NotApplicable):
    """No run compares two searches at one budget."""


@dataclass(frozen=True)
class Check:
    what: str
    measure: Callable[[Study], Measured]
    claimed: Range
    # Sweeps are on no budget curve, so they cannot be repeated at the full budget.
    repeatable: bool = True


class Claim(NamedTuple):
    key: str
    statement: str
    test: str
    checks: list[Check]


class Outcome(NamedTuple):
    check: Check
    measured: Measured
    verdict: str
    remark: str = ""


def place(effect: Effect, claimed: Range) -> str:
    if claimed.low < effect.low and effect.high < claimed.high:
        return REPRODUCED
    if effect.high <= claimed.low or effect.low >= claimed.high:
        return NOT_REPRODUCED
    return INCONCLUSIVE


def _outcome(check: Check, study: Study) -> Outcome:
    measured = check.measure(study)
    remark = "Too few datasets for an interval." if np.isinf(measured.effect.low) else ""
    return Outcome(check, measured, place(measured.effect, check.claimed), remark)


def _at_full_budget(check: Check, study: Study) -> Outcome:
    try:
        if check.repeatable:
            return _outcome(check, study.at_full_budget)
    except NotApplicable:
        pass
    return Outcome(check, Measured(NO_EFFECT), INCONCLUSIVE, "No run at the full budget.")


def judge(check: Check, study: Study) -> Outcome:
    try:
        outcome = _outcome(check, study)
    except UnequalBudgets:
        full = _at_full_budget(check, study)
        remark = full.remark or "Judged on the small datasets."
        return full._replace(remark=f"The budgets differ. {remark}")
    except NotApplicable as reason:
        return Outcome(check, Measured(NO_EFFECT), INCONCLUSIVE, str(reason))
    budget = outcome.measured.budget
    if outcome.verdict != NOT_REPRODUCED or budget is None or budget >= names.FULL_BUDGET:
        return outcome
    full = _at_full_budget(check, study)
    effect = full.measured.effect
    again = full.remark or (
        f"At the full budget, on {names.counted(effect.n, 'dataset')}: {effect.estimate:+.3f} "
        f"({effect.low:+.3f} to {effect.high:+.3f})."
    ).replace("-", "−")
    verdict = NOT_REPRODUCED if full.verdict == NOT_REPRODUCED else INCONCLUSIVE
    return outcome._replace(verdict=verdict, remark=f"Fails under a cut budget. {again}")


def overall(outcomes: Sequence[Outcome]) -> str:
    verdicts = {outcome.verdict for outcome in outcomes}
    if NOT_REPRODUCED in verdicts:
        return NOT_REPRODUCED
    return REPRODUCED if verdicts == {REPRODUCED} else INCONCLUSIVE


def weakest(outcomes: Sequence[Outcome]) -> Outcome:
    """Of the checks that decide the verdict, the one whose estimate is worst for the claim."""

    def room(outcome: Outcome) -> float:
        estimate, claimed = outcome.measured.effect.estimate, outcome.check.claimed
        return (
            np.inf if np.isnan(estimate) else min(estimate - claimed.low, claimed.high - estimate)
        )

    verdict = overall(outcomes)
    return min((outcome for outcome in outcomes if outcome.verdict == verdict), key=room)
