"""What the leaderboard's page holds: each point once, with its means by dataset."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import isnan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlreduce.catalogue import DECLARED
from mlreduce.metrics import METRICS
from mlreduce.report import names
from mlreduce.report.study import Study, with_derived
from mlreduce.results.frames import typed
from mlreduce.results.tables import CONTROL_PREFIX, UNREDUCED

# Shares are averaged. Costs span decades, so they take the geometric mean.
_SHARES = {
    "rows": "Rows kept",
    "bytes": "Bytes kept",
    "cells": "Rows kept for a label",
}
_COSTS = ("model_bytes", "fit_seconds", "predict_seconds")
_QUALITIES = ("quality", *METRICS)
_DIGITS = 4


class _Series(NamedTuple):
    """An entry of the board, its scores, and the table and names under which they are stored."""

    entry: dict[str, Any]
    rows: pd.DataFrame
    table: str = ""
    names: tuple[Any, ...] = ()


def _nested_classes(spec: Any) -> Iterator[str]:
    while isinstance(spec, Mapping) and "class" in spec:
        yield spec["class"]
        spec = spec.get("args", {}).get("estimator")


def _classifier(study: Study, method: str) -> str:
    """The label of the plain classifier that a method ends in, or else the method's own."""
    entry = study.facts["methods"].get(method, {})
    if entry.get("classifier"):
        return study.label(entry["classifier"])
    if entry.get("role") == "trivial":
        return "None"
    for name in _nested_classes(entry.get("settings")):
        for declared in DECLARED.values():
            if declared.kind == "classifier" and declared.estimator["class"] == name:
                return study.label(declared.id)
    return study.label(method)


def _described(declared: Mapping[str, Any], budget: int | None) -> dict[str, Any]:
    """From a method's entry in study.json, and the budget with which it ran."""
    remarks = [declared.get("note")]
    if budget and budget < names.FULL_BUDGET:
        remarks.insert(0, f"Search shortened to {names.counted(budget, 'evaluation')}.")
    return {"own": declared.get("role") == "own", "note": " ".join(filter(None, remarks))}


def _with_shares(study: Study, scores: pd.DataFrame, method: str = "") -> pd.DataFrame:
    """A model of a given size is measured whole; any other by the training data that it keeps."""
    rows = 1 - scores["row_reduction"]
    kept = rows.where(rows == 1)
    if method in DECLARED and not DECLARED[method].keeps_rows:
        training = study.grid.groupby("dataset")["training_bytes"].mean()
        kept = scores["model_bytes"] / scores["dataset"].map(training)
    return scores.assign(rows=rows, cells=1 - scores["reduction"], bytes=kept)


def _methods(study: Study) -> Iterator[_Series]:
    controls = study.methods("control", "trivial")
    for key, rows in study.derived.groupby("method", sort=False):
        method = str(key)
        entry = {
            "name": study.label(method),
            "family": study.label(method),
            "classifier": _classifier(study, method),
            "control": method in controls,
        }
        entry |= _described(study.facts["methods"].get(method, {}), study.budget(method))
        yield _Series(entry, _with_shares(study, rows, method), "scores", (method,))


def _reducer_label(study: Study, reducer: str) -> str:
    if reducer.startswith(CONTROL_PREFIX):
        return f"Random, as many as {study.label(reducer.removeprefix(CONTROL_PREFIX))}"
    return "All rows" if reducer == UNREDUCED else study.label(reducer)


def _grid(study: Study) -> Iterator[_Series]:
    grid = with_derived(study.grid)
    kept = grid["kept_rows"] / grid["training_rows"]
    grid = grid.assign(rows=kept, cells=kept, bytes=grid["kept_bytes"] / grid["training_bytes"])
    budget = study.facts["config"].get("grid", {}).get("evaluations")
    points = grid.groupby(["reducer", "keep", "classifier"], dropna=False, sort=False)
    for (reducer, keep, classifier), rows in points:
        size = "" if isnan(keep) or reducer == UNREDUCED else f", asked for {100 * keep:g}%"
        family = _reducer_label(study, reducer)
        entry = {
            "name": family + size,
            "family": family,
            "classifier": study.label(classifier),
            "control": reducer == UNREDUCED or reducer.startswith(CONTROL_PREFIX),
        }
        declared = study.facts.get("grid_methods", {}).get(reducer, {})
        entry |= _described(declared, declared.get("budget") and budget)
        yield _Series(entry, rows, "grid", (reducer, None if isnan(keep) else keep, classifier))


