"""What the coreset keeps, whom it beats, and whom else it serves."""

import pandas as pd

from mlreduce import stats
from mlreduce.papers.coreset import equal_bytes, tables
from mlreduce.papers.coreset.equal_bytes import CORESET, LINEAR
from mlreduce.papers.grid import lines
from mlreduce.report import names
from mlreduce.report.figures import size_curves
from mlreduce.report.findings import Finding, by_sign, in_that_order, joined
from mlreduce.report.study import NotApplicable, Study
from mlreduce.results.tables import UNREDUCED

_OURS, _RANDOM, _ALL = (CORESET, 0.1), (lines.RANDOM, 0.1), (UNREDUCED, 1)


def _at_a_tenth(study: Study) -> tuple[pd.DataFrame, str]:
    quality, (_, on) = equal_bytes.means(study, LINEAR), equal_bytes.rows_before(study, LINEAR)
    if _OURS not in quality or _RANDOM not in quality:
        raise NotApplicable("The grid lacks the coreset or random rows at a tenth.")
    return quality, on


def _beside_f1(study: Study) -> str:
    means = {one: equal_bytes.means(study, LINEAR, one).mean() for one in names.BESIDE_F1}
    return in_that_order({one: list(means[one].reindex([_OURS, _RANDOM, _ALL])) for one in means})


def a_tenth(study: Study) -> Finding:
    quality, on = _at_a_tenth(study)
    ours, random, whole = quality[[_OURS, _RANDOM, _ALL]].mean()
    text = (
        f"On {on}, {study.label(LINEAR)} scores {ours:.3f} on the coreset, {random:.3f} on a "
        f"random tenth of the rows, and {whole:.3f} on all data."
    )
    text += _beside_f1(study)
    text += tables.on_new_families(study)
    share = ours / (whole or 1)
    headline = f"A tenth of the bytes, spent on rows and features, keeps {share:.0%} of the F1."
    return Finding(headline, text, "coreset_means", ["coreset_shares"])


def against_rivals(study: Study) -> Finding:
    found, (_, on) = equal_bytes.tests(study, LINEAR), equal_bytes.rows_before(study, LINEAR)
    beaten = (found["clear"] & (found["estimate"] > 0)).groupby(found["rival"], sort=False).all()
    text = f"This is by Holm's test, before {study.label(LINEAR)}, on {on}."
    if others := [size_curves.label(study, one) for one in beaten.index[~beaten]]:
        text += f" It is not clearly ahead, at every size, of {joined(others, 'or')}."
        least = found["its bytes"][found["rival"].isin(beaten.index[~beaten])].min()
        text += f" None of these gets below {least:.0%} of the bytes on average."
    headline = f"At equal bytes, the coreset beats {beaten.sum()} of {len(beaten)} rivals."
    return Finding(headline, text, "coreset_rivals")


def other_learners(study: Study) -> Finding:
    scores, on = tables.learner_scores(study)
    means = scores.mean().unstack("method")
    if CORESET not in means:
        raise NotApplicable("The experiment `transfer` lacks the coreset.")
    gains = (means[CORESET] - means[lines.RANDOM]).drop(LINEAR, level="classifier", errors="ignore")
    if gains.empty:
        raise NotApplicable("The experiment `transfer` has no other learner.")
    parts = [
        f"{gain:+.3f} before {study.label(classifier)}" + f" under {noise:.0%} noise" * bool(noise)
        for (noise, classifier), gain in zip(gains.index, gains, strict=True)
    ]
    verb = "also serves" if (gains > 0).all() else "does not serve all"
    text = f"On {on}, its mean gain over a random tenth of the rows is {joined(parts)}."
    return Finding(
        f"The coreset {verb} learners that it was not chosen with.", text, "coreset_learners"
    )


def in_short(study: Study) -> Finding:
    quality, on = _at_a_tenth(study)
    ours, random = quality[[_OURS, _RANDOM]].mean() / (quality[_ALL].mean() or 1)
    advice = by_sign(
        stats.shift(quality[_RANDOM], quality[_OURS]), "our coreset", "random rows", "random rows"
    )
    text = (
        f"On {on}, the coreset in a tenth of the bytes keeps {ours:.0%} of the mean F1, and a "
        f"random tenth of the rows {random:.0%} of what all data gives.{_beside_f1(study)}"
    )
    return Finding(f"To shrink the data of a linear model, {advice}.", text, "coreset_means")


ANSWERS = [in_short]
FINDINGS = [a_tenth, against_rivals, other_learners]
