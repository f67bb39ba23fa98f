"""What the workflow's rules call: `python -m mlreduce.study STEP ARGUMENTS_AS_JSON [THREADS]`."""

import atexit
import gc
import json
import signal
import sys
from importlib import import_module

from mlreduce.errors import plain_messages

_STEPS = {
    "download": "sources.download",
    "convert": "sources.convert",
    "folds": "folds.write_folds",
    "job": "runner.run_job",
    "collect": "collect.collect",
    "publish": "publish.publish",
}


def main(step: str, arguments: str, *threads: str) -> None:
    # Files are written atomically, so Ctrl-C need not wait for a kernel to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Collecting among the libraries' objects, as they load and at exit, is a quarter of start-up.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    module, function = _STEPS[step].split(".")
    run = getattr(import_module(f"mlreduce.study.{module}"), function)
    with plain_messages():
        run(*map(int, threads), **json.loads(arguments))


if __name__ == "__main__":
    main(*sys.argv[1:])
