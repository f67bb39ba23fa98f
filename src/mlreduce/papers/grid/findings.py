"""What the grid finds: which reducers beat random rows, before which classifier."""

import pandas as pd

from mlreduce import stats
from mlreduce.papers.grid import gains, lines, ranks
from mlreduce.report import names
from mlreduce.report.figures import size_curves
from mlreduce.report.findings import Finding, in_that_order, joined
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import with_interval
from mlreduce.stats import Effect


def _winners(found: pd.DataFrame) -> pd.DataFrame:
    return found[found["clear"] & (found["estimate"] > 0)].sort_values("estimate", ascending=False)


def against_random(study: Study) -> Finding:
    found, (_, on) = gains.gains(study), lines.leading_rows(study)
    won = _winners(found)
    if not stats.can_pass_holm(
        int(found["n"].max()), int(found["classifier"].value_counts().max())
    ):
        text = f"On {on}, even a win on all of them would not pass Holm's test."
        return Finding("The grid has too few datasets for an answer.", text, "grid_gains")
    headline = (
        f"Of {found['reducer'].nunique()} reducers, {won['reducer'].nunique() or 'none'} clearly "
        "beat as many random rows, at some size and before some classifier."
    )
    tops = won.drop_duplicates("classifier")
    parts = [
        f"{gain:+.3f} before {study.label(classifier)} ({name})"
        for gain, classifier, name in zip(
            tops["estimate"], tops["classifier"], gains.entry_names(study, tops), strict=True
        )
    ]
    text = f"On {on}, the largest gains in the mean of the three F1s are {joined(parts)}."
    return Finding(
        headline, text if parts else f"This is on {on}.", "grid_gains", ["grid_gain_intervals"]
    )


def against_all_rows(study: Study) -> Finding:
    (best, top), on = (
        (row for _, row in ranks.best_pairs(study).iterrows()),
        lines.leading_rows(study)[1],
    )
    share = best["share"]
    text = (
        f"On {on}, the best pair of that size is {size_curves.label(study, best['method'])} before "
        f"{study.label(best['classifier'])}, with {best['quality']:.3f}. "
        f"{study.label(top['classifier'])} on all rows has {top['quality']:.3f}."
    )
    text += in_that_order({one: [best[one], top[one]] for one in names.BESIDE_F1})
    return Finding(
        f"A tenth of the rows keeps at best {share:.0%} of the F1.",
        text,
        "grid_best",
        ["grid_rows"],
    )


def before(classifier: str, study: Study) -> Finding:
    """Every reducer that wins before one classifier, at its best size, and those that lose."""
    found = gains.gains(study).query("classifier == @classifier")
    if found.empty:
        raise NotApplicable(f"The grid lacks {classifier}.")
    won = _winners(found).drop_duplicates("reducer")
    effects = map(Effect._make, won[list(Effect._fields)].to_numpy())
    named = zip(gains.entry_names(study, won), effects, strict=True)
    gained = [f"{name} by {with_interval(effect)}" for name, effect in named]
    lost = found[found["clear"] & (found["estimate"] < 0)]["reducer"].unique()
    text = f"At their best sizes: {'; '.join(gained)}. " * bool(gained)
    if len(lost):
        losers = joined([size_curves.label(study, one) for one in lost])
        text += f"Clearly worse than random at some size: {losers}."
    headline = f"Before {study.label(classifier)}, {len(won)} of {found['reducer'].nunique()} win."
    return Finding(headline, text.strip(), "grid_gains")


FINDINGS = [against_random, against_all_rows]
