"""The formats that `load` reads, and how a source's format is told."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError

FORMATS = {
    "arff": (".arff",),
    "csv": (".csv", ".tsv", ".tab"),
    "svmlight": (".svm", ".svmlight", ".libsvm"),
    "fasttext": (".ft", ".fasttext"),
    "r": (".rda", ".rdata", ".rds"),
    "mat": (".mat",),
    "excel": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "numpy": (".npy", ".npz"),
}
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
FASTTEXT_LABEL = "__label__"


def in_memory(source: Any) -> bool:
    return hasattr(source, "ndim") and not isinstance(source, str)  # NumPy has its own str


def source_name(source: Any) -> Path:
    """What messages call a file, a frame or an array."""
    return Path(type(source).__name__) if in_memory(source) else source


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (*OPENERS, ".zip") else path


def suffix_format(path: Path) -> str | None:
    suffix = unpacked(path).suffix.lower()
    return next((name for name, suffixes in FORMATS.items() if suffix in suffixes), None)


def _starts_as_fasttext(path: Path) -> bool:
    """Its files have no suffix of their own."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            return FASTTEXT_LABEL.encode() in stream.read(2**16)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return False


def source_format(source: Any) -> str:
    if in_memory(source):
        # An array of objects, such as pandas gives with pd.NA, is read cell by cell.
        is_frame = hasattr(source, "iloc") or (source.dtype == object and source.ndim in (1, 2))
        return "DataFrame" if is_frame else "array"
    if found := suffix_format(source):
        return found
    if source.suffix.lower() == ".zip":
        return "arff"  # as the public collections pack their datasets
    if source.suffix.lower() in (".xls", ".ods"):
        raise InputError(
            f"{source}: this kind of spreadsheet is not read. Save it as .xlsx or CSV."
        )
    if _starts_as_fasttext(source):
        return "fasttext"
    raise InputError(
        f"{source}: the suffix names no known format. Set format to one of {', '.join(FORMATS)}."
    )
