"""The options of `load`, and their checks. Light enough for the Snakefile."""

import codecs
import os
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from mlreduce.datasets.formats import FORMATS, in_memory, source_format, source_name, suffix_format
from mlreduce.errors import InputError, unknown


@dataclass(frozen=True)
class Options:
    """See docs/own-data.md."""

    labels: str | int | list[str] | None = None
    format: str | None = None
    encoding: str = "utf-8-sig"
    tags: tuple[str, ...] = ()
    tag_separator: str | None = None
    drop: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    separator: str | None = None
    quotes: bool | None = None
    decimal: str | None = None
    header: bool = True
    skip_lines: int = 0
    features: str | int | None = None
    text: tuple[str, ...] = ()
    like: Any = None  # a Dataset, or its file
    missing_tags: str | None = None
    row_names: bool = False
    sheet: str | None = None
    zero_based: bool | None = None


OPTIONS = tuple(field.name for field in fields(Options))
NAME_LISTS = ("tags", "drop", "nominal", "text")
# What `like` passes on. The others describe how one file was saved, not what its table means.
INHERITED = ("tags", "tag_separator", "missing_tags", "decimal", "header")

_TAG_OPTIONS = ("tags", "tag_separator", "missing_tags")
_COLUMN_OPTIONS = (*_TAG_OPTIONS, *NAME_LISTS)
_SHEET_OPTIONS = (*_COLUMN_OPTIONS, "decimal", "header", "skip_lines")
FORMAT_OPTIONS = {
    "arff": (*_COLUMN_OPTIONS, "encoding"),
    "csv": (*_SHEET_OPTIONS, "encoding", "separator", "quotes", "row_names"),
    "fasttext": ("encoding",),
    "svmlight": ("features", "encoding", "zero_based"),
    "r": _COLUMN_OPTIONS,
    "mat": ("features",),
    "excel": (*_SHEET_OPTIONS, "sheet"),
    "parquet": _COLUMN_OPTIONS,
    "jsonl": (*_COLUMN_OPTIONS, "encoding"),
    "numpy": ("features",),
    "DataFrame": _COLUMN_OPTIONS,
    "array": (),
}


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _is_names(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_text, value))


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError):
        return False
    return True


def _is_labels(value: Any) -> bool:
    if in_memory(value):
        return True
    return bool(value) and (_is_text(value) or _is_names(value) or type(value) is int)


_FLAG = (lambda value: isinstance(value, bool), "true or false")
_VALID: dict[str, tuple[Callable[[Any], bool], str]] = {
    "labels": (
        _is_labels,
        "a list of names (quote numbers), a prefix such as 'tag_*', a count or a file",
    ),
    "format": (lambda value: value in tuple(FORMATS), f"one of {', '.join(FORMATS)}"),
    "encoding": (_is_encoding, "a text encoding, such as cp1252 or utf-16"),
    "tags": (lambda value: value and _is_names(value), "the name of a column, or a list of them"),
    "tag_separator": (_is_text, "the text between two tags"),
    "drop": (_is_names, "a list of column names"),
    "nominal": (_is_names, "a list of column names"),
    "separator": (
        lambda value: _is_text(value) and len(value) == 1 and value not in '"\r\n',
        "one character",
    ),
    "decimal": (lambda value: value in (".", ","), "'.' or ','"),
    "quotes": _FLAG,
    "header": _FLAG,
    "skip_lines": (lambda value: type(value) is int and value >= 0, "a number of lines"),
    "features": (
        lambda value: _is_text(value) or (type(value) is int and value > 0),
        "a count (svmlight) or the name of a variable (.mat, .npz)",
    ),
    "text": (_is_names, "a list of column names"),
    "like": (lambda value: _is_text(value) or hasattr(value, "layout"), "a dataset or its file"),
    "missing_tags": (lambda value: value in ("empty", "tag"), "'empty' or 'tag'"),
    "row_names": _FLAG,
    "sheet": (_is_text, "the name of a sheet (quote numbers)"),
    "zero_based": _FLAG,
}


def _holds_labels(value: Any) -> bool:
    """Whether an array holds the labels themselves, and not their names or their count."""
    if getattr(value, "ndim", 0) == 1 and len(value):
        return not isinstance(next(iter(value)), str)
    return getattr(value, "ndim", 0) > 1


def _unwrapped(name: str, value: Any) -> Any:
    """Python callers also pass paths, tuples, arrays and column indexes."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # An index of columns has nlevels: it names labels, even if by numbers.
    if name == "labels" and _holds_labels(value) and not hasattr(value, "nlevels"):
        return value
    if hasattr(value, "nlevels"):
        return [str(each) for each in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def plain_option(name: str, value: Any) -> Any:
    value = _unwrapped(name, value)
    if name in NAME_LISTS and isinstance(value, str | list):
        return (value,) if isinstance(value, str) else tuple(value)
    return value


def parse_options(path: Any, given: Mapping[str, Any]) -> Options:
    """`path` is a Path, or a frame or array."""
    source, path = path, source_name(path)
    values = {name: plain_option(name, value) for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name not in OPTIONS:
            raise InputError(f"{path}: {unknown('option', name, OPTIONS)}")
        is_valid, expected = _VALID[name]
        if (in_memory(value) and name != "labels") or not is_valid(value):
            found = f"a {type(value).__name__}" if in_memory(value) else reprlib.repr(value)
            raise InputError(f"{path}: the option {name} must be {expected}, not {found}.")
    if in_memory(source) or "format" not in values:
        values["format"] = source_format(source)
    if codecs.lookup(values.get("encoding", "utf-8")).name == "utf-8" and "encoding" in values:
        values["encoding"] = Options.encoding  # which also takes a byte order mark
    options = Options(**values)
    _check_together(source, options, set(values))
    return options


def _check_together(source: Any, options: Options, given: set[str]) -> None:
    path, apart = source_name(source), labels_apart(source, options)
    allowed = {"labels", "format", "like", *FORMAT_OPTIONS[str(options.format)]}
    if apart is not None:
        allowed -= set(_TAG_OPTIONS)
        allowed |= set(FORMAT_OPTIONS[source_format(apart)]) - {"nominal", "text"}
    if isinstance(options.like, str) and suffix_format(Path(options.like)) not in (None, "numpy"):
        allowed |= set(FORMAT_OPTIONS[source_format(Path(options.like))])
    for name in sorted(given - allowed):
        raise InputError(f"{path}: the option {name} does not apply to {options.format} files.")
    if {"labels", "tags"} <= given and apart is None:
        raise InputError(f"{path}: give either labels or tags, not both.")
    if not given & {"tags", "like"}:
        for name in sorted(given.intersection(_TAG_OPTIONS)):
            raise InputError(f"{path}: {name} needs tags, the name of the column of tags.")


def named_file(name: str, source: Any) -> Path:
    """A file that an option names: in the working folder, or else beside the data."""
    named = Path(name).expanduser()
    beside = source_name(source).parent / named
    return beside if beside.is_file() and not named.is_file() else named


def labels_apart(source: Any, options: Options) -> Any:
    """The file, frame or array that holds the labels, if they are not with the features."""
    if in_memory(options.labels):
        return options.labels
    if not isinstance(options.labels, str) or not suffix_format(Path(options.labels)):
        return None
    file = named_file(options.labels, source)
    if {options.format, source_format(file)} & {"svmlight", "mat"}:
        raise InputError(f"{source_name(source)}: svmlight and .mat files hold their own labels.")
    return file
