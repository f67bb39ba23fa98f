"""The means of a few methods side by side, as the findings quote them."""

from collections.abc import Sequence

import pandas as pd

from mlreduce.report import names, notes
from mlreduce.report.findings import leading_scores
from mlreduce.report.study import Study, possible
from mlreduce.report.table import Table

_METRICS = (
    *("quality", *names.F1S, *names.BESIDE_F1, "ranking_loss", "subset_accuracy"),
    *("reduction", "row_reduction"),
)


def means(study: Study, methods: Sequence[str], held_out: bool = False) -> Table:
    """The baselines join them. With `held_out`, on the data that had no part in development."""
    study.means("quality", methods)
    shown = [*methods, *study.methods("baseline")[:1], *study.methods("trivial")]
    study.complete("quality", shown)
    found = possible(_METRICS, lambda metric: study.complete(metric, shown))
    datasets = found["quality"].index
    on = names.counted(len(datasets), "dataset")
    if held_out:
        on = leading_scores(study, found["quality"])[1]
        found = {metric: leading_scores(study, scores)[0] for metric, scores in found.items()}
    titles = names.headings(found)
    body = pd.DataFrame({titles[metric]: scores.mean() for metric, scores in found.items()})
    body = body.reindex(found["quality"].columns)
    body["Rows kept"] = 1 - body.pop(titles["row_reduction"]) if "row_reduction" in titles else None
    scope = notes.scope(study, datasets, body.index, metrics=list(found))
    body = body.rename(index=study.label).rename_axis("method")
    return Table(f"Means on {on}. Lower is better for the losses.", body, scope)
