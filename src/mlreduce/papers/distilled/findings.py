"""What the study finds about the distilled model."""

from contextlib import suppress
from functools import partial

from mlreduce.metrics import METRICS
from mlreduce.papers.distilled.evidence import BASELINE, TENTH, TINY
from mlreduce.report import names
from mlreduce.report.findings import Finding, beside_duel, duel, joined, standing
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import with_interval


def quality(study: Study) -> Finding:
    tenth = duel(study, TENTH, BASELINE)
    result = standing({"the unreduced linear baseline": tenth.lead})
    text = (
        f"On {tenth.on}, its mean of the three F1s is {tenth.ours:.3f} against {tenth.theirs:.3f}, "
        f"a lead of {with_interval(tenth.lead)}."
    )
    text += beside_duel(study, [TENTH, BASELINE])
    with suppress(NotApplicable):
        if (tiny := duel(study, TINY, BASELINE)).is_on_those_of(tenth):
            text += f" In 2%, or 8 kB, its mean F1 is {tiny.ours:.3f}."
    return Finding(f"In 10% of the bytes, or 8 kB, it {result}.", text, "distilled_metrics")


def losses(study: Study) -> Finding:
    duels = possible(METRICS, partial(duel, study, TENTH, BASELINE))
    worse = [names.title(metric) for metric, one in duels.items() if one.lead.high < 0]
    held = duel(study, TENTH, BASELINE)
    behind = (held.scores[BASELINE] - held.scores[TENTH]).loc[lambda gap: gap > 0]
    headline = f"It trails that baseline on {len(behind) or 'none'} of {held.on}."
    text = f"The gap is widest on {behind.idxmax()}. " if len(behind) else ""
    text += f"Of {len(duels)} metrics, it is clearly worse in {joined(worse) or 'none'}."
    if loss := duels.get("hamming_loss"):
        text += f" Its mean Hamming loss is {loss.ours:.3f} against {loss.theirs:.3f}."
    return Finding(headline, text, "distilled_metrics")


FINDINGS = [quality, losses]
