"""Reducers' quality at equal bytes, read off their curves in the grid."""

from functools import lru_cache

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.papers.grid import lines
from mlreduce.report import folds
from mlreduce.report.study import NotApplicable, Study
from mlreduce.results.tables import CONTROL_PREFIX, UNREDUCED

CORESET, ROWS_ALONE, LINEAR = "coreset", "coreset-rows", "linear"
BUDGETS, ABOUT_A_TENTH = (0.02, 0.1), 0.11
HOW = (
    "A rival that takes a size is read off its curve at the coreset's budget, by the logarithm of "
    "the bytes that it in fact kept; if it cannot get so small, its smallest point counts. One "
    "that finds its own size meets the coreset's curve there."
)


def rows_before(study: Study, classifier: str) -> tuple[pd.DataFrame, str]:
    """The grid's leading rows before one classifier; and words that count their datasets."""
    rows, on = lines.leading_rows(study, "bytes")
    rows = rows[(rows["classifier"] == classifier) & ~rows["method"].str.startswith(CONTROL_PREFIX)]
    if not {CORESET, lines.RANDOM, UNREDUCED} <= set(rows["method"]):
        raise NotApplicable(f"The grid lacks the coreset before {study.label(classifier)}.")
    return rows, on


@lru_cache(maxsize=16)
def means(study: Study, classifier: str, metric: str = "quality") -> pd.DataFrame:
    """Datasets × (method, keep). The metric `x` is the share of the bytes."""
    return folds.means(folds.by_fold(rows_before(study, classifier)[0], metric, "method", "keep"))


def read_off(study: Study, classifier: str, method: str, sizes: pd.Series | float) -> pd.Series:
    """By dataset, a method's quality at these shares of the bytes. Its curve ends at all data."""
    x, y = (means(study, classifier, one)[[method, UNREDUCED]] for one in ("x", "quality"))
    wanted, found = pd.Series(sizes, x.index), {}
    for dataset in x.index:
        curve = y.loc[dataset].groupby(x.loc[dataset].clip(1e-9).to_numpy()).max()
        found[dataset] = np.interp(np.log(wanted[dataset]), np.log(curve.index), curve)
    return pd.Series(found)


def least_bytes(study: Study, classifier: str, method: str) -> pd.Series:
    """By dataset, the share of the bytes at a method's smallest point."""
    return means(study, classifier, "x")[method].min(axis=1)


def sized_rivals(study: Study, classifier: str) -> list[str]:
    held = means(study, classifier).columns
    return [one for one in held[held.get_level_values("keep") > 0].unique("method")
            if one not in (CORESET, UNREDUCED)]  # fmt: skip


def duels(study: Study, classifier: str) -> dict[tuple[str, float], pd.DataFrame]:
    """By rival and budget, datasets × (ours, theirs). A rival's own size has the budget 0."""
    quality, x, found = means(study, classifier), means(study, classifier, "x"), {}
    for budget in (one for one in BUDGETS if (CORESET, one) in quality):
        for rival in sized_rivals(study, classifier):
            theirs = read_off(study, classifier, rival, budget)
            found[rival, budget] = pd.DataFrame(
                {"ours": quality[CORESET, budget], "theirs": theirs}
            )
    for rival in (method for method, keep in quality.columns if not keep):
        ours = read_off(study, classifier, CORESET, x[rival, 0].clip(1e-9))
        both = pd.DataFrame({"ours": ours, "theirs": quality[rival, 0]})
        found[rival, 0] = both[x[rival, 0] >= x[CORESET].min(axis=1)]
    return {key: both.dropna() for key, both in found.items() if len(both.dropna())}


@lru_cache(maxsize=4)
def tests(study: Study, classifier: str) -> pd.DataFrame:
    """A row for each of `duels`, with Holm's correction over them all."""
    records = []
    for (rival, budget), both in duels(study, classifier).items():
        ours, theirs = both.to_numpy().T
        test, place = stats.wilcoxon(theirs, ours), {"rival": rival, "budget": budget}
        counts = {"won": test.wins, "lost": test.losses, "theirs": theirs.mean()}
        counts["its bytes"] = least_bytes(study, classifier, rival)[both.index].clip(budget).mean()
        records.append(place | counts | stats.shift(theirs, ours)._asdict())
    if not records:
        raise NotApplicable("The grid lacks the coreset at 2% and at 10% of the bytes.")
    found = pd.DataFrame(records).assign(holm=lambda frame: stats.holm_adjust(frame["p"]))
    return found.assign(clear=found["holm"] <= stats.LEVEL)


def best_of_its_kind(study: Study, kind: str) -> list[str]:
    """The best other reducer of rows, or ranker, at a tenth of the bytes; none if there is none."""
    entries = study.facts.get("grid_methods", {})
    rivals = (one for one in sized_rivals(study, LINEAR) if one not in (ROWS_ALONE, lines.RANDOM))
    alike = [one for one in rivals if entries.get(one, {}).get("kind", "row-selector") == kind]
    alike = [one for one in alike if least_bytes(study, LINEAR, one).mean() <= ABOUT_A_TENTH]
    return sorted(alike, key=lambda one: -read_off(study, LINEAR, one, 0.1).mean())[:1]
