"""One-line messages that name the file, the line and the cause."""

import lzma
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlreduce.errors import InputError


class DataWarning(UserWarning):
    """The data was read, but not quite as it is written."""


class Fault(Exception):
    """A fault in the file that is being read. `reading` adds the file's name."""

    def __init__(self, cause: str, place: int | str | None = None) -> None:
        super().__init__(cause)
        self.place = f"line {place}" if isinstance(place, int) else place


def shown(value: str) -> str:
    return repr(value if len(value) <= 40 else value[:40] + "…")


def some(values: Sequence[str], most: int = 5) -> str:
    more = f" and {len(values) - most} more" if len(values) > most else ""
    return ", ".join(map(shown, values[:most])) + more


def notify(path: Path, notice: str) -> None:
    warnings.warn(f"{path}: {notice}", DataWarning, stacklevel=2)


@contextmanager
def reading(path: Path, file_format: str | None = None) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        place = f", {fault.place}" if fault.place else ""
        place = place.replace("line", "row") if file_format == "excel" else place
        raise InputError(f"{path}{place}: {fault}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"truncated or damaged ({error})"
        raise InputError(f"{path}: {cause}.") from None
    except MemoryError:
        raise InputError(f"{path}: too large for the memory that is available.") from None
