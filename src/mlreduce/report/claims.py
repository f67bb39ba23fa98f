"""The claims of the two papers, each as a list of checks."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from mlreduce.report import effects, names
from mlreduce.report.study import Study
from mlreduce.report.verdicts import Check, Outcome, Range, judge

# Differences of F1 up to this size count as "equal", "stable" or "does not fall".
MARGIN = 0.02
POSITIVE, NEGATIVE, NO_WORSE = Range(low=0), Range(high=0), Range(low=-MARGIN)
PAIRED, REGRESSION, SHARE = "signed ranks", "regression on rank", "share by dataset"
_LABELS = names.PAPER_LABELS


class Claim(NamedTuple):
    key: str
    statement: str
    test: str
    checks: list[Check]


def _beats(method: str, rivals: Iterable[str], metrics: Iterable[str] = names.F1S) -> list[Check]:
    return [
        Check(
            f"{names.heading(metric)}: {_LABELS[method]} − {_LABELS[rival]}",
            partial(effects.lead, method=method, rival=rival, metric=metric),
            POSITIVE,
        )
        for rival in rivals
        for metric in metrics
    ]


def _sweep(what: str, chosen: str, other: str, metric: str, claimed: Range) -> Check:
    measure = partial(effects.sweep_lead, chosen=chosen, other=other, metric=metric)
    return Check(f"{names.heading(metric)}: {what}", measure, claimed, repeatable=False)


def _trends(characteristic: str, ranges: Iterable[Range]) -> list[Check]:
    return [
        Check(
            f"F1 gain of {_LABELS[classifier]}: highest {characteristic} − lowest",
            partial(effects.gain_trend, classifier=classifier, characteristic=characteristic),
            claimed,
        )
        for classifier, claimed in zip(names.WITH_PARIS, ranges, strict=True)
    ]


def _comparison_claims() -> list[Claim]:
    paris, leaders = "ml-knn-paris", ("cc-paris", "ml-knn-paris")
    others = [method for method in names.ELEVEN if method not in leaders]
    stated = {
        f"1{letter}": (f"PARIS improves {_LABELS[base]} in all three F1s.", _beats(form, [base]))
        for letter, (base, form) in zip("abc", names.WITH_PARIS.items(), strict=True)
    }
    for letter, rival in zip("abcd", names.ROW_SELECTORS, strict=True):
        statement = f"ML-kNN(PARIS) beats {_LABELS[rival]} in all three F1s."
        stated[f"2{letter}"] = (statement, _beats(paris, [rival]))
    stated["2e"] = (
        "ML-kNN(PARIS) reduces more than IS, COOP, HDLSBo and RUS.",
        _beats(paris, names.ROW_SELECTORS, ["reduction"]),
    )
    for letter, leader in zip("ab", leaders, strict=True):
        statement = f"{_LABELS[leader]} ranks in the best two in F1: it beats the other nine."
        stated[f"3{letter}"] = (statement, _beats(leader, others, ["f1"]))
    stated["3c"] = ("PARIS beats PARIS+LK in all three F1s.", _beats(paris, ["ml-knn-paris-lk"]))
    return [Claim(f"PARIS {key}", text, PAIRED, checks) for key, (text, checks) in stated.items()]


def _parameter_claims() -> list[Claim]:
    starts = ("undersampling − uniform", "curve == 'p-undersampling'", "curve == 'p-uniform'")
    alpha = (
        "(α > 0) − (α = 0)",
        "curve == 'alpha' and value > 0",
        "curve == 'alpha' and value == 0",
    )
    k = ("(k > 25) − (k = 25)", "curve == 'k' and value > 25", "curve == 'k' and value == 25")
    return [
        Claim(
            "PARIS 4a",
            "Undersampling initialisation reduces more than uniform, at equal quality.",
            PAIRED,
            [_sweep(*starts, "reduction", POSITIVE), _sweep(*starts, "quality", NO_WORSE)],
        ),
        Claim(
            "PARIS 4b",
            "α > 0 helps: it reduces more, at equal or better quality.",
            PAIRED,
            [_sweep(*alpha, "reduction", POSITIVE), _sweep(*alpha, "quality", NO_WORSE)],
        ),
        Claim(
            "PARIS 4c",
            "Quality is stable for k above 10.",
            PAIRED,
            [_sweep(*k, metric, Range(-MARGIN, MARGIN)) for metric in names.F1S],
        ),
    ]


def _dataset_claims() -> list[Claim]:
    little_reduction = [
        Check(
            f"Row reduction of {_LABELS[method]}",
            partial(effects.level, method=method, metric="row_reduction"),
            Range(high=0.05),
        )
        for method in names.EDITORS
    ]
    return [
        Claim(
            "PARIS 5a", "The gain grows with inputs.", REGRESSION, _trends("inputs", [POSITIVE] * 3)
        ),
        Claim("PARIS 5b", "The gain grows with CVIR.", REGRESSION, _trends("CVIR", [POSITIVE] * 3)),
        Claim(
            "PARIS 5c",
            "The gain falls with cardinality for ML-kNN and BR, but not for CC.",
            REGRESSION,
            _trends("LCard", [NEGATIVE, NEGATIVE, NO_WORSE]),
        ),
        Claim("PARIS 6", "Editing methods remove under 5% of the rows.", PAIRED, little_reduction),
    ]


def _acc2_claims() -> list[Claim]:
    four_in_five, label = Range(low=0.8), names.PRINTED_RANKERS
    claims = [
        Claim(
            "ACC2 1a",
            "ACC2 beats IG and RF in 80% of cases, a case being a dataset, metric and percentage.",
            SHARE,
            [Check("Share of contests won or tied", effects.acc2_contests, four_in_five)],
        ),
        Claim(
            "ACC2 1b",
            "ACC2 beats IG and RF in 80% of cases, a case being a dataset and metric under BR.",
            SHARE,
            [Check("Share of rows led or tied", effects.acc2_rows, four_in_five)],
        ),
    ]
    for letter, (kind, (*rivals, acc2)) in zip("ab", names.TRIPLES.items(), strict=True):
        checks = [
            Check(
                f"{names.heading(metric)}: lead of {label[acc2]} over {label[rival]}",
                partial(effects.ranker_lead, ranker=acc2, rival=rival, metric=metric),
                POSITIVE,
            )
            for rival in rivals
            for metric in names.RANKING_METRICS
        ]
        statement = f"Under {kind.upper()}, ACC2 is better than IG and RF in all five metrics."
        claims.append(Claim(f"ACC2 2{letter}", statement, PAIRED, checks))
    return claims


CLAIMS = [*_comparison_claims(), *_parameter_claims(), *_dataset_claims(), *_acc2_claims()]


@lru_cache(maxsize=2)
def outcomes(study: Study) -> dict[str, list[Outcome]]:
    """The outcome of every check, by the key of its claim."""
    return {claim.key: [judge(check, study) for check in claim.checks] for claim in CLAIMS}
