"""Doing a job; and doing all of a plan's in this process, without Snakemake."""

import uuid
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from mlreduce.catalogue.specs import build
from mlreduce.errors import InputError
from mlreduce.experiment.collect import collect
from mlreduce.experiment.converting import convert
from mlreduce.experiment.fitting import prediction, reduction
from mlreduce.experiment.folds import load_folds, write_folds
from mlreduce.experiment.identity import users_code
from mlreduce.experiment.jobs import Job
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.store import Store, watched
from mlreduce.experiment.terminal import Progress, say
from mlreduce.files import require_replaceable, write_output
from mlreduce.migrations.folders import carry_on
from mlreduce.results.folder import SCORE_FILES

Failures = list[tuple[Job, ValueError]]


def perform(job: Job, store: Store, threads: int = 1) -> None:
    """Each fold is saved as it ends, and one that is saved already is left."""
    for point in dict.fromkeys(point for point, _ in job.runs):
        # After the imports, the limit below reaches every numerical library that the method uses.
        with watched(point):
            build([method.estimator for method in point.methods])
    users_code.cache_clear()
    if replace(job.point).key != job.point.key:
        raise InputError(f"The code of {job.method} changed during the run. Run the study again.")
    folds = load_folds(job.point.source, job.point.protocol, store.folds(job.point))
    step = reduction if job.step == "reduction" else prediction
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda run: step(store, run[0], folds[run[1]]), job.runs))


def prepare(plan: Plan) -> None:
    """Download and convert the plan's datasets, where that is not done yet."""
    for source in plan.sources.values():
        if not (Path(source.converted).is_file() and Path(source.description).is_file()):
            convert(source, plan.config)


def run(plan: Plan, shown: bool = True, failures: Failures | None = None) -> None:
    """Fit all that is neither reused nor finished, and write the folder of scores.

    With a list for `failures`, a method that refuses its data does not stop the others.
    """
    with plan.store.locked():
        carry_on(plan.store, plan.config, plan.sources.values())
        require_replaceable(Path(plan.store.folder, name) for name in SCORE_FILES)
        prepare(plan)
        _fit(plan, shown, failures)
        collect(plan)


def _fit(plan: Plan, shown: bool, failures: Failures | None) -> None:
    waiting = [job for job in plan.jobs if job.step != "reduction" and not plan.is_finished(job)]
    progress = Progress({each for job in waiting for each in (job, *job.needs)}, shown)
    said = dict[str, None]()
    for job in waiting:
        # Rows that cannot be split are no failure of one method.
        if not Path(folds := plan.store.folds(job.point)).is_file():
            write_folds(job.point.source, job.point.protocol, folds)
        place = f"{job.method} on {job.point.source.name}"
        try:
            with warnings.catch_warnings(record=True) as caught:
                perform(job, plan.store, plan.config["threads"])
        except Exception as error:
            if failures is None or not isinstance(error, ValueError):
                progress.close()
                error.add_note(f"This happened in {place}.")
                raise
            failures.append((job, error))
        said |= {f"{place}: {one.message}": None for one in caught}
        progress.finished(*(each.key for each in (*job.needs, job)))
    progress.close()
    # Every fold of a small size may warn alike, which would bury all else.
    if said:
        log = Path(plan.store.folder, "logs", f"warnings.{uuid.uuid4().hex[:8]}.log")
        write_output(log, "\n".join(said) + "\n")
        if shown:
            say(f"Warnings ({len(said)}) are in {log}. The first: {next(iter(said))}")
