"""What the rules need from a plan: commands, rule names and resources."""

import json
import re
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlreduce.study.costs import memory_mb
from mlreduce.study.job import Job
from mlreduce.study.plan import Plan

PYTHON = shlex.quote(sys.executable)
# A shorter job gains too little from threads to make others wait for its cores.
_THREADED_FROM_SECONDS = 300


def command(step: str, **arguments: Any) -> str:
    return f"{PYTHON} -m mlreduce.study {step} {shlex.quote(json.dumps(arguments, default=str))}"


def job_command(job: Job) -> str:
    return command("job", **asdict(job))


def rule_groups(plan: Plan) -> dict[str, list[Job]]:
    """The jobs by rule: one rule a method, and one a curve."""
    groups: dict[tuple[str, str], list[Job]] = {}
    for job in plan.jobs:
        prefix = "own_" if plan.registry[job.method].role == "own" else ""
        owner = ("curve_", job.variant) if job.stage == "curve" else (prefix, job.method)
        groups.setdefault(owner, []).append(job)
    rules: dict[str, list[Job]] = {}
    for owner, jobs in groups.items():
        name = re.sub(r"\W", "_", "".join(owner), flags=re.ASCII)
        while name in rules:
            name += "_"
        rules[name] = jobs
    return rules


def job_threads(plan: Plan, job: Job) -> int:
    long = plan.seconds(job) > _THREADED_FROM_SECONDS
    return min(plan.config["threads"], len(job.runs())) if long else 1


def job_memory_mb(plan: Plan, job: Job, threads: int, attempt: int) -> int:
    return memory_mb(plan.sources[job.dataset], threads) * 2 ** (attempt - 1)


def job_minutes(plan: Plan, job: Job, threads: int, attempt: int) -> int:
    """Generous, because the estimate is rough and the first job on a node compiles."""
    return round(15 + 4 * plan.seconds(job) / threads / 60) * 2 ** (attempt - 1)


def reopen_damaged_jobs(plan: Plan) -> None:
    """Drop the scores of a job that has lost a fold's record, so that it makes that fold again."""
    for job in plan.jobs:
        scores = Path(job.output)
        if scores.is_file() and not all(job.record_path(*run).is_file() for run in job.runs()):
            scores.unlink()


def drop_default_rate_limit(scheduler: Any) -> None:
    """Under a limit, each finished job leaves Snakemake a timer that polls until the run ends.

    A thousand of them fill a core. A limit that the user has set stays.
    """
    limit = scheduler.workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        scheduler.job_rate_limiter = None
