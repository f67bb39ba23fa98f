"""The lines of a plain or compressed text file, within the limits on size."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from mlreduce.datasets.formats import FORMATS, OPENERS
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.limits import check_limit


def zip_members(archive: zipfile.ZipFile, suffixes: tuple[str, ...] = ("",)) -> list[str]:
    # macOS adds hidden twins of the files that it packs.
    return [
        name
        for name in archive.namelist()
        if name.lower().endswith(suffixes)
        and not name.endswith("/")
        and not PurePosixPath(name).name.startswith(".")
    ]


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    try:
        return archive.open(name)
    except RuntimeError as error:
        raise Fault(f"cannot be unpacked ({error}). Unpack it first.") from None


@contextmanager
def _open_bytes(path: Path, options: Options) -> Iterator[IO[bytes]]:
    check_limit("bytes", path.stat().st_size)
    if path.suffix.lower() != ".zip":
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        members = zip_members(archive, FORMATS[str(options.format)]) or zip_members(archive)
        if len(members) != 1:
            raise Fault(f"holds {len(members)} data files, not one. Unpack it and choose one.")
        check_limit("bytes", archive.getinfo(members[0]).file_size)
        with open_member(archive, members[0]) as stream:
            yield stream


def check_text_size(path: Path, options: Options) -> None:
    """A quick pass in constant memory, so that a file past the limits is never parsed."""
    size = lines = unbroken = 0
    with _open_bytes(path, options) as stream:
        while chunk := stream.read(2**20):
            size += len(chunk)
            lines += chunk.count(b"\n") or chunk.count(b"\r")
            last_break = max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
            unbroken = unbroken + len(chunk) if last_break < 0 else len(chunk) - last_break - 1
            check_limit("bytes", size)
            check_limit("lines", lines)
            check_limit("bytes in a line", unbroken, lines + 1)


def text_lines(path: Path, options: Options, newline: str | None = None) -> Iterator[str]:
    with (
        _open_bytes(path, options) as stream,
        io.TextIOWrapper(stream, encoding=options.encoding, newline=newline) as text,
    ):
        try:
            # DOS programs end a file with Ctrl-Z.
            yield from (line.rstrip("\x1a") for line in text)
        except UnicodeError:
            raise Fault(
                f"not {options.encoding.removesuffix('-sig')} text. Save it as UTF-8, "
                "or set encoding (such as cp1252 or utf-16)."
            ) from None
