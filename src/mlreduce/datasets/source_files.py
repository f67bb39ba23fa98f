"""The files that `load` reads beside the data. Light enough for the Snakefile."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlreduce.datasets.formats import in_memory, suffix_format, unpacked
from mlreduce.datasets.options import (
    FORMAT_OPTIONS,
    Options,
    labels_apart,
    named_file,
    parse_options,
)
from mlreduce.errors import InputError


def like_file(
    source: Any, options: Options, given: Mapping[str, Any]
) -> tuple[Path, dict[str, Any]] | None:
    """The file that `like` names, and those of the given options that it is read with."""
    if not isinstance(options.like, str):
        return None
    file = named_file(options.like, source)
    file_format = suffix_format(file) or ("arff" if in_memory(source) else str(options.format))
    if file_format == "numpy":
        return file, {}
    if labels_apart(source, options) is not None:
        raise InputError(f"{file}: with labels in a file of their own, like must be a saved .npz.")
    shared = given.keys() & {"labels", *FORMAT_OPTIONS[file_format]}
    return file, {"format": file_format, **{name: given[name] for name in shared}}


def label_file(path: Path, options: Options) -> Path | None:
    """The Mulan XML file that names the labels, or the file that holds them, if there is one."""
    if in_memory(options.labels):
        return None
    if isinstance(options.labels, str) and options.labels.lower().endswith(".xml"):
        return named_file(options.labels, path)
    if apart := labels_apart(path, options):
        return apart
    if options.format != "arff" or options.labels or options.tags:
        return None
    return next(filter(Path.is_file, xml_candidates(path)), None)


def xml_candidates(arff: Path) -> list[Path]:
    """Where an ARFF file's labels are looked for, in order. Mulan's parts share one XML file."""
    data = unpacked(arff)
    stem = data.stem if data.suffix.lower() == ".arff" else data.name
    stems = stem, re.sub(r"([-_](train|test|sparse))+$", "", stem)
    return [arff.parent / (name + suffix) for name in stems for suffix in (".xml", ".XML")]


def source_files(path: str | Path, options: Mapping[str, Any]) -> list[Path]:
    """The data file, and every other that `load` would read with it. Checks the options."""
    data = Path(path).expanduser()
    parsed = parse_options(data, options)
    labels, first = label_file(data, parsed), like_file(data, parsed, options)
    return [data, *([labels] if labels else []), *(source_files(*first) if first else [])]
