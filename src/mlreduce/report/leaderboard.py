"""What the leaderboard's page holds: each entry's means by dataset."""

from collections.abc import Iterator, Mapping
from math import isnan
from typing import Any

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
    "bytes": "Bytes of data kept",
    "cells": "Rows kept for a label",
}
_COSTS = ("model_bytes", "fit_seconds", "predict_seconds")
_QUALITIES = ("quality", *METRICS)
_DIGITS = 4


def _nested_classes(spec: Any) -> Iterator[str]:
    while isinstance(spec, Mapping) and "class" in spec:
        yield spec["class"]
        spec = spec.get("args", {}).get("estimator")


def _classifier(study: Study, method: str) -> str:
    """The label of the plain classifier that a method ends in, or else the method's own."""
    entry = study.facts["methods"].get(method, {})
    if entry.get("classifier"):
        return study.label(entry["classifier"])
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


def _with_shares(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(rows=1 - scores["row_reduction"], cells=1 - scores["reduction"])


def _methods(study: Study) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    controls, scores = study.methods("control"), _with_shares(study.derived)
    for method, rows in scores.groupby("method", sort=False):
        entry = {
            "name": study.label(method),
            "classifier": _classifier(study, method),
            "control": method in controls,
        }
        yield entry | _described(study.facts["methods"].get(method, {}), study.budget(method)), rows


def _reducer_label(study: Study, reducer: str) -> str:
    if reducer.startswith(CONTROL_PREFIX):
        return f"Random, as many as {study.label(reducer.removeprefix(CONTROL_PREFIX))}"
    return "All rows" if reducer == UNREDUCED else study.label(reducer)


def _grid(study: Study) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    grid = with_derived(study.grid)
    kept = grid["kept_rows"] / grid["training_rows"]
    grid = grid.assign(rows=kept, cells=kept, bytes=grid["kept_bytes"] / grid["training_bytes"])
    budget = study.facts["config"].get("grid", {}).get("evaluations")
    points = grid.groupby(["reducer", "keep", "classifier"], dropna=False, sort=False)
    for (reducer, keep, classifier), rows in points:
        size = "" if isnan(keep) or reducer == UNREDUCED else f" at {100 * keep:g}%"
        entry = {
            "name": _reducer_label(study, reducer) + size,
            "classifier": study.label(classifier),
            "control": reducer == UNREDUCED or reducer.startswith(CONTROL_PREFIX),
        }
        declared = study.facts.get("grid_methods", {}).get(reducer, {})
        yield entry | _described(declared, declared.get("budget") and budget), rows


def _submitted(study: Study) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    for one in study.submissions:
        rows = with_derived(typed(pd.DataFrame(one["scores"]), "scores"))
        rows = rows[rows["dataset"].isin(study.facts["datasets"])]
        note = f"Submitted: {one['source']['file']}, SHA-256 {one['source']['sha256'][:12]}."
        entry = {"name": one["method"]["label"], "classifier": one["classifier"], "note": note}
        yield entry | {"control": False, "own": False}, _with_shares(rows)


def _rounded(values: list[float]) -> list[float | None]:
    return [None if isnan(value) else float(f"{value:.{_DIGITS}g}") for value in values]


def _measure(matrix: pd.DataFrame, datasets: list[str]) -> dict[str, Any]:
    """By entry, its mean on each dataset; and by dataset, the folds that those means are over."""
    known = matrix.notna()
    shared = known.eq(known.groupby("dataset").transform("any")).all(axis=1) & known.any(axis=1)
    by_dataset = matrix[shared].groupby("dataset")
    means = by_dataset.mean().reindex(datasets)
    return {
        "values": list(map(_rounded, means.to_numpy().T.tolist())),
        "folds": by_dataset.size().reindex(datasets, fill_value=0).tolist(),
    }


def board(study: Study) -> dict[str, Any] | None:
    """The data for leaderboard.js, or None if there are no scores."""
    found = [*_methods(study), *_grid(study), *_submitted(study)]
    if not found:
        return None
    rows = pd.concat([part for _, part in found], keys=range(len(found)), names=["entry", None])
    rows = rows.reset_index("entry").dropna(axis=1, how="all")
    datasets = sorted(rows["dataset"].unique(), key=str.casefold)
    keys = [key for key in (*_QUALITIES, *_SHARES, *_COSTS) if key in rows]
    by_fold = rows.groupby(["dataset", "fold", "entry"])[keys].mean().unstack("entry")
    metrics = [
        {"key": key, "title": names.heading(key), "loss": names.is_loss(key)}
        | _measure(by_fold[key], datasets)
        for key in _QUALITIES
        if key in rows
    ]
    sizes = [
        {"key": key, "title": _SHARES.get(key) or names.heading(key), "share": key in _SHARES}
        | _measure(by_fold[key], datasets)
        for key in (*_SHARES, *_COSTS)
        if key in rows
    ]
    if not metrics:
        return None
    return {
        "entries": [entry for entry, _ in found],
        "datasets": datasets,
        "development": study.facts["development_datasets"],
        "plannedFolds": study.planned_folds,
        "metrics": metrics,
        "sizes": sizes,
    }
