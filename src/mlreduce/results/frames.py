"""The tables of a folder of scores as typed data frames."""

from pathlib import Path

import numpy as np
import pandas as pd

from mlreduce.errors import InputError, unknown
from mlreduce.paths import REFERENCE
from mlreduce.results.folder import Folder
from mlreduce.results.tables import COLUMNS, FILES, MEASURED, TEXT_COLUMNS, view


def typed(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    """The columns of one table of the folder, as text or floats; an absent one is NaN."""
    columns = COLUMNS.get(table, frame.columns)
    types = {column: str if column in TEXT_COLUMNS else float for column in columns}
    return frame.reindex(columns=list(types)).astype(types)


def with_whole_counts(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype({column: int for column in ("fold", "label") if column in frame})


def read_frame(folder: Folder, table: str) -> pd.DataFrame:
    """One of the folder's files, or the view of any other experiment."""
    is_file = table in FILES
    rows = (
        folder.rows(table)
        if is_file
        else view(table, folder.rows("entries"), folder.rows("points"))
    )
    frame = pd.DataFrame(rows, dtype=object)
    # Only numbers can be missing: a dataset may be called NA, or 007.
    numbers = frame.columns.difference(TEXT_COLUMNS)
    numbers = numbers if is_file else numbers.intersection(["fold", *MEASURED])
    place = folder.path / FILES.get(table, FILES["points"])
    try:
        frame[numbers] = frame[numbers].mask(frame[numbers] == "").astype(float)
    except ValueError as error:
        raise InputError(f"{place}: {' '.join(str(error).split())}") from error
    frame = typed(frame, table) if is_file else frame.infer_objects()
    if np.isinf(frame.select_dtypes(float)).any(axis=None):
        raise InputError(f"{place}: holds an infinite value.")
    return frame


def reference(table: str = "scores", folder: str | Path | None = None) -> pd.DataFrame:
    """A table of the committed scores. docs/formats.md lists the columns; a hole is NaN.

    Parameters
    ----------
    table : "scores", with a row for each dataset, method and fold; "grid", which has `reducer`,
        `keep` and `classifier` in place of `method`; "ranking_scores", "readings", "curves", or
        the name of another experiment; "points", which has every point once, with its axes;
        "entries", "datasets", "labels", "fitness" or "selections"
    folder : another folder of scores, such as "results/standard"

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> import mlreduce as mr
    >>> scores = mr.reference()
    >>> len(scores.query("dataset == 'flags' and method == 'ml-knn'"))
    10
    """
    found = Folder(Path(folder or REFERENCE).expanduser())
    if table not in (tables := [*FILES, *found.facts["config"].get("experiments", {})]):
        raise unknown("table", table, tables)
    return with_whole_counts(read_frame(found, table))
