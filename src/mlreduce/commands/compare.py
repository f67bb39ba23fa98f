"""`mlreduce compare`: some methods on some datasets, with the spread over the folds."""

import argparse
import sys
from collections import Counter
from typing import Any

import pandas as pd

from mlreduce.commands.source import DatasetArgument, split_names
from mlreduce.datasets.fetch import default_data_folder
from mlreduce.errors import InputError
from mlreduce.files import atomic
from mlreduce.results.tables import as_cell
from mlreduce.study.compare import SHOWN, fold_scores

_WITH_SPREAD = 3


def _datasets(sources: list[DatasetArgument]) -> dict[str, Any]:
    uses = Counter(source.path.name for source in sources)
    names = {
        one.path.name
        if one.catalogued
        else f"file {one.path.name if uses[one.path.name] == 1 else one.path}": one
        for one in sources
    }
    own = {
        n: {**one.options, "path": str(one.path)} for n, one in names.items() if not one.catalogued
    }
    config: dict[str, Any] = {"datasets": list(names), "own_datasets": own}
    if len(own) < len(names):
        config |= {"mirror": sources[0].mirror, "offline": sources[0].offline}
        config["data_folder"] = str(default_data_folder())
    return config


def _table(scores: pd.DataFrame) -> str:
    by_method = scores.groupby("method", sort=False)[SHOWN]
    table = by_method.mean().map("{:.3f}".format).replace("nan", "–")
    spread = by_method.std().iloc[:, :_WITH_SPREAD].map("{:.3f}".format).add_suffix("_sd")
    return table.join(spread).rename_axis(None).to_string()


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output and arguments.output.expanduser()
    sources = [DatasetArgument.of(arguments, word) for word in arguments.file]
    if output and output.suffix.lower() != ".csv":
        raise InputError(f"{output}: the scores are written as CSV, so name a .csv file.")
    if output and output.resolve() in {one.path.resolve() for one in sources}:
        raise InputError(f"{output} is one of the datasets. Name another output.")
    config = {name: getattr(arguments, name) for name in ("folds", "seed", "threads")}
    config |= {"methods": split_names(arguments.methods), **_datasets(sources)}
    if arguments.evaluations is not None:
        config["evaluations"] = dict.fromkeys(("knn", "local_k", "trees"), arguments.evaluations)
    scores, failures = fold_scores(config)
    own = config["own_datasets"]
    scores["dataset"] = [
        one.removeprefix("file ") if one in own else one for one in scores["dataset"]
    ]
    for dataset, rows in scores.groupby("dataset", sort=False):
        print(f"{dataset}\n{_table(rows)}\n" if len(sources) > 1 else _table(rows))
    print(f"Means of {arguments.folds} folds. _sd is the standard deviation over them.")
    if "coop" in set(scores["method"]):
        print("COOP is a reconstruction.")
    if output:
        safe = scores.assign(dataset=[as_cell("dataset", name) for name in scores["dataset"]])
        with atomic(output) as scratch:
            safe.to_csv(scratch, index=False)
        print(f"Every fold and metric is in {output}")
    if failures:
        sys.exit("\n".join(failures))
