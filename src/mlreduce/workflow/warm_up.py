"""Importing this loads what most steps need. `workers` does so once, before it forks them."""

import gc
import os
from importlib import import_module

import mlreduce

# Threads do not survive a fork, and each step counts as one core.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_variable] = "1"
_HOMES = [home for name, home in mlreduce.HOMES.items() if name not in ("benchmark", "reference")]
for _module in (*_HOMES, "experiment.running", "experiment.scoring", "experiment.collect"):
    import_module(f"mlreduce.{_module}")
# numba loads most of itself on the first call of any kernel.
mlreduce.MLkNN(k=1).fit([[0], [1]], [[0], [1]])
# Otherwise each child's collector walks, and so copies, all these objects.
gc.freeze()
