"""Mean ranks among the reducers that in fact kept the same number of rows."""

import pandas as pd

from mlreduce import stats
from mlreduce.papers.grid import lines
from mlreduce.report import folds, names
from mlreduce.report.figures import size_curves
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import Table
from mlreduce.results.tables import CONTROL_PREFIX, UNREDUCED

# Rounding, and empty clusters, leave a reducer a little off the size that it was asked for.
_SAME_SIZE = (0.9, 1.1)


def best_pairs(study: Study) -> pd.DataFrame:
    """The best reducer and classifier within a tenth of the rows, and the best on all rows."""
    rows, _ = lines.leading_rows(study)
    point, measures = ["classifier", "method", "keep"], ["quality", "x", *names.BESIDE_F1]
    means = rows.groupby([*point, "dataset"])[measures].mean().groupby(point).mean().reset_index()
    small, whole = means[means["x"] <= 0.1 * _SAME_SIZE[1]], means[means["method"] == UNREDUCED]
    if whole.empty or small.empty:
        raise NotApplicable("The grid lacks all rows, or a tenth of them.")
    both = pd.concat(part.nlargest(1, "quality") for part in (small, whole))
    return both.assign(share=both["quality"] / (both["quality"].iloc[1] or 1))


def best(study: Study) -> Table:
    both, (rows, on) = best_pairs(study), lines.leading_rows(study)
    both["classifier"] = both["classifier"].map(study.label)
    both["method"] = [size_curves.label(study, both["method"].iloc[0]), "All rows"]
    heads = {one: names.title(one) for one in ("quality", *names.BESIDE_F1)}
    shares = {"x": "rows kept", "share": "share of the F1"}
    body = both.drop(columns="keep").set_index(["method", "classifier"])
    caption = f"Means on {on}. Both pairs are chosen on these very scores."
    specs = dict.fromkeys(shares.values(), ".1%")
    return Table(
        caption, body.rename(columns=heads | shares), lines.scope(study, rows), ".3f", specs
    )


def at_equal_sizes(study: Study) -> Table:
    rows, on = lines.leading_rows(study)
    ranks, best = {}, {}
    sized = rows[(rows["keep"] > 0) & ~rows["method"].str.startswith(CONTROL_PREFIX)]
    for (classifier, keep), part in sized.groupby(["classifier", "keep"], sort=False):
        quality, kept = (
            folds.means(folds.by_fold(part, one, "method")) for one in ("quality", "x")
        )
        if lines.RANDOM not in kept or len(quality) < 2:
            continue
        is_equal = kept.div(kept[lines.RANDOM], axis=0).mean().between(*_SAME_SIZE)
        if (equals := quality.loc[:, is_equal].dropna()).shape[1] < 2:
            continue
        key = (study.label(str(classifier)), f"{100 * keep:g}%")  # type: ignore[operator]
        ranks[key] = pd.Series(stats.mean_ranks(equals), equals.columns)
        behind = [step.column for step in stats.holm(ranks[key], len(equals)) if step.rejected]
        best[key] = pd.Series(~equals.columns.isin(equals.columns[behind]), equals.columns)
    if not ranks:
        raise NotApplicable("Ranking needs two reducers at one size, on two datasets.")
    body, marks = (
        pd.DataFrame(one).T.rename(columns=lambda method: size_curves.label(study, method))
        for one in (ranks, best)
    )
    caption = (
        f"Mean ranks in the mean of the three F1s, on {on}; 1 is best. Bold are the best of a row "
        "and those that Holm's test does not set apart from it. A reducer is ranked only where it "
        "kept, on average, within a tenth of the rows that it was asked for."
    )
    scope = lines.scope(study, sized)
    return Table(
        caption, body.rename_axis(["classifier", "size"]), scope, ".2f", best=marks.eq(True)
    )
