"""The claims of the PARIS paper, each as a list of checks."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris import chains, distances, gains, sets
from mlreduce.papers.paris.curves import sweep_budget
from mlreduce.report import effects, names
from mlreduce.report.study import NotApplicable, Study, with_derived
from mlreduce.report.verdicts import MARGIN, PAIRED, POSITIVE, Check, Claim, Measured, Range

NEGATIVE, NO_WORSE = Range(high=0), Range(low=-MARGIN)
REGRESSION, BOOTSTRAP = "regression on rank", "bootstrap of mean ranks"
_LABELS = sets.PAPER_LABELS


def _gain_trend(study: Study, classifier: str, characteristic: str) -> Measured:
    frame = gains.gains(study, classifier)
    methods = (classifier, sets.WITH_PARIS[classifier])
    return effects.measured(
        study, partial(gains.trend, frame, characteristic), frame.index, methods
    )


def _sweep_lead(study: Study, chosen: str, other: str, metric: str) -> Measured:
    """How far one part of the sweeps scores above another. Each is a query on curves.csv."""
    parts = [study.curves.query(query) for query in (other, chosen)]
    if any(part.empty for part in parts):
        raise NotApplicable("The sweeps lack the values that this check compares.")
    sides = [with_derived(part).groupby("dataset")[metric].mean() for part in parts]
    both = pd.concat(sides, axis=1).dropna()
    if both.empty:
        raise NotApplicable("The sweeps that this check compares share no dataset.")
    budget = sweep_budget(study, pd.concat(parts))
    shift = partial(stats.shift, *both.to_numpy().T)
    return Measured(shift(), list(both.index), budget, estimate=shift)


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
    measure = partial(_sweep_lead, chosen=chosen, other=other, metric=metric)
    return Check(f"{names.heading(metric)}: {what}", measure, claimed, repeatable=False)


def _trends(characteristic: str, ranges: Iterable[Range]) -> list[Check]:
    return [
        Check(
            f"F1 gain of {_LABELS[classifier]}: highest {characteristic} − lowest",
            partial(_gain_trend, classifier=classifier, characteristic=characteristic),
            claimed,
            turns_on_reading=classifier == "cc",
        )
        for classifier, claimed in zip(sets.WITH_PARIS, ranges, strict=True)
    ]


def _in_best_two(key: str, method: str) -> Claim:
    label = _LABELS[method]
    measure = partial(effects.among_best, method=method, methods=sets.ELEVEN, places=2, metric="f1")
    check = Check(f"Mean rank in F1: second best of the other ten − {label}", measure, POSITIVE)
    return Claim(key, f"{label} ranks in the best two of the eleven in F1.", BOOTSTRAP, [check])


def _comparison_claims() -> list[Claim]:
    paris = "ml-knn-paris"
    stated = {
        f"1{letter}": (f"PARIS improves {_LABELS[base]} in all three F1s.", _beats(form, [base]))
        for letter, (base, form) in zip("abc", sets.WITH_PARIS.items(), strict=True)
    }
    for letter, rival in zip("abcd", sets.ROW_SELECTORS, strict=True):
        statement = f"ML-kNN(PARIS) beats {_LABELS[rival]} in all three F1s."
        stated[f"2{letter}"] = (statement, _beats(paris, [rival]))
    stated["2e"] = (
        "ML-kNN(PARIS) reduces more than IS, COOP, HDLSBo and RUS.",
        _beats(paris, sets.ROW_SELECTORS, ["reduction"]),
    )
    stated["3c"] = ("PARIS beats PARIS+LK in all three F1s.", _beats(paris, ["ml-knn-paris-lk"]))
    claims = [Claim(f"PARIS {key}", text, PAIRED, checks) for key, (text, checks) in stated.items()]
    claims += [_in_best_two("PARIS 3a", "cc-paris"), _in_best_two("PARIS 3b", paris)]
    return sorted(claims, key=lambda claim: claim.key)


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
        for method in sets.EDITORS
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


_READINGS = {"PARIS 1a": distances.readings} | {
    f"PARIS {key}": chains.other_readings for key in ("1c", "3a", "5a", "5b", "5c")
}
_EVIDENCE = {
    "1": "paris_main_effects",
    "2": "paris_main_effects",
    "2e": "paris_selectors_reduction",
    "3": "paris_table06_pairs_f1",
    "3c": "paris_main_effects",
    "4a": "paris_fig02_p_undersampling",
    "4b": "paris_fig04_alpha",
    "4c": "paris_fig05_k",
    "5": "paris_gain_on_ranks",
    "6": "paris_editing",
}
_CHAIN = ("the rows that the chain trains on", "controls_chain_claims")
_CAUSES = {
    "1a": ("the distance", "controls_distances"),
    "1b": ("the joining of blocks", "paris_main_effects"),
    "1c": _CHAIN,
    "2": ("how we read the paper", "readings_claims"),
    "3": ("where our scores differ from print", "print_summary"),
    "3a": _CHAIN,
    "4": ("the search's budget", "controls_budget"),
    "5": ("the families of datasets", "paris_gain_families"),
    "5a": _CHAIN,
    "5c": _CHAIN,
    "6": ("the dataset", "paris_editing"),
}


def _with_links(claim: Claim) -> Claim:
    number = claim.key.split()[1]
    return claim._replace(
        readings=_READINGS.get(claim.key),
        evidence=_EVIDENCE.get(number) or _EVIDENCE[number[0]],
        cause=_CAUSES.get(number) or _CAUSES[number[0]],
    )


CLAIMS = list(map(_with_links, (*_comparison_claims(), *_parameter_claims(), *_dataset_claims())))
