"""The rule that turns effects into verdicts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlreduce.report import folds, names
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import with_interval
from mlreduce.stats import LEVEL, Effect

REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"
VERBS = {REPRODUCED: "holds", INCONCLUSIVE: "is open", NOT_REPRODUCED: "fails"}
PAIRED = "signed ranks"
# Differences of F1 up to this size count as "equal", "stable" or "does not fall".
MARGIN = 0.02
# How far the number of datasets that a check lacks is extrapolated.
_MOST_TIMES_THE_DATASETS = 10
NO_EFFECT = Effect(np.nan, np.nan, np.nan, np.nan, 0)
RULE = (
    "A claim is split into checks. Each check is an effect over datasets, with a 95% interval and "
    "the range that the claim asserts. It is reproduced if the interval lies inside that range, "
    "not reproduced if it lies outside, and otherwise inconclusive.",
    "A place among the best is judged by a bootstrap of mean ranks over datasets.",
    "A claim is reproduced if all its checks are, not reproduced if any is not, and otherwise "
    "inconclusive. As one check is enough for that, a check fails only if its interval still lies "
    "outside after Bonferroni's correction for the claim's number of checks.",
    "Where we ran other readings of the paper, a claim fails only if it fails under each of them. "
    "A check that a reading does not change keeps its outcome from the whole study.",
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
    remark: str = ""
    # Gives the effect with an interval at another `level`.
    estimate: Callable[..., Effect] | None = None


class UnequalBudgets(NotApplicable):
    """No run compares two searches at one budget."""


@dataclass(frozen=True)
class Check:
    what: str
    measure: Callable[[Study], Measured]
    claimed: Range
    # Sweeps are on no budget curve, so they cannot be repeated at the full budget.
    repeatable: bool = True
    # Whether the claim's other readings change the methods that this check compares.
    turns_on_reading: bool = True


class Claim(NamedTuple):
    """`readings` gives, by name, the studies in which an open choice is made otherwise.

    `evidence` is the output with its scores. `cause` says what its verdict may turn on, and names
    the output that looks into that.
    """

    key: str
    statement: str
    test: str
    checks: Sequence[Check]
    readings: Callable[[Study], Mapping[str, Study]] | None = None
    evidence: str = "verdicts_checks"
    cause: tuple[str, str] | None = None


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


def lack(effect: Effect, claimed: Range) -> str:
    """Why an interval decides nothing, and how many datasets would: it narrows with their root."""
    if np.isinf(effect.low):
        return f"Lacks datasets: there is no interval from {effect.n}."
    ends = [(bound, effect.low if bound < effect.estimate else effect.high) for bound in claimed]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = [np.divide(end - effect.estimate, bound - effect.estimate) for bound, end in ends]
    needed, most = effect.n * np.abs(ratios).max() ** 2, _MOST_TIMES_THE_DATASETS * effect.n
    if not needed <= most:
        return f"Lacks a clear effect: one so near the bound needs over {most} datasets."
    verb = "confirm" if claimed.low < effect.estimate < claimed.high else "refute"
    return f"Lacks datasets: at this effect, about {5 * int(needed // 5 + 1)} would {verb} it."


def _outcome(check: Check, study: Study) -> Outcome:
    measured = check.measure(study)
    verdict = place(measured.effect, check.claimed)
    lacking = lack(measured.effect, check.claimed) if verdict == INCONCLUSIVE else ""
    return Outcome(check, measured, verdict, f"{measured.remark} {lacking}".strip())


def _at_full_budget(check: Check, study: Study) -> tuple[Outcome, str] | None:
    """The check at the end of the budget curve, and the datasets and folds that this has."""
    if not check.repeatable:
        return None
    try:
        outcome = _outcome(check, study.at_full_budget)
    except NotApplicable:
        return None
    held = study.at_full_budget.scores.groupby("dataset")["fold"].nunique()
    datasets = names.counted(outcome.measured.effect.n, "dataset")
    return outcome, f"{datasets} and {folds.span(held)} of {study.planned_folds} folds"


def _after_cut_budget(outcome: Outcome, study: Study) -> Outcome:
    """A failure under a cut budget stands only if the full budget repeats it."""
    verdict, again = INCONCLUSIVE, ""
    if found := _at_full_budget(outcome.check, study):
        full, scope = found
        again = f" At the full budget, on {scope}: {with_interval(full.measured.effect)}."
        verdict = NOT_REPRODUCED if full.verdict == NOT_REPRODUCED else INCONCLUSIVE
    why = "Lacks the full budget. Fails" if verdict == INCONCLUSIVE else "Fails"
    return outcome._replace(verdict=verdict, remark=f"{why} under a cut budget.{again}")


def judge(check: Check, study: Study) -> Outcome:
    try:
        outcome = _outcome(check, study)
    except UnequalBudgets as reason:
        if not (found := _at_full_budget(check, study)):
            return Outcome(
                check, Measured(NO_EFFECT), INCONCLUSIVE, f"Lacks equal budgets. {reason}"
            )
        full, scope = found
        why = "Lacks equal budgets" if full.verdict == INCONCLUSIVE else "The budgets differ"
        remark = f"{why}, so this is the full budget on {scope}. {full.remark}"
        return full._replace(remark=remark.strip())
    except NotApplicable as reason:
        return Outcome(check, Measured(NO_EFFECT), INCONCLUSIVE, f"Lacks scores. {reason}")
    budget = outcome.measured.budget
    if outcome.verdict == REPRODUCED or budget is None or budget >= names.FULL_BUDGET:
        return outcome
    if outcome.verdict == INCONCLUSIVE:
        return outcome._replace(remark=f"{outcome.remark} Its budget is also cut.")
    return _after_cut_budget(outcome, study)


def overall(outcomes: Sequence[Outcome]) -> str:
    verdicts = {outcome.verdict for outcome in outcomes}
    if NOT_REPRODUCED in verdicts:
        return NOT_REPRODUCED
    return REPRODUCED if verdicts == {REPRODUCED} else INCONCLUSIVE


def _corrected(outcome: Outcome, checks: int) -> Outcome:
    if outcome.verdict != NOT_REPRODUCED or not outcome.measured.estimate:
        return outcome
    effect = outcome.measured.estimate(level=LEVEL / checks)
    if place(effect, outcome.check.claimed) == NOT_REPRODUCED:
        return outcome
    remark = f"{outcome.remark} It fails alone, but not after correction for {checks} checks."
    return outcome._replace(verdict=INCONCLUSIVE, remark=remark.strip())


def judge_checks(checks: Sequence[Check], study: Study) -> list[Outcome]:
    return [_corrected(judge(check, study), len(checks)) for check in checks]


def _by_reading(claim: Claim, study: Study, whole: Sequence[Outcome]) -> dict[str, str]:
    """The claim's verdict under each reading that has scores for it.

    Readings have fewer datasets, which must not excuse a check that they leave as it is.
    """
    try:
        views = claim.readings(study) if claim.readings else {}
    except NotApplicable:
        return {}
    kept, found = [one for one in whole if not one.check.turns_on_reading], {}
    for name, view in views.items():
        changed = [one for one in judge_checks(claim.checks, view) if one.check.turns_on_reading]
        if any(one.measured.effect.n for one in changed):
            found[name] = overall(kept + changed)
    return found


def judge_claim(claim: Claim, study: Study) -> list[Outcome]:
    outcomes = judge_checks(claim.checks, study)
    others = _by_reading(claim, study, outcomes)
    said = [
        f"It {verb} under: {'; '.join(held)}."
        for verdict, verb in VERBS.items()
        if (held := [name for name in others if others[name] == verdict])
    ]
    if {*others.values()} - {NOT_REPRODUCED}:
        outcomes = list(map(_excused, outcomes))
    return [one._replace(remark=" ".join(filter(None, [one.remark, *said]))) for one in outcomes]


def _excused(outcome: Outcome) -> Outcome:
    if outcome.verdict != NOT_REPRODUCED:
        return outcome
    remark = f"{outcome.remark} It fails under our reading."
    return outcome._replace(verdict=INCONCLUSIVE, remark=remark.strip())


def weakest(outcomes: Sequence[Outcome]) -> Outcome:
    """Of the checks that decide the verdict, the one whose estimate is worst for the claim."""

    def room(outcome: Outcome) -> float:
        estimate, claimed = outcome.measured.effect.estimate, outcome.check.claimed
        return (
            np.inf if np.isnan(estimate) else min(estimate - claimed.low, claimed.high - estimate)
        )

    verdict = overall(outcomes)
    return min((outcome for outcome in outcomes if outcome.verdict == verdict), key=room)
