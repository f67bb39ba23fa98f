"""A folder of scores in memory, and the dataset × method matrices that all outputs start from."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mlreduce.catalogue import DECLARED
from mlreduce.datasets.catalogue import catalogue
from mlreduce.report import folds, names
from mlreduce.report.chapter import Chapter
from mlreduce.results.folder import Folder
from mlreduce.results.frames import read_frame, typed
from mlreduce.results.submissions import submissions_in
from mlreduce.results.tables import COLUMNS

Key = TypeVar("Key")
Made = TypeVar("Made")


class NotApplicable(Exception):
    """The study cannot give this output or test. The message tells the reader why."""


def possible(keys: Iterable[Key], make: Callable[[Key], Made]) -> dict[Key, Made]:
    """What can be made of each key, so that one hole costs nothing else. At least one must do."""
    found, reasons = {}, []
    for key in keys:
        try:
            found[key] = make(key)
        except NotApplicable as reason:
            reasons.append(reason)
    if reasons and not found:
        raise reasons[0]
    return found


def by_name(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[np.argsort([name.casefold() for name in frame.index.tolist()], stable=True)]


def with_derived(scores: pd.DataFrame) -> pd.DataFrame:
    """Add `quality`, the mean of the three F1s, and each F1 averaged with reduction."""
    combined = {f"{f1}_combined": (scores[f1] + scores["reduction"]) / 2 for f1 in names.F1S}
    return scores.assign(quality=scores[list(names.F1S)].mean(axis=1, skipna=False), **combined)


def distinct_labels(entries: dict[str, dict[str, Any]]) -> dict[str, str]:
    uses = Counter(entry["label"] for entry in entries.values())
    return {
        key: entry["label"] if uses[entry["label"]] == 1 else f"{entry['label']} [{key}]"
        for key, entry in entries.items()
    }


@dataclass(frozen=True, eq=False)
class Study:
    """One frame for each CSV file of the folder, and `facts` from its study.json.

    `chapter` is the one that is being drawn: the notes speak of its paper.
    """

    facts: dict[str, Any]
    scores: pd.DataFrame
    ranking_scores: pd.DataFrame
    curves: pd.DataFrame
    fitness: pd.DataFrame
    selections: pd.DataFrame
    datasets: pd.DataFrame
    labels: pd.DataFrame
    printed: bool = False
    chapter: Chapter | None = None
    grid: pd.DataFrame = field(default_factory=lambda: typed(pd.DataFrame(), "grid"))
    readings: pd.DataFrame = field(default_factory=lambda: typed(pd.DataFrame(), "readings"))
    experiments: dict[str, pd.DataFrame] = field(default_factory=dict)
    # Which point each table means by a name; empty where the scores come from no points.
    entries: Sequence[dict[str, str]] = ()
    submissions: Sequence[dict[str, Any]] = ()
    _views: dict[Chapter, "Study"] = field(default_factory=dict, init=False, repr=False)
    _matrices: dict[str, pd.DataFrame] = field(default_factory=dict, init=False, repr=False)

    def seen_by(self, chapter: Chapter) -> "Study":
        if chapter is self.chapter:
            return self
        if chapter not in self._views:
            self._views[chapter] = replace(self, chapter=chapter)
        return self._views[chapter]

    @cached_property
    def _method_labels(self) -> dict[str, str]:
        return distinct_labels(self.facts["methods"])

    @cached_property
    def derived(self) -> pd.DataFrame:
        return with_derived(self.scores)

    @property
    def planned_folds(self) -> int:
        """Those of all repeats together."""
        config = self.facts["config"]
        return config.get("folds", 1) * config.get("repeats", 1)

    @cached_property
    def characteristics(self) -> pd.DataFrame:
        return by_name(self.datasets.set_index("dataset"))

    @cached_property
    def families(self) -> pd.Series:
        """Each dataset's family; one without a family stands alone."""
        family = self.characteristics["family"]
        return family.where(family != "", family.index.to_series())

    def label(self, method: str) -> str:
        if entry := self.facts.get("grid_methods", {}).get(method):
            return self._method_labels.get(method, entry["label"])
        declared = DECLARED[method].label if method in DECLARED else method
        return self._method_labels.get(method, declared)

    def look(self, method: str) -> Sequence[str] | None:
        """The colour and marker of a method or ranker, if it declares any."""
        entry = self.facts["methods"].get(method) or self.facts["rankers"].get(method, {})
        return entry.get("look") or (DECLARED[method].look if method in DECLARED else None)

    def budget(self, method: str) -> int | None:
        """Fitness evaluations a block; None for a method that does not search."""
        return self.facts["methods"].get(method, {}).get("budget")

    def methods(self, *roles: str) -> list[str]:
        """The methods with these roles, or all of them."""
        entries = self.facts["methods"].items()
        return [method for method, entry in entries if not roles or entry["role"] in roles]

    def unfinished(self, table: str) -> set[tuple[str, str]]:
        jobs = self.facts["unfinished"]
        return {(job["dataset"], job["method"]) for job in jobs if job["table"] == table}

    def means(self, metric: str, methods: Sequence[str]) -> pd.DataFrame:
        """Datasets × those of the methods that have any score. A hole is NaN.

        Each row is the mean over the folds that its methods share.
        """
        if metric not in self._matrices:
            self._matrices[metric] = folds.by_fold(self.derived, metric, "method")
        matrix = folds.means(self._matrices[metric].reindex(columns=list(dict.fromkeys(methods))))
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

    def experiment(self, name: str) -> pd.DataFrame:
        if self.experiments.get(name, pd.DataFrame()).empty:
            raise NotApplicable(f"The experiment has not run. Its target is `{name}`.")
        return with_derived(self.experiments[name])

    def with_scores(self, rows: pd.DataFrame) -> "Study":
        """These rows in place of `scores`. The curves go, as they say nothing of them."""
        return replace(self, scores=typed(rows, "scores"), curves=self.curves.iloc[:0])

    def by_new_family(self, matrix: pd.DataFrame) -> pd.DataFrame:
        """The means of a matrix's datasets by family, where no member was used in development."""
        known = {name: entry.family for name, entry in catalogue().items()}
        used = [known.get(name, name) for name in self.facts["development_datasets"]]
        means = matrix.groupby(self.families.reindex(matrix.index).rename("family")).mean()
        return means[~means.index.isin(used)]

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


def load_study(folder: Path) -> Study:
    """Read results/<study>/ or data/reference/."""
    found = Folder(Path(folder))
    config, tables = found.facts["config"], {name: read_frame(found, name) for name in COLUMNS}
    experiments = {name: read_frame(found, name) for name in config.get("experiments", {})}
    submissions = submissions_in(found.path, config)
    return Study(
        found.facts,
        **tables,
        experiments=experiments,
        entries=found.rows("entries"),
        submissions=submissions,
    )  # type: ignore[arg-type]
