"""How the F1 gain of PARIS depends on the characteristics of a dataset."""

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris import sets
from mlreduce.report import names, notes
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, P_VALUE, SIGNED, Table

_TWO_DECADES = 100
_SLOPE = "A slope is the fitted change in F1 gain from the lowest dataset to the highest"


def gains(study: Study, classifier: str) -> pd.DataFrame:
    """The characteristics of each dataset, with `gain`: F1 with PARIS minus F1 without."""
    with_paris = sets.WITH_PARIS[classifier]
    f1 = study.complete("f1", (classifier, with_paris))
    gain = (f1[with_paris] - f1[classifier]).rename("gain")
    return study.characteristics.join(gain, how="inner")


def all_gains(study: Study) -> dict[str, pd.DataFrame]:
    """`gains` of each classifier that has scores with and without PARIS."""
    found = {}
    for classifier in sets.WITH_PARIS:
        try:
            found[classifier] = gains(study, classifier)
        except NotApplicable:
            continue
    if not found:
        raise NotApplicable("No classifier has scores both with and without PARIS.")
    return found


def by_family(study: Study, found: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Each family of datasets as its mean."""
    return {
        classifier: frame.groupby(study.families).mean(numeric_only=True)
        for classifier, frame in found.items()
    }


def methods_behind(found: dict[str, pd.DataFrame]) -> list[str]:
    return [method for base in found for method in (base, sets.WITH_PARIS[base])]


def datasets_behind(found: dict[str, pd.DataFrame]) -> set[str]:
    return {dataset for frame in found.values() for dataset in frame.index}


def spans_decades(values: pd.Series) -> bool:
    return bool(values.min() > 0 and values.max() >= _TWO_DECADES * values.min())


def can_regress(frame: pd.DataFrame, characteristic: str) -> bool:
    return bool(frame[characteristic].count() >= 3 and frame[characteristic].nunique() > 1)


def trend(
    frame: pd.DataFrame, characteristic: str, by_rank: bool = True, level: float = stats.LEVEL
) -> stats.Effect:
    """The fitted change of the gain from the lowest dataset to the highest.

    The regressor is the rank, as in the paper, or else the value: its logarithm if it spans
    two decades. Either is scaled to [0, 1], so that slopes compare across characteristics.
    """
    x = frame[characteristic]
    known = x.notna().to_numpy()
    if not can_regress(frame, characteristic):
        raise NotApplicable(f"A regression needs three datasets that differ in {characteristic}.")
    x = x.rank() if by_rank else np.log10(x) if spans_decades(x) else x
    values = x.to_numpy(float)[known]
    return stats.slope(
        (values - values.min()) / np.ptp(values), frame["gain"].to_numpy()[known], level
    )


def trends(frames: dict[str, pd.DataFrame], by_rank: bool = True) -> pd.DataFrame:
    """`trend` by classifier and characteristic, with p-values corrected over all of them."""
    rows = [
        (classifier, name, *trend(frame, name, by_rank))
        for classifier, frame in frames.items()
        for name in names.CHARACTERISTICS
        if can_regress(frame, name)
    ]
    if not rows:
        raise NotApplicable("A regression needs three datasets that differ.")
    found = pd.DataFrame(rows, columns=["classifier", "characteristic", *stats.Effect._fields])
    found["holm"] = stats.holm_adjust(found["p"])
    return found.set_index(["classifier", "characteristic"])


def _scope(study: Study, frames: dict[str, pd.DataFrame]) -> list[str]:
    return notes.scope(study, datasets_behind(frames), methods_behind(frames))


def regressions(study: Study, by_rank: bool) -> Table:
    frames = all_gains(study)
    found = trends(frames, by_rank).rename(index=study.label, level="classifier")
    body = found.rename(columns={"estimate": "slope", "holm": "Holm p", "n": "datasets"})
    regressor = "rank, as in the paper" if by_rank else "value (its logarithm over two decades)"
    caption = (
        f"Least squares on each characteristic's {regressor}. {_SLOPE}, with its 95% interval. "
        f"Holm's correction is over all {len(body)} regressions; slopes that survive it are bold."
    )
    return Table(
        caption,
        body[["datasets", "slope", "low", "high", "p", "Holm p"]],
        _scope(study, frames),
        spec=SIGNED,
        specs={"datasets": COUNT, "p": P_VALUE, "Holm p": P_VALUE},
        best=(body["Holm p"] <= stats.LEVEL).to_frame("slope"),
    )


def family_check(study: Study) -> Table:
    frames = all_gains(study)
    sizes = study.families.value_counts()
    related = sorted(sizes.index[sizes > 1], key=str.casefold)
    if not related:
        raise NotApplicable("No two datasets are of one family.")
    variants = {"all datasets": frames}
    for family in related:
        variants[f"without {family}"] = {
            classifier: frame[study.families[frame.index] != family]
            for classifier, frame in frames.items()
        }
    variants["one point a family"] = by_family(study, frames)
    found = {"all datasets": trends(frames)}
    for name, variant in list(variants.items())[1:]:
        try:
            found[name] = trends(variant).reindex(found["all datasets"].index)
        except NotApplicable:
            continue
    body = pd.DataFrame({name: trends["estimate"] for name, trends in found.items()})
    marks = pd.DataFrame({name: trends["holm"] <= stats.LEVEL for name, trends in found.items()})
    caption = (
        f"Regressions on rank with each family left out, and with each as its mean. {_SLOPE}. "
        "Slopes that survive Holm's correction within their column are bold."
    )
    body = body.rename(index=study.label, level="classifier")
    return Table(caption, body, _scope(study, frames), spec=SIGNED, best=marks)
