"""The scores of the paper's sets of methods, by dataset."""

from dataclasses import replace

import pandas as pd

from mlreduce.papers.paris import sets
from mlreduce.report import notes
from mlreduce.report.study import Study
from mlreduce.report.table import Table
from mlreduce.report.tables.by_dataset import score_table, with_means


def paper_scores(study: Study, metric: str) -> Table:
    return score_table(study, metric, [*sets.ELEVEN, "rakel-o", *study.methods("own")], sets.ELEVEN)


def paper_reduction(study: Study) -> Table:
    reducing = set(study.scores.loc[study.scores["reduction"] > 0, "method"])
    own = [method for method in study.methods("own") if method in reducing]
    return score_table(study, "reduction", [*sets.PARIS_AND_IS, *own], sets.PARIS_AND_IS)


def selector_scores(study: Study, metric: str) -> Table:
    return score_table(study, metric, sets.SELECTORS, sets.SELECTORS)


def editing(study: Study) -> Table:
    table = score_table(study, "row_reduction", sets.EDITORS, sets.EDITORS)
    caption = "The share of rows removed. The paper leaves such methods out as reducing under 5%."
    return replace(table, caption=caption, best=None)


def cells_and_rows(study: Study) -> Table:
    cells = study.means("reduction", sets.PARIS_FORMS)
    rows = study.means("row_reduction", sets.PARIS_FORMS).reindex_like(cells)
    columns = {
        f"{study.label(method)} {unit}": matrix[method]
        for method in cells
        for unit, matrix in (("cells", cells), ("rows", rows))
    }
    body, summary_rows = with_means(pd.DataFrame(columns))
    caption = (
        "The paper's reduction is the share of cells (row, label) left out. Only a row with no "
        "selected cell can be deleted from a stored model."
    )
    scope = notes.scope(
        study, cells.index, cells.columns, sets.PARIS_FORMS, ["reduction", "row_reduction"]
    )
    return Table(caption, body, scope, summary_rows=summary_rows)
