"""What the study finds about ACC2."""

from mlreduce import stats
from mlreduce.papers.acc2 import classifiers, contests
from mlreduce.papers.acc2.claims import CLAIMS, contests_won, ranker_lead, rows_led
from mlreduce.papers.acc2.classifiers import ACC2, RANDOM
from mlreduce.report import names
from mlreduce.report.findings import (
    Finding,
    by_sign,
    claims_tally,
    in_that_order,
    joined,
    on_datasets,
    standing,
)
from mlreduce.report.study import Study, possible
from mlreduce.report.table import with_interval

_CONTROLS = {"random-ranking": "a random ranking", contests.ALL_FEATURES: "keeping all features"}


def claims(study: Study) -> Finding:
    headline, share = claims_tally(study, "ACC2", CLAIMS), contests_won(study).effect
    interval = f" ({share.low:.0%} to {share.high:.0%})" if share.n > 1 else ""
    text = (
        f"Against information gain and ReliefF it is best or tied in {share.estimate:.0%} of "
        f"cases{interval} on {names.counted(share.n, 'dataset')}. The paper claims 80%. "
        f"Counting a dataset and a metric as one case gives {rows_led(study).effect.estimate:.0%}."
    )
    return Finding(headline, text, "acc2_wins", ["verdicts"])


def controls(study: Study) -> Finding:
    leads = possible(_CONTROLS, lambda one: ranker_lead(study, "acc2-br", one, "f1_micro").effect)
    result = standing({_CONTROLS[rival]: lead for rival, lead in leads.items()})
    counted = next(iter(leads.values())).n
    sizes = [with_interval(lead) + on_datasets(lead, counted) for lead in leads.values()]
    text = (
        f"On {names.counted(counted, 'dataset')}, with features scored label by label, its lead "
        f"is {' and '.join(sizes)}{' respectively' * (len(sizes) > 1)}."
    )
    return Finding(
        f"Before ML-kNN, in micro-F1 over all percentages, ACC2 {result}.", text, "acc2_controls"
    )


def by_percentage(study: Study) -> Finding:
    scores, said = classifiers.means(study, "f1_micro"), []
    for classifier, part in scores.groupby("classifier", sort=False):
        clear = [
            str(percent)
            for percent, one in part.groupby("percent")
            if stats.shift(one[RANDOM], one[ACC2]).low > 0
        ]
        at = f"{joined(clear)}%" if clear else "no percentage"
        said.append(f"before {study.label(str(classifier))} at {at}")
    place = scores.index.unique("classifier")[-1], scores.index.unique("percent").min()
    shown = [one for one in classifiers.QUOTED if one in scores]
    means = {
        metric: classifiers.means(study, metric).loc[place[0]].loc[place[1]][shown].mean()
        for metric in ("f1_micro", *names.BESIDE_F1)
    }
    labels, first = contests.ranker_labels(study), means.pop("f1_micro")
    named = joined([f"{mean:.3f} with {labels.get(one, one)}" for one, mean in first.items()])
    text = (
        f"With {place[1]}% of the features, "
        f"{study.label(place[0])} has a micro-F1 of {named}.{in_that_order(means)}"
    )
    headline = f"In micro-F1, ACC2 beats a random ranking {'; '.join(said)}."
    return Finding(headline, text, "acc2_percentages")


def in_short(study: Study) -> Finding:
    share = rows_led(study).effect
    headline = by_sign(
        share._replace(low=share.low - 0.8, high=share.high - 0.8),
        "Yes, as often as its paper says.",
        "Not as its paper says.",
        "The scores cannot tell.",
    )
    text = (
        f"Before ML-kNN it beats or ties information gain and ReliefF in {share.estimate:.0%} of "
        f"cases on {names.counted(share.n, 'dataset')}, by the count that gives its paper 80%."
    )
    return Finding(headline, text, "acc2_wins")


ANSWERS = [in_short, claims]
FINDINGS = [claims, by_percentage, controls]
