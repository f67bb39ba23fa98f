import os
import subprocess
import sys

# Each process compiles another signature of one kernel, which is what can mix up numba's index.
SCRIPT = """
import sys, numpy as np
from mlreduce.classifiers.trees.pruning import estimated_errors as kernel
errors = kernel(getattr(np, sys.argv[1])(16), 1, 0.25, 0.67449)
print(round(errors, 4), len(kernel.stats.cache_hits))
"""


def answers(cache, kinds):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", SCRIPT, kind], env=environment, stdout=subprocess.PIPE, text=True
        )
        for kind in kinds
    ]
    return {job.communicate()[0].strip() for job in jobs}


def test_jobs_that_start_at_once_fill_one_cache(tmp_path):
    kinds = ("int32", "int64", "float64")
    assert answers(tmp_path, kinds) == {"2.4757 0"}
    assert answers(tmp_path, kinds) == {"2.4757 1"}


def test_kernels_run_without_a_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    assert answers(tmp_path / "file" / "cache", ["int64"]) == {"2.4757 0"}
