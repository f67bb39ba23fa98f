"""Findings: plain sentences whose numbers, and whose wording, come from the scores.

A chapter's `findings.py` has `FINDINGS`, a list of functions from a study to a `Finding`. One that
raises `NotApplicable` is left out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pandas as pd

from mlreduce.report import names, verdicts
from mlreduce.report.chapter import Chapter
from mlreduce.report.claims import judged, shared_view
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import with_interval
from mlreduce.stats import Effect, shift

_MOST_OWN = 3
_UNCLEAR = "does not clearly differ from"


class Finding(NamedTuple):
    """An answer in a sentence, its numbers in one or two more, and the outputs that show them."""

    headline: str
    text: str
    evidence: str
    further: Sequence[str] = ()


Finder = Callable[[Study], Finding]


def found(study: Study, finders: Iterable[Finder]) -> list[Finding]:
    """Those of the findings that the study has scores for."""
    held = []
    for finder in finders:
        with suppress(NotApplicable):
            held.append(finder(study))
    return held


def of_chapter(study: Study, chapter: Chapter) -> list[Finding]:
    module = chapter.module("findings")
    return found(shared_view(study).seen_by(chapter), module.FINDINGS) if module else []


def answer(study: Study, chapter: Chapter) -> Finding | None:
    """The first of the chapter's answers to its question that the study has scores for."""
    finders = getattr(chapter.module("findings"), "ANSWERS", [])
    return next(iter(found(shared_view(study).seen_by(chapter), finders)), None)


def by_sign(effect: Effect, above: str, below: str, unclear: str) -> str:
    """The wording that the effect's 95% interval supports."""
    return above if effect.low > 0 else below if effect.high < 0 else unclear


def joined(parts: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def standing(leads: Mapping[str, Effect]) -> str:
    """Such as "beats A and B, and trails C", from a method's leads by the names of its rivals."""
    rivals = defaultdict(list)
    for rival, lead in leads.items():
        rivals[by_sign(lead, "beats", "trails", _UNCLEAR)].append(rival)
    return ", and ".join(
        f"{verb} {joined(named, 'or' if verb == _UNCLEAR else 'and')}"
        for verb, named in rivals.items()
    )


def on_datasets(effect: Effect, stated: int) -> str:
    """Words to add if holes leave an effect with another number of datasets than the one stated."""
    return "" if effect.n == stated else f" on {names.counted(effect.n, 'dataset')}"


def leading_datasets(study: Study, among: Iterable[str]) -> tuple[list[str], str]:
    """The held-out ones of these datasets, or else all of them; and "5 held-out datasets"."""
    datasets, development = list(among), set(study.facts["development_datasets"])
    held_out = [dataset for dataset in datasets if dataset not in development]
    kind = "" if not development else "held-out " if held_out else "development "
    chosen = held_out or datasets
    return chosen, names.counted(len(chosen), f"{kind}dataset")


def leading_scores(study: Study, scores: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """By the families that had no part in development; without any, by the leading datasets."""
    families = study.by_new_family(scores)
    if len(families) and study.facts["development_datasets"]:
        return families, f"{len(families)} new famil{'y' if len(families) == 1 else 'ies'}"
    datasets, on = leading_datasets(study, scores.index)
    return scores.loc[datasets], on


def in_that_order(means: Mapping[str, Sequence[float]]) -> str:
    """A sentence that gives, by metric, the means of the methods that were just named."""
    said = [
        f"{names.title(metric)} {joined([f'{one:.3f}' for one in values])}"
        for metric, values in means.items()
        if not pd.isna(list(values)).any()
    ]
    return f" In that order: {'; '.join(said)}." if said else ""


def beside_f1(
    study: Study, methods: Sequence[str], part: Callable[[pd.DataFrame], pd.DataFrame] | None = None
) -> str:
    """What F1 can hide, on `part` of the datasets."""
    means = {}
    for metric in names.BESIDE_F1:
        with suppress(NotApplicable):
            scores = study.complete(metric, methods)
            means[metric] = list((part(scores) if part else scores).mean().reindex(methods))
    return in_that_order(means)


class Duel(NamedTuple):
    """A method's mean beside a rival's, on the same folds. `on` counts the rows of `scores`."""

    rival: str
    ours: float
    theirs: float
    lead: Effect
    scores: pd.DataFrame
    on: str

    def is_on_those_of(self, other: "Duel") -> bool:
        return self.scores.index.equals(other.scores.index)


def duel(study: Study, method: str, rival: str, metric: str = "quality") -> Duel:
    """On the leading scores. A positive `lead` favours `method`, also in a loss."""
    scores, on = leading_scores(study, study.complete(metric, [method, rival]))
    better = names.oriented(scores, metric)
    lead = shift(better[rival], better[method])
    return Duel(rival, scores[method].mean(), scores[rival].mean(), lead, scores, on)


def beside_duel(study: Study, methods: Sequence[str]) -> str:
    return beside_f1(study, methods, lambda scores: leading_scores(study, scores)[0])


def _of_own_method(method: str, study: Study) -> Finding:
    """Against the strongest other method, of those that have all its datasets if any does."""
    others = [one for one in study.methods() if one != method] or [method]
    duels = possible(others, partial(duel, study, method)).values()
    best = max(duels, key=lambda one: (len(one.scores), one.theirs - one.ours))
    result = standing({study.label(best.rival): best.lead})
    headline = f"{study.label(method)} {result}, its strongest rival."
    text = (
        f"On {best.on}, its mean of the three F1s is {best.ours:.3f} against {best.theirs:.3f}; "
        f"its lead is {with_interval(best.lead)}."
    )
    return Finding(headline, text + beside_duel(study, [method, best.rival]), "all_means")


def of_own_methods(study: Study) -> list[Finding]:
    """Of the first few, so that the front page stays short."""
    return found(study, [partial(_of_own_method, one) for one in study.methods("own")[:_MOST_OWN]])


def claims_tally(study: Study, paper: str, claims: Sequence[verdicts.Claim]) -> str:
    """How many of a paper's claims hold, fail and stay open, as a headline."""
    outcomes = [judged(study, claim) for claim in claims]
    if not any(outcome.measured.effect.n for checks in outcomes for outcome in checks):
        raise NotApplicable(f"There are no scores that test the claims of {paper}.")
    counts = Counter(map(verdicts.overall, outcomes))
    verbs = {
        verdicts.REPRODUCED: ("holds", "hold"),
        verdicts.NOT_REPRODUCED: ("fails", "fail"),
        verdicts.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
    }
    if len(counts) == 1:
        return f"All {len(claims)} of {paper}'s claims {verbs[next(iter(counts))][1]}."
    parts = [f"{counts[key]} {verb[counts[key] > 1]}" for key, verb in verbs.items() if counts[key]]
    return f"Of {paper}'s {len(claims)} claims, {joined(parts)}."
