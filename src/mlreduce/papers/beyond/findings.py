"""What the study finds about the compact model."""

from contextlib import suppress

from mlreduce.report.findings import (
    Finding,
    beside_duel,
    duel,
    joined,
    leading_scores,
    on_datasets,
    standing,
)
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import with_interval

_COMPACT = "compact-ml-knn"


def quality(study: Study) -> Finding:
    rivals = [*study.methods("baseline")[:1], "ml-knn-paris-auto"]
    duels = list(possible(rivals, lambda rival: duel(study, _COMPACT, rival)).values())
    first = duels[0]
    # Each rival's mean stands beside the same mean of the compact model.
    duels = [one for one in duels if one.is_on_those_of(first)]
    headline = standing({study.label(one.rival): one.lead for one in duels})
    others = [f"{one.theirs:.3f} for {study.label(one.rival)}" for one in duels]
    text = (
        f"On {first.on}, its mean of the three F1s is {first.ours:.3f}, against {joined(others)}."
    )
    text += beside_duel(study, [_COMPACT, *(one.rival for one in duels)])
    with suppress(NotApplicable):
        removed = leading_scores(study, study.means("row_reduction", [_COMPACT]))[0]
        text += f" It keeps {1 - removed[_COMPACT].mean():.0%} of the rows."
    return Finding(f"The compact model {headline}.", text, "beyond_means", ["beyond_ablation"])


def choice_of_rows(study: Study) -> Finding:
    against = duel(study, _COMPACT, "compact-random")
    headline = f"Its choice of rows {standing({'a random one': against.lead})}."
    text = f"On {against.on} its lead is {with_interval(against.lead)}"
    with suppress(NotApplicable):
        whole = duel(study, _COMPACT, "compact-all-rows").lead
        text += f"; over keeping all rows, {with_interval(whole)}"
        text += on_datasets(whole, against.lead.n)
    return Finding(headline, f"{text}.", "beyond_ablation")


FINDINGS = [quality, choice_of_rows]
