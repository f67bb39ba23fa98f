"""Cross-validating some methods on some datasets, in a scratch folder and without Snakemake."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.generated import GENERATED
from mlreduce.errors import InputError
from mlreduce.results.reference import reference
from mlreduce.study.collect import collect
from mlreduce.study.direct import finish, prepare
from mlreduce.study.plan import Plan
from mlreduce.study.terminal import Progress

SHOWN = ["f1", "f1_macro", "f1_micro", "reduction", "row_reduction", "seconds"]


def fold_scores(config: Mapping[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The scores of every dataset, method and fold, and why any method failed."""
    failures = []
    with TemporaryDirectory() as scratch:
        # Means are shown side by side, so every method runs every fold.
        fixed = {"curves": None, "large_folds": None}
        plan = Plan({"data_folder": scratch, **config, **fixed}, Path(scratch))
        if plan.missing:
            raise InputError("\n".join(plan.missing.values()))
        for job in plan.of_stages(["ranking"]):
            if job.method in plan.config["methods"]:
                raise InputError(
                    f"{job.method} ranks features. Rankers are compared by `mlreduce study`."
                )
        plan.narrow(lambda job: job.stage == "method")
        prepare(plan)
        progress = Progress(plan.jobs)
        for job in plan.jobs:
            try:
                finish(job, plan.config["threads"])
            except ValueError as error:
                where = f" on {job.dataset}" if len(plan.sources) > 1 else ""
                failures.append(f"{job.method} failed{where}: {error}")
            progress.reached(job)
        progress.close()
        collect(plan)
        return reference(folder=scratch), failures


def compare(
    path: Path, options: Mapping[str, Any], config: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """Each method's mean scores over the folds of one dataset, and why any method failed."""
    is_named = str(path) in (*catalogue(), *GENERATED) and not path.is_file()
    own = {} if is_named else {f"file {path.name}": {**options, "path": str(path)}}
    scores, failures = fold_scores(
        {**config, "datasets": [*own] or [str(path)], "own_datasets": own}
    )
    return scores.groupby("method", sort=False)[SHOWN].mean(), failures
