"""A folder of scores in memory, and the dataset × method matrices that all outputs start from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlreduce.errors import InputError
from mlreduce.report import names
from mlreduce.results import storage
from mlreduce.results import tables as score_tables

COLUMNS = {Path(name).stem: columns for name, columns in score_tables.COLUMNS.items()}
_TEXT_COLUMNS = ("dataset", "method", "protocol", "curve", "family")
_FACTS = (
    *("study", "generated", "datasets", "missing_datasets", "unfinished", "methods", "rankers"),
    *("development_datasets", "config", "provenance"),
)


class NotApplicable(Exception):
    """The study cannot give this output or test. The message tells the reader why."""


def by_name(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.loc[sorted(frame.index, key=str.casefold)]


def with_derived(scores: pd.DataFrame) -> pd.DataFrame:
    """Add `quality`, the mean of the three F1s, and each F1 averaged with reduction."""
    combined = {f"{f1}_combined": (scores[f1] + scores["reduction"]) / 2 for f1 in names.F1S}
    return scores.assign(quality=scores[list(names.F1S)].mean(axis=1), **combined)


def distinct_labels(entries: dict[str, dict[str, Any]]) -> dict[str, str]:
    uses = Counter(entry["label"] for entry in entries.values())
    return {
        key: entry["label"] if uses[entry["label"]] == 1 else f"{entry['label']} [{key}]"
        for key, entry in entries.items()
    }


@dataclass(frozen=True, eq=False)
class Study:
    """One frame for each CSV file of the folder, and `facts` from its study.json."""

    facts: dict[str, Any]
    scores: pd.DataFrame
    ranking_scores: pd.DataFrame
    curves: pd.DataFrame
    fitness: pd.DataFrame
    selections: pd.DataFrame
    datasets: pd.DataFrame
    labels: pd.DataFrame
    printed: bool = False

    @cached_property
    def _method_labels(self) -> dict[str, str]:
        return distinct_labels(self.facts["methods"])

    @cached_property
    def _job_means(self) -> pd.DataFrame:
        return with_derived(self.scores).groupby(["dataset", "method"]).mean(numeric_only=True)

    @cached_property
    def characteristics(self) -> pd.DataFrame:
        return by_name(self.datasets.set_index("dataset"))

    def label(self, method: str) -> str:
        return self._method_labels.get(method, names.PAPER_LABELS.get(method, method))

    def budget(self, method: str) -> int | None:
        """Fitness evaluations a block; None for a method that does not search."""
        return self.facts["methods"].get(method, {}).get("budget")

    def methods(self, *roles: str) -> list[str]:
        """The methods with these roles, or all of them."""
        entries = self.facts["methods"].items()
        return [method for method, entry in entries if not roles or entry["role"] in roles]

    def unfinished(self, stage: str) -> set[tuple[str, str]]:
        jobs = self.facts["unfinished"]
        return {(job["dataset"], job["method"]) for job in jobs if job["stage"] == stage}

    def means(self, metric: str, methods: Sequence[str]) -> pd.DataFrame:
        """Means over folds, datasets × those of the methods that have any. A hole is NaN."""
        matrix = self._job_means[metric].unstack().reindex(columns=list(dict.fromkeys(methods)))
        matrix = matrix.dropna(how="all").dropna(how="all", axis=1)
        if matrix.empty:
            wanted = ", ".join(map(self.label, methods)) or "any such method"
            raise NotApplicable(f"There are no scores of {wanted}.")
        return by_name(matrix)

    def complete(self, metric: str, methods: Sequence[str]) -> pd.DataFrame:
        """`means` of at least two methods, on the datasets where none has a hole."""
        matrix = self.means(metric, methods)
        if matrix.shape[1] < 2:
            absent = ", ".join(self.label(method) for method in methods if method not in matrix)
            other = f"; there are no scores of {absent}" if absent else ""
            raise NotApplicable(f"A comparison needs two methods{other}.")
        if matrix.dropna().empty:
            raise NotApplicable("No dataset has scores of all the methods compared.")
        return matrix.dropna()

    def curve(self, name: str) -> pd.DataFrame:
        rows = self.curves[self.curves["curve"] == name]
        if rows.empty:
            raise NotApplicable(f"There are no scores of the {name} curve.")
        return with_derived(rows)

    def on_folds_of(self, rows: pd.DataFrame, methods: Iterable[str]) -> pd.DataFrame:
        """The scores of these methods on the datasets and folds that `rows` has."""
        scores = self.scores[self.scores["method"].isin(list(methods))]
        return with_derived(scores.merge(rows[["dataset", "fold"]].drop_duplicates()))

    @cached_property
    def at_full_budget(self) -> "Study":
        """The end of the budget curve as a study, with the other methods on the same folds."""
        curve = self.curve("budget")
        searches = curve[curve["value"] == names.FULL_BUDGET]
        if searches.empty:
            raise NotApplicable(f"The budget curve ends before {names.FULL_BUDGET:,} evaluations.")
        plain = [method for method in self.methods() if self.budget(method) is None]
        scores = pd.concat([searches, self.on_folds_of(searches, plain)])
        methods = {
            method: entry if method in plain else {**entry, "budget": names.FULL_BUDGET}
            for method, entry in self.facts["methods"].items()
        }
        facts = {**self.facts, "methods": methods}
        return replace(self, facts=facts, scores=scores[list(COLUMNS["scores"])])


def typed(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """The columns of one file of the folder, as text or floats; an absent one is NaN."""
    types = {column: str if column in _TEXT_COLUMNS else float for column in COLUMNS[name]}
    return frame.reindex(columns=list(types)).astype(types)


def _read(path: Path) -> pd.DataFrame:
    columns = COLUMNS[path.stem]
    # Only numbers can be missing: a dataset may be called NA, or 007.
    blanks = {column: ["", "nan"] for column in columns if column not in _TEXT_COLUMNS}
    try:
        frame = pd.read_csv(
            path, dtype=dict.fromkeys(_TEXT_COLUMNS, str), keep_default_na=False, na_values=blanks
        )
        for column in frame.columns.intersection(_TEXT_COLUMNS):
            frame[column] = frame[column].map(score_tables.as_name)
        checked = typed(frame, path.stem)
    except ValueError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
    if absent := [column for column in columns if column not in frame]:
        raise InputError(f"{path}: lacks the column {absent[0]!r}.")
    if np.isinf(checked.select_dtypes(float)).any(axis=None):
        raise InputError(f"{path}: holds an infinite value.")
    return checked


def load_study(folder: Path) -> Study:
    """Read results/<study>/ or data/reference/."""
    paths = [folder / f"{name}.csv" for name in COLUMNS]
    for path in (folder / "study.json", *paths):
        if not path.is_file():
            raise InputError(f"{folder}: not a folder of scores, as it has no {path.name}.")
    facts = storage.load_json(folder / "study.json", "study")
    if absent := [key for key in _FACTS if key not in facts]:
        raise InputError(f"{folder / 'study.json'}: lacks {absent[0]!r}.")
    return Study(facts, **{path.stem: _read(path) for path in paths})
