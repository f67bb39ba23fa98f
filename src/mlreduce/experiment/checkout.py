"""The commit of the source that is running."""

import subprocess
from contextlib import suppress
from functools import cache
from importlib.metadata import version

from mlreduce.paths import PROJECT

DIRTY = "-dirty"
# What scores depend on. Published scores and figures may be waiting for their own commit.
_SOURCE = ("src", "workflow", "config", "Snakefile")


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", *words]
    return subprocess.check_output(command, cwd=PROJECT, text=True).strip()


@cache
def commit() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        if (PROJECT / ".git").exists():
            changes = _git("status", "--porcelain", "--", *_SOURCE)
            return _git("rev-parse", "--short=12", "HEAD") + DIRTY * bool(changes)
    return f"release {version('mlreduce')}"
