"""Tables with a row for each dataset."""

from collections.abc import Mapping, Sequence

import pandas as pd

from mlreduce.report import names, notes
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import COUNT, Table, best_in_rows

_COUNTS = dict.fromkeys(("instances", "inputs", "labels", "LDiv"), COUNT)


def characteristics(study: Study, datasets: Sequence[str] | None = None) -> Table:
    body = study.characteristics[list(names.CHARACTERISTICS)]
    body = body if datasets is None else body[body.index.isin(datasets)]
    if body.empty:
        raise NotApplicable("No dataset was measured.")
    caption = (
        "LCard is the mean number of labels a row, and LDen that over the number of labels. LDiv "
        "counts distinct labelsets, and PLDiv is that over the rows. MeanIR and CVIR are the mean "
        "and the coefficient of variation of the labels' imbalance ratios."
    )
    return Table(caption, body, notes.coverage(study, body.index), specs=_COUNTS | {"LCard": ".2f"})


def with_means(
    matrix: pd.DataFrame, groups: Mapping[str, set[str]] | None = None
) -> tuple[pd.DataFrame, int]:
    """The matrix with rows of means added, and their number.

    Means compare only over the same datasets, so they use those without a hole.
    """
    complete = matrix.dropna()
    parts = {"": complete}
    if groups:
        parts = {f" {name}": complete[complete.index.isin(group)] for name, group in groups.items()}
    means = {
        f"Mean of {len(part)}{name.replace(' all', '')}": part.mean()
        for name, part in parts.items()
        if not part.empty
    }
    body = pd.concat([matrix, pd.DataFrame(means).T]) if means else matrix
    return body.rename_axis("dataset"), len(means)


def score_table(
    study: Study,
    metric: str,
    methods: Sequence[str],
    wanted: Sequence[str] = (),
    groups: Mapping[str, set[str]] | None = None,
) -> Table:
    matrix = study.means(metric, methods)
    body, summary_rows = with_means(matrix.rename(columns=study.label), groups)
    lowest = names.is_loss(metric)
    best = "lowest" if lowest else "highest"
    caption = f"{names.heading(metric)}, averaged over folds. The {best} of each row is bold."
    if summary_rows and matrix.isna().any(axis=None):
        caption += " Means are over the datasets that every method has."
    scope = notes.scope(study, matrix.index, matrix.columns, wanted, [metric])
    return Table(caption, body, scope, best=best_in_rows(body, lowest), summary_rows=summary_rows)
