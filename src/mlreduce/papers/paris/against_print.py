"""Our scores beside the printed ones, on the datasets that both have."""

from typing import Any

import numpy as np
import pandas as pd

from mlreduce import stats
from mlreduce.papers.paris import sets
from mlreduce.report import names, notes
from mlreduce.report.figures.scatters import square
from mlreduce.report.figures.style import Plot, legend, look, panels
from mlreduce.report.printed import agreement, printed_study, require_comparable
from mlreduce.report.study import NotApplicable, Study, by_name, possible
from mlreduce.report.table import COUNT, SIGNED, Table, format_value, from_records
from mlreduce.report.tables.by_dataset import with_means

_SPECS = {"datasets": COUNT, "difference": SIGNED, "rank correlation": "+.2f"}


def _matrix(both: pd.DataFrame, column: str) -> pd.DataFrame:
    matrix = by_name(both[column].unstack())
    return matrix[[method for method in sets.ELEVEN if method in matrix]]


def beside_print(study: Study, measure: str) -> pd.DataFrame:
    """Columns `ours`, `printed` and `difference`, for each dataset and method that has both."""
    require_comparable(study)
    sides = {"ours": study, "printed": printed_study()}
    both = pd.DataFrame(
        {name: side.means(measure, sets.ELEVEN).stack() for name, side in sides.items()}
    ).dropna()
    if both.empty:
        raise NotApplicable("The study shares no dataset and method with the printed tables.")
    return both.assign(difference=both["ours"] - both["printed"])


def shared_measures(study: Study) -> dict[str, pd.DataFrame]:
    """`beside_print` of the three F1s and of reduction, or of those that the study has."""
    return possible(names.MEASURES, lambda measure: beside_print(study, measure))


def summary(study: Study) -> Table:
    found, records = shared_measures(study), []
    for measure, both in found.items():
        for method in _matrix(both, "ours"):
            pairs = both.xs(method, level="method")
            head = {"measure": names.heading(measure), "method": study.label(method)}
            records.append(head | {"datasets": len(pairs)} | agreement(pairs))
    caption = (
        "Means over the datasets that both have. The difference is ours minus printed; the rank "
        "correlation is Spearman's, over datasets."
    )
    ours = _matrix(next(iter(found.values())), "ours")
    scope = notes.scope(study, ours.index, ours.columns, sets.ELEVEN, list(found))
    return Table(caption, from_records(records, "measure", "method"), scope, ".3f", _SPECS)


def differences(study: Study) -> Table:
    found = shared_measures(study)
    matrix = _matrix(beside_print(study, "quality"), "difference")
    body, summary_rows = with_means(matrix.rename(columns=study.label))
    caption = (
        f"{names.heading('quality')}: ours minus printed. The CSV file holds both numbers, in "
        "each F1 and in reduction."
    )
    scope = notes.scope(study, matrix.index, matrix.columns, metrics=list(found))
    tidy = pd.concat(found, names=["measure"]).rename(index=study.label, level="method")
    return Table(caption, body, scope, SIGNED, summary_rows=summary_rows, tidy=tidy)


def scatter(study: Study) -> Plot:
    found = shared_measures(study)
    figure, axes = panels(len(found), columns=2, height=3)
    for one, (measure, both) in zip(axes, found.items(), strict=True):
        for method, points in both.groupby("method"):
            style: dict[str, Any] = look(study, method) | {
                "markersize": 3,
                "markeredgewidth": 0,
                "alpha": 0.85,
            }
            one.plot(points["printed"], points["ours"], linestyle="", **style)
        rho = stats.rank_correlation(both["printed"], both["ours"])
        title = names.heading(measure) + (
            "" if np.isnan(rho) else f", rank correlation {format_value(rho, '.2f')}"
        )
        one.set(xlabel="printed", ylabel="ours", title=title)
        square(one, both[["printed", "ours"]])
    index = next(iter(found.values())).index
    methods = [method for method in sets.ELEVEN if method in index.unique("method")]
    legend(study, figure, {method: study.label(method) for method in methods}, line="")
    caption = "Each point is a method on a dataset. On the diagonal, our score equals the printed."
    return Plot(
        caption,
        figure,
        notes.scope(study, index.unique("dataset"), methods, sets.ELEVEN, list(found)),
    )
