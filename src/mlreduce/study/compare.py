"""Cross-validating some methods on one file: a study's jobs, run here and without Snakemake."""

from collections.abc import Mapping
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from tqdm import tqdm

from mlreduce.datasets.options import label_file, parse_options
from mlreduce.errors import InputError
from mlreduce.results.storage import load_json
from mlreduce.study.folds import write_folds
from mlreduce.study.plan import Plan
from mlreduce.study.runner import run_folds
from mlreduce.study.sources import convert

_SHOWN = ["f1", "f1_macro", "f1_micro", "reduction", "row_reduction", "seconds"]


def compare(
    path: Path, options: Mapping[str, Any], config: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """Each method's mean scores over the folds, and why any method failed."""
    entry = {**options, "path": str(path.absolute())}
    if xml := label_file(path, parse_options(path, options)):
        entry["labels"] = str(xml.absolute())
    name = f"file {path.name}"
    rows, failures = [], []
    with TemporaryDirectory() as scratch, chdir(scratch):
        plan = Plan({**config, "datasets": [name], "own_datasets": {name: entry}})
        jobs = [job for job in plan.jobs if job.stage == "method"]
        for method in set(plan.config["methods"]) - {"all", *(job.method for job in jobs)}:
            raise InputError(f"{method} ranks features. Rankers are compared by `mlreduce study`.")
        convert(asdict(plan.sources[name]), downloads=".", mirror=None)
        write_folds(**plan.folds[jobs[0].folds])
        with tqdm(total=sum(job.n_folds for job in jobs), unit="fold", leave=False) as progress:
            for job in jobs:
                progress.set_description(job.method)
                try:
                    run_folds(job, plan.config["threads"], lambda _: progress.update())
                except ValueError as error:
                    failures.append(f"{job.method} failed: {error}")
                    continue
                scores = load_json(Path(job.output), "scores")["scores"]
                rows += [{"method": job.method, **row} for row in scores]
    table = pd.DataFrame(rows, columns=["method", *_SHOWN])
    return table.groupby("method", sort=False).mean(), failures
