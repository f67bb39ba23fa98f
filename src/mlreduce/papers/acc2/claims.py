"""The claims of the ACC2 paper, each as a list of checks."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from mlreduce import stats
from mlreduce.papers.acc2 import contests, sets
from mlreduce.report import names
from mlreduce.report.study import Study
from mlreduce.report.verdicts import PAIRED, POSITIVE, Check, Claim, Measured, Range

SHARE = "share by dataset"


def _measured(study: Study, estimate: Callable[..., stats.Effect], datasets: pd.Index) -> Measured:
    fewer = contests.shared_folds(study, contests.verdict_protocol(study))
    return Measured(estimate(), list(datasets), notes=fewer, estimate=estimate)


def ranker_lead(study: Study, ranker: str, rival: str, metric: str) -> Measured:
    """How far one ranker is better than another, in the mean over percentages."""
    means = contests.by_dataset(study, contests.verdict_protocol(study), metric, (ranker, rival))
    scores = names.oriented(contests.complete_for(means, (ranker, rival)), metric)
    return _measured(study, partial(stats.shift, scores[rival], scores[ranker]), scores.index)


def _share(study: Study, won: pd.Series) -> Measured:
    counts = won.groupby("dataset").agg(["sum", "size"])
    return _measured(study, partial(stats.share, counts["sum"], counts["size"]), counts.index)


def contests_won(study: Study) -> Measured:
    """The share of contests, under BR and under LP, in which ACC2 is best or tied."""
    protocol = contests.verdict_protocol(study)
    won = [contests.winners(study, protocol, kind)[f"acc2-{kind}"] for kind in sets.TRIPLES]
    return _share(study, pd.concat(won))


def rows_led(study: Study) -> Measured:
    """The share of dataset and metric pairs in which no BR ranker wins more often than ACC2.

    This count is the kindest to the paper: by it, the printed tables give the 80%.
    """
    shares = contests.win_shares(study, contests.verdict_protocol(study), "br").round(9)
    return _share(study, shares["acc2-br"] == shares.max(axis=1))


def _claims() -> list[Claim]:
    four_in_five, label = Range(low=0.8), sets.PRINTED_RANKERS
    claims = [
        Claim(
            "ACC2 1",
            "ACC2 beats IG and RF in 80% of cases.",
            SHARE,
            [Check("Share of datasets × metrics that it leads under BR", rows_led, four_in_five)],
            evidence="acc2_wins",
            cause=("where our scores differ from print", "print_acc2"),
        ),
    ]
    for letter, (kind, (*rivals, acc2)) in zip("ab", sets.TRIPLES.items(), strict=True):
        checks = [
            Check(
                f"{names.heading(metric)}: lead of {label[acc2]} over {label[rival]}",
                partial(ranker_lead, ranker=acc2, rival=rival, metric=metric),
                POSITIVE,
            )
            for rival in rivals
            for metric in sets.FIVE_METRICS
        ]
        statement = f"Under {kind.upper()}, ACC2 is better than IG and RF in all five metrics."
        cause = ("the classifier and the percentage kept", "acc2_classifiers")
        claims.append(
            Claim(f"ACC2 2{letter}", statement, PAIRED, checks, None, "acc2_by_dataset", cause)
        )
    return claims


CLAIMS = _claims()
