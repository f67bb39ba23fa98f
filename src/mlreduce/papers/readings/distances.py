"""How far each reading is from the printed scores."""

import pandas as pd

from mlreduce.papers.paris.main_effects import fits_one_block
from mlreduce.papers.paris.sets import PRINTED_METHODS
from mlreduce.papers.readings.evidence import held_readings, label_of, scope
from mlreduce.report import names
from mlreduce.report.printed import printed_study, require_comparable
from mlreduce.report.study import NotApplicable, Study, with_derived
from mlreduce.report.table import SIGNED, Table, from_records
from mlreduce.results.tables import DEFAULT_READING

_METRICS = [*names.F1S, "quality"]


def _gaps(study: Study) -> dict[tuple[str, str], pd.DataFrame]:
    """Our scores less the printed ones, as datasets × metrics, by printed method and reading."""
    require_comparable(study)
    readings = held_readings(study)
    ours = with_derived(study.readings).groupby(["method", "reading", "dataset"])[_METRICS].mean()
    printed = printed_study().derived.groupby(["method", "dataset"])[_METRICS].mean()
    held, gaps = set(ours.index.droplevel("dataset")), {}
    for method in (one for one in PRINTED_METHODS if (one, DEFAULT_READING) in held):
        for reading in (one for one in readings if (method, one) in held):
            # A reading of some datasets alone leaves the others as they are.
            scores = ours.loc[method, reading].combine_first(ours.loc[method, DEFAULT_READING])
            gap = (scores - printed.loc[method]).dropna()
            if not gap.empty:
                gaps[method, reading] = gap
    if not gaps:
        raise NotApplicable("The readings share no dataset and method with the printed tables.")
    return gaps


def table(study: Study) -> Table:
    gaps, fits = _gaps(study), fits_one_block(study, "ml-knn-paris")
    records = []
    for (method, reading), gap in gaps.items():
        one_block = fits[gap.index]
        records.append(
            {"method": study.label(method), "reading": label_of(study, reading)}
            | {names.heading(metric): gap[metric].mean() for metric in _METRICS}
            | {"one block": gap["quality"][one_block].mean()}
            | {"several blocks": gap["quality"][~one_block].mean()}
        )
    caption = (
        "Ours minus printed, as means over datasets; the printed scores come from other folds. The "
        f"last two columns have the {names.title('quality')} on the datasets that PARIS searches "
        "in one piece, and on the rest."
    )
    return Table(caption, from_records(records, "method", "reading"), scope(study), spec=SIGNED)
