"""The share of the standard study's time that goes to the workflow and to starting its steps.

Its jobs on some datasets (the arguments) run on one core: through Snakemake, and as plain calls in
this process. The difference, job by job, is set against the whole study's work. That is the
reference's time, scaled by how long these jobs take here and took there.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import MIRROR

from mlreduce.experiment.clock import clock
from mlreduce.experiment.config import Config
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.running import run
from mlreduce.paths import PROJECT, REFERENCE
from mlreduce.results.folder import Folder


def as_plain_calls(config: Config) -> float:
    with TemporaryDirectory() as scratch, chdir(scratch):
        plan, start = Plan(config), clock()
        run(plan, shown=False)
        return clock() - start


def through_snakemake(config: Config) -> float:
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("config.json").write_text(json.dumps(config))
        options = ["--snakefile", PROJECT / "Snakefile", "--configfile", "config.json", "-c1"]
        start = time.perf_counter()
        command = [sys.executable, "-m", "snakemake", "scores", *options]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    names = sys.argv[1:] or ["emotions", "genbase", "medical"]
    config = {"datasets": names, "mirror": str(MIRROR.resolve()), "offline": True, "curves": None}
    work, whole = as_plain_calls(config), through_snakemake(config)
    reference = Folder(REFERENCE)
    rows, jobs = reference.rows("points"), len(Plan(config).jobs)
    all_jobs = len(Plan({"datasets": list(reference.facts["provenance"]["checksums"])}).jobs)
    keys = {entry.point.key for entry in Plan(config).wanted}
    there = sum(float(row["seconds"]) for row in rows if row["point"] in keys)
    a_job, study = (whole - work) / jobs, reference.facts["provenance"]["seconds"] * work / there
    overhead = a_job * all_jobs
    print(f"\n{jobs} jobs: {work:.0f} s of work, and {a_job:.2f} s of workflow for each")
    print(f"All {all_jobs} jobs: {overhead / (overhead + study):.1%} of {study / 3600:.1f} h")
