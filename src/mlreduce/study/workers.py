"""Running each of the workflow's steps in a process of its own, forked from one that is warm.

Importing scikit-learn and numba takes longer than most steps do.
"""

import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import wait
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from mlreduce.errors import plain_messages

_SERVER = multiprocessing.get_context("forkserver")
# If a script started the run, each child imports it, and Snakemake's imports its command line.
_SCRIPTS_IMPORTS = [] if sys.modules["__main__"].__spec__ else ["snakemake.cli"]
_SERVER.set_forkserver_preload(["mlreduce.study.warm_up", *_SCRIPTS_IMPORTS])
# Starting a process also polls the others, and two threads must not read one exit status.
_TURN = threading.Lock()


def _in_child(step: str, arguments: tuple[Any, ...], log: str) -> None:
    # Files are written atomically, so Ctrl-C need not wait for a kernel to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Path(log).parent.mkdir(parents=True, exist_ok=True)
    with Path(log).open("wb") as stream:
        for standard in (sys.stdout, sys.stderr):
            os.dup2(stream.fileno(), standard.fileno())
    with plain_messages():
        resolve_name(f"mlreduce.{step}")(*arguments)


def run_step(step: str, *arguments: Any, log: str) -> int:
    """Call a function such as "study.scoring:score", and return its process's exit status."""
    process = _SERVER.Process(target=_in_child, args=(step, arguments, log))
    with _TURN:
        process.start()
    wait([process.sentinel])
    with _TURN:
        process.join()
    return process.exitcode or 0
