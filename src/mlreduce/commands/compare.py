"""`mlreduce compare`: some methods on some datasets, with the spread over the folds."""

import argparse
import sys
from collections import Counter
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from mlreduce.commands.source import DatasetArgument, split_names
from mlreduce.datasets.fetch import default_data_folder
from mlreduce.errors import InputError
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.running import Failures
from mlreduce.experiment.running import run as run_points
from mlreduce.experiment.store import Store
from mlreduce.files import require_replaceable, write_output
from mlreduce.results.frames import reference
from mlreduce.results.tables import as_text_cell

_SHOWN = ["f1", "f1_macro", "f1_micro", "reduction", "row_reduction", "seconds"]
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


def _fold_scores(config: dict[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The scores of every dataset, method and fold, and why any method failed."""
    failures: Failures = []
    with TemporaryDirectory() as scratch:
        # Means are shown side by side, so every method runs every fold.
        config = {"data_folder": scratch, **config, "large_folds": None}
        plan = Plan(config, ["scores"], Store(scratch))
        if plan.missing:
            raise InputError("\n".join(plan.missing.values()))
        for name in (name for name in config["methods"] if name in plan.chosen):
            if plan.methods[name].ranks_features:
                raise InputError(
                    f"{name} ranks features. Rankers are compared by `mlreduce study`."
                )
        plan.jobs = [job for job in plan.jobs if not plan.methods[job.method].ranks_features]
        run_points(plan, failures=failures)
        scores = reference(folder=scratch)
    place = " on {.point.source.name}" * (len(plan.sources) > 1)
    return scores, [f"{job.method} failed{place.format(job)}: {why}" for job, why in failures]


def _table(scores: pd.DataFrame) -> str:
    by_method = scores.groupby("method", sort=False)[_SHOWN]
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
    require_replaceable([output] if output else [])
    config = {name: getattr(arguments, name) for name in ("folds", "seed", "threads")}
    config |= {"methods": split_names(arguments.methods), **_datasets(sources)}
    if arguments.evaluations is not None:
        config["evaluations"] = dict.fromkeys(("knn", "local_k", "trees"), arguments.evaluations)
    scores, failures = _fold_scores(config)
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
        safe = scores.assign(dataset=[as_text_cell(name) for name in scores["dataset"]])
        write_output(output, safe.to_csv(index=False))
        print(f"Every fold and metric is in {output}")
    if failures:
        sys.exit("\n".join(failures))
