"""What the selectors keep of each label's positives and negatives."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mlreduce.report import notes
from mlreduce.report.figures.style import GREY, Plot, legend, log_axis, look, panels
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, Table

_PREVALENCE_BINS = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1])


def _scope(study: Study, rows: pd.DataFrame, methods: Iterable[str]) -> list[str]:
    # Only the first fold is saved, so there is nothing to say of shared folds.
    return notes.coverage(study, rows["dataset"]) + notes.about_methods(study, methods)


def kept_cells(study: Study) -> Table:
    if study.selections.empty:
        raise NotApplicable("There are no saved selections.")
    rows = study.selections
    kept = rows["kept_positives"] + rows["kept_negatives"]
    shares = {
        "positives kept": rows["kept_positives"] / rows["positives"],
        "negatives kept": rows["kept_negatives"] / rows["negatives"],
        "positive share before": rows["positives"] / (rows["positives"] + rows["negatives"]),
        "positive share after": rows["kept_positives"] / kept,
    }
    by_job = pd.DataFrame(shares).groupby([rows["method"], rows["dataset"]]).mean()
    body = by_job.groupby("method").mean()
    body.insert(0, "datasets", by_job.groupby("method").size())
    caption = "Means over labels, then over datasets, in the training part of the first fold."
    scope = _scope(study, rows, body.index)
    return Table(caption, body.rename(index=study.label), scope, ".3f", {"datasets": COUNT})


def kept_shares(study: Study) -> Plot:
    rows = study.selections.query("positives > 0 and negatives > 0")
    if rows.empty:
        raise NotApplicable("There are no saved selections.")
    prevalence = rows["positives"] / (rows["positives"] + rows["negatives"])
    kept = rows["kept_positives"] + rows["kept_negatives"]
    shares = pd.DataFrame(
        {
            "prevalence": prevalence,
            "Positives kept": rows["kept_positives"] / rows["positives"],
            "Negatives kept": rows["kept_negatives"] / rows["negatives"],
            "Positive share of the kept": rows["kept_positives"] / kept,
        }
    )
    binned = shares.groupby([rows["method"], np.searchsorted(_PREVALENCE_BINS, prevalence)]).mean()
    methods = list(rows["method"].unique())
    figure, axes = panels(3, columns=3, height=2.4)
    for one, share in zip(axes, shares.columns[1:], strict=True):
        for method in methods:
            one.plot(
                binned.loc[method, "prevalence"], binned.loc[method, share], **look(study, method)
            )
        one.set(title=share, xlabel="positive share of the label", ylim=(-0.03, 1.03))
        one.grid(axis="y")
        log_axis(one)
    unchanged = np.geomspace(binned["prevalence"].min(), binned["prevalence"].max())
    axes[-1].plot(unchanged, unchanged, ":", color=GREY)
    legend(study, figure, {method: study.label(method) for method in methods})
    caption = (
        "What is selected for a label, by how common the label is: means over labels of like "
        "frequency, in the first fold. On the dotted line, selection leaves the prior unchanged."
    )
    return Plot(caption, figure, _scope(study, rows, methods))
