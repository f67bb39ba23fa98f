"""Seeing which files and variables a user's method reads, so that no stale answer is resumed.

Its key holds its code. What that code reads shows only when it runs, so each record lists it.
"""

import os
import re
import sys
import sysconfig
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlreduce.experiment.identity import LIBRARIES, digest
from mlreduce.files import checksum
from mlreduce.paths import PACKAGE

# A digest of what each thing held, by "file:", "folder:" or "variable:" and its name.
Reads = dict[str, str]

_UNSEEN = "another program"
_STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")
_READS = {"open": "file", "sqlite3.connect": "file", "os.listdir": "folder", "os.scandir": "folder"}
# These start programs only to count the processors, and list folders only to find modules.
_HARMLESS = LIBRARIES | {"joblib", "threadpoolctl"}
_SYSTEM = ("/proc/", "/sys/", "/dev/", f"{sysconfig.get_path('stdlib')}/", f"{PACKAGE}/")
# Installed code, compiled kernels, and the records that other folds are reading meanwhile.
_NO_INPUT = re.compile(r"/site-packages/|\.nb[ic]$|_[0-9a-f]{40}/checksums$|/fold-\d+\.npz$")
_COMPILED = re.compile(r"__pycache__/([^./]+)\.[^/]+\.pyc$")
_active: list[str] = []
# By method, for as long as the process lives: one may read a file once, and remember it.
_seen: dict[str, Reads] = defaultdict(dict)
_written: set[str] = set()
_looking = threading.local()


def state(name: str) -> str:
    """A digest of what that thing holds now."""
    kind, _, place = name.partition(":")
    _looking.now = True
    try:
        if kind == "file":
            return checksum(Path(place)) if os.path.isfile(place) else ""  # noqa: PTH113
        if kind == "folder":
            return digest(sorted(path.name for path in Path(place).glob("*")))
        return digest(os.environ.get(place)) if kind == "variable" else os.urandom(8).hex()
    finally:
        _looking.now = False


def _caller() -> str:
    """The package that asked, or `importlib`. The standard library only passes a request on."""
    frame: Any = sys._getframe(2)
    while frame:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in sys.stdlib_module_names or "importlib" in package:
            return package
        frame = frame.f_back
    return ""


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if not _active or event not in (*_READS, *_STARTS, "socket.connect"):
        return
    if event == "socket.connect" or (event in _STARTS and _caller() not in _HARMLESS):
        _note(_UNSEEN, _active)
    if event not in _READS or isinstance(arguments[0], int) or vars(_looking).get("now"):
        return
    path = _COMPILED.sub(r"\1.py", str(Path(os.fsdecode(arguments[0] or ".")).absolute()))
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _written.add(f"file:{path}")
    elif not (path.startswith(_SYSTEM) or _NO_INPUT.search(path)):
        is_search = _READS[event] == "folder" and _caller() in _HARMLESS
        _note(f"{_READS[event]}:{path}", [] if is_search else _active)


def _note(name: str, methods: list[str]) -> None:
    held = state(name) if methods else ""
    for method in list(methods):
        _seen[method][name] = held


def may_name_an_input(text: str) -> bool:
    is_variable = re.fullmatch(r"[A-Z][A-Z\d_]+", text) or (len(text) > 1 and text in os.environ)
    return bool(is_variable or re.fullmatch(r"[^\n\0]{1,200}\.(?!py$)\w{1,12}", text))


@contextmanager
def watch(method: str, mentioned: Iterable[str]) -> Iterator[Reads]:
    """Yield what the method has read, which is filled in when the block ends.

    Python reports neither compiled code that opens a file nor a look at a variable, so whatever
    the method's code has `mentioned` counts as read. A file that it writes is no input.
    """
    if not _seen:
        sys.addaudithook(_hear)
    reads, seen = Reads(), _seen[method]
    for text in filter(may_name_an_input, mentioned):
        _note(f"file:{Path(text).absolute()}" if "." in text else f"variable:{text}", [method])
    _active.append(method)
    try:
        yield reads
    finally:
        _active.remove(method)
    reads |= {name: held for name, held in dict(seen).items() if name not in _written}
