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
from mlreduce.experiment.terminal import say

_SERVER = multiprocessing.get_context("forkserver")
# If a script started the run, each child imports it, and Snakemake's imports its command line.
_SCRIPTS_IMPORTS = [] if sys.modules["__main__"].__spec__ else ["snakemake.cli"]
_SERVER.set_forkserver_preload(["mlreduce.workflow.warm_up", *_SCRIPTS_IMPORTS])
# Starting a process also polls the others, and two threads must not read one exit status.
_TURN = threading.Lock()


class StepFailed(Exception):
    """A step has failed, and has said so on the terminal."""


def _in_child(function: str, arguments: tuple[Any, ...], log: str) -> None:
    # Files are written atomically, so Ctrl-C need not wait for a kernel to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Path(log).parent.mkdir(parents=True, exist_ok=True)
    with Path(log).open("wb") as stream:
        for standard in (sys.stdout, sys.stderr):
            os.dup2(stream.fileno(), standard.fileno())
    with plain_messages():
        resolve_name(f"mlreduce.{function}")(*arguments)


def step(
    function: str, *arguments: Any, log: Any, shown: bool = False, fresh: bool = False
) -> None:
    """Call a function such as "experiment.running:perform", with its messages in the log.

    A `fresh` process is not forked: on macOS, a forked one may not use the network.
    """
    context = multiprocessing.get_context("spawn") if fresh else _SERVER
    process = context.Process(target=_in_child, args=(function, arguments, str(log)))
    with _TURN:
        process.start()
    wait([process.sentinel])
    with _TURN:
        process.join()
    said = Path(str(log)).read_text(encoding="utf-8", errors="replace").strip()
    if status := process.exitcode:
        cause = said.rpartition("\n")[2] if status > 0 else f"It was ended by signal {-status}."
        say(f"Failed: {cause}\n  See {log}")
        raise StepFailed(f"{function} ended with status {status}. See {log}.")
    if shown and said:
        say(said)