def _submitted(study: Study) -> Iterator[_Series]:
    for one in study.submissions:
        rows = with_derived(typed(pd.DataFrame(one["scores"]), "scores"))
        rows, name = rows[rows["dataset"].isin(study.facts["datasets"])], one["method"]["label"]
        note = f"Submitted: {one['source']['file']}, SHA-256 {one['source']['sha256'][:12]}."
        entry = {"name": name, "family": name, "classifier": one["classifier"], "note": note}
        yield _Series(entry | {"control": False, "own": False}, _with_shares(study, rows))


def _each_point_once(study: Study, found: list[_Series]) -> list[_Series]:
    """Where several tables name one point, the first name stays, with what any of them measured."""
    points = defaultdict(set)
    for entry in study.entries:
        points[entry["table"], tuple(json.loads(entry["names"]).values())].add(entry["point"])
    kept, owners, place = list[_Series](), dict[str, int](), ["dataset", "fold"]
    for series in found:
        keys = points[series.table, series.names]
        at = min((owners[key] for key in keys if key in owners), default=len(kept))
        if at == len(kept):
            kept.append(series)
        else:
            rows = kept[at].rows.set_index(place).combine_first(series.rows.set_index(place))
            kept[at] = kept[at]._replace(rows=rows.reset_index())
        owners |= dict.fromkeys(keys, at)
    return kept


def _rounded(value: float) -> float | None:
    return None if isnan(value) else float(f"{value:.{_DIGITS}g}")


def _by_folds(matrix: pd.DataFrame, datasets: list[str]) -> dict[str, Any]:
    """By dataset, the numbers of folds that entries have; and each entry's means over those.

    An entry with fewer folds has the first ones, so any entries share the folds of the shortest.
    """
    parts, counts, means = dict(iter(matrix.dropna(how="all").groupby("dataset"))), [], []
    for dataset in datasets:
        scores = parts.get(dataset, matrix.iloc[:0]).to_numpy(float)
        running = scores.cumsum(axis=0) / np.arange(1, len(scores) + 1)[:, None]
        held = (~np.isnan(running)).sum(axis=0)
        counts.append(levels := sorted(set(held.tolist()) - {0}))
        means.append(
            [
                [_rounded(running[level - 1, entry]) for level in levels if level <= most]
                for entry, most in enumerate(held)
            ]
        )
    return {"folds": counts, "values": list(zip(*means, strict=True))}


def _by_dataset(matrix: pd.DataFrame, datasets: list[str]) -> dict[str, Any]:
    means = matrix.groupby("dataset").mean().reindex(datasets).to_numpy().T
    return {"values": [list(map(_rounded, entry)) for entry in means.tolist()]}


def board(study: Study) -> dict[str, Any] | None:
    """The data for leaderboard.js, or None if there are no scores."""
    found = [*_methods(study), *_grid(study), *_submitted(study)]
    found = _each_point_once(study, [one for one in found if len(one.rows)])
    if not found:
        return None
    rows = pd.concat([one.rows for one in found], keys=range(len(found)), names=["entry", None])
    rows = rows.reset_index("entry").dropna(axis=1, how="all")
    datasets = sorted(rows["dataset"].unique(), key=str.casefold)
    keys = [key for key in (*_QUALITIES, *_SHARES, *_COSTS) if key in rows]
    by_fold = rows.groupby(["dataset", "fold", "entry"])[keys].mean().unstack("entry")
    metrics = [
        {"key": key, "title": names.heading(key), "loss": names.is_loss(key)}
        | _by_folds(by_fold[key], datasets)
        for key in _QUALITIES
        if key in rows
    ]
    sizes = [
        {"key": key, "title": _SHARES.get(key) or names.heading(key), "share": key in _SHARES}
        | _by_dataset(by_fold[key], datasets)
        for key in (*_SHARES, *_COSTS)
        if key in rows
    ]
    if not metrics:
        return None
    return {
        "entries": [one.entry for one in found],
        "datasets": datasets,
        "development": study.facts["development_datasets"],
        "plannedFolds": study.planned_folds,
        "metrics": metrics,
        "sizes": sizes,
    }
