"""The options of `load`, and the files that it reads. Light enough for the Snakefile."""

import codecs
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError, unknown

FORMATS = {
    "arff": (".arff",),
    "csv": (".csv", ".tsv", ".tab"),
    "svmlight": (".svm", ".svmlight", ".libsvm"),
    "r": (".rda", ".rdata", ".rds"),
    "mat": (".mat",),
}
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zip")


@dataclass(frozen=True)
class Options:
    """See docs/own-data.md."""

    labels: str | int | list[str] | None = None
    format: str | None = None
    encoding: str = "utf-8-sig"
    tags: str | None = None
    tag_separator: str | None = None
    drop: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    separator: str | None = None
    decimal: str | None = None
    header: bool = True
    skip_lines: int = 0
    features: str | int | None = None


OPTIONS = tuple(field.name for field in fields(Options))

_COLUMN_OPTIONS = ("tags", "tag_separator", "drop", "nominal")
_FORMAT_OPTIONS = {
    "arff": (*_COLUMN_OPTIONS, "encoding"),
    "csv": (*_COLUMN_OPTIONS, "encoding", "separator", "decimal", "header", "skip_lines"),
    "svmlight": ("features", "encoding"),
    "r": _COLUMN_OPTIONS,
    "mat": ("features",),
}


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError):
        return False
    return True


_VALID: dict[str, tuple[Callable[[Any], bool], str]] = {
    "labels": (
        lambda value: bool(value) and (_is_text(value) or _is_names(value) or type(value) is int),
        "a list of names (quote numbers), a prefix such as 'tag_*', a count or an XML file",
    ),
    "format": (lambda value: value in tuple(FORMATS), f"one of {', '.join(FORMATS)}"),
    "encoding": (_is_encoding, "a text encoding, such as cp1252 or utf-16"),
    "tags": (_is_text, "the name of a column"),
    "tag_separator": (_is_text, "the text between two tags"),
    "drop": (_is_names, "a list of column names"),
    "nominal": (_is_names, "a list of column names"),
    "separator": (
        lambda value: _is_text(value) and len(value) == 1 and value not in '"\r\n',
        "one character",
    ),
    "decimal": (lambda value: value in (".", ","), "'.' or ','"),
    "header": (lambda value: isinstance(value, bool), "true or false"),
    "skip_lines": (lambda value: type(value) is int and value >= 0, "a number of lines"),
    "features": (
        lambda value: _is_text(value) or (type(value) is int and value > 0),
        "a count (svmlight) or the name of a variable (.mat)",
    ),
}


def _plain(name: str, value: Any) -> Any:
    """Python callers also pass paths, tuples, arrays and column indexes."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, str):
        return [value] if name in ("drop", "nominal") else value
    return list(value) if isinstance(value, tuple) else value


def parse_options(path: Path, given: Mapping[str, Any]) -> Options:
    values = {name: _plain(name, value) for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name not in OPTIONS:
            raise InputError(f"{path}: {unknown('option', name, OPTIONS)}")
        is_valid, expected = _VALID[name]
        if not is_valid(value):
            raise InputError(f"{path}: the option {name} must be {expected}, not {value!r}.")
    file_format = values["format"] = values.get("format") or _format_by_suffix(path)
    for name in sorted(values.keys() - {"labels", "format"}):
        if name not in _FORMAT_OPTIONS[file_format]:
            raise InputError(f"{path}: the option {name} does not apply to {file_format} files.")
    if "labels" in values and "tags" in values:
        raise InputError(f"{path}: give either labels or tags, not both.")
    if "tag_separator" in values and "tags" not in values:
        raise InputError(f"{path}: tag_separator needs tags, the name of the column of tags.")
    if codecs.lookup(values.get("encoding", "utf-8")).name == "utf-8":
        values.pop("encoding", None)  # the default also takes a byte order mark
    for name in values.keys() & {"drop", "nominal"}:
        values[name] = tuple(values[name])
    return Options(**values)


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def _format_by_suffix(path: Path) -> str:
    for name, suffixes in FORMATS.items():
        if _unpacked(path).suffix.lower() in suffixes:
            return name
    if path.suffix.lower() == ".zip":
        return "arff"  # as the public collections pack their datasets
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path}: spreadsheets are not read. Save the sheet as CSV (UTF-8).")
    raise InputError(
        f"{path}: the suffix names no known format. Set format to one of {', '.join(FORMATS)}."
    )


def label_file(path: Path, options: Options) -> Path | None:
    """The Mulan XML file that names the labels, if there is one."""
    if isinstance(options.labels, str) and options.labels.lower().endswith(".xml"):
        named = Path(options.labels).expanduser()
        beside = path.parent / named
        return beside if beside.is_file() and not named.is_file() else named
    if options.format != "arff" or options.labels or options.tags:
        return None
    data = _unpacked(path)
    stem = data.stem if data.suffix.lower() == ".arff" else data.name
    # Mulan's parts of a dataset share one XML file.
    stems = stem, re.sub(r"([-_](train|test|sparse))+$", "", stem)
    candidates = (path.parent / (name + suffix) for name in stems for suffix in (".xml", ".XML"))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def source_files(path: str | Path, options: Mapping[str, Any]) -> list[Path]:
    """The data file, and the XML file that `load` would read with it. Checks the options."""
    data = Path(path).expanduser()
    xml = label_file(data, parse_options(data, options))
    return [data, xml] if xml else [data]
