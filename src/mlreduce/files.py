"""Writing files: whole or not at all, and never over one that is the user's.

The rule for commands and studies: a file is replaced only if it is as mlreduce wrote it. The ledger
in its folder says so, by checksum.
"""

import hashlib
import os
import shutil
import socket
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from mlreduce.errors import InputError

LEDGER = ".mlreduce-files"


def checksum(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def _new_scratch(target: Path) -> Path:
    """A name beside the target. Those that killed processes of this machine left are cleared."""
    prefix = f".mlreduce.{hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]}."
    for leftover in target.parent.glob(f"{prefix}*.part*"):
        process = leftover.name.removeprefix(prefix).partition(".")[0]
        if process.isdigit() and not psutil.pid_exists(int(process)):
            leftover.unlink(missing_ok=True)
    return target.with_name(f"{prefix}{os.getpid()}.{uuid.uuid4().hex}.part")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds.

    A link's target is written, and a file keeps its mode.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(f"{_new_scratch(target)}{path.suffix}")
    try:
        if replaces := target.exists():
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"{path} is not a file that may be written.")
            # A private file's content is private while it is written too.
            scratch.touch(mode=0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if replaces:
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _entry(path: Path, content: Path) -> bytes:
    return checksum(content).encode() + b"  " + os.fsencode(path.name) + b"\n"


def _is_in_ledger(path: Path, entry: bytes) -> bool:
    ledger = path.with_name(LEDGER)
    return ledger.is_file() and entry in ledger.read_bytes()


def remember(path: Path, content: Path | None = None) -> None:
    """Note that mlreduce wrote this file, or is about to give it that file's content."""
    entry = _entry(path, content or path)
    if not _is_in_ledger(path, entry):
        # Appending lets several processes write to one folder.
        with path.with_name(LEDGER).open("ab") as ledger:
            ledger.write(entry)


def require_replaceable(paths: Iterable[Path]) -> None:
    """Refuse if any of these holds something that mlreduce did not write."""
    for path in filter(Path.exists, paths):
        if not (path.is_file() and _is_in_ledger(path, _entry(path, path))):
            raise InputError(
                f"{path} was not written by this version of mlreduce, or was changed since, so it "
                "is not replaced. Move or delete it, or write elsewhere."
            )


def write_output(path: Path, content: str | bytes) -> None:
    """Write a result of a command or a study, under the rule above."""
    content = content.encode() if isinstance(content, str) else content
    if not (path.is_file() and path.read_bytes() == content):
        require_replaceable([path])
    with atomic(path) as scratch:
        scratch.write_bytes(content)
        # Before the file is in place, so that a kill leaves none that the ledger lacks.
        remember(path, scratch)
