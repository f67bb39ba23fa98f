"""The dataset that a command works on: a file with its options, or a name in the catalogue."""

import argparse
import csv
import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import mlreduce
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.formats import FORMATS
from mlreduce.datasets.generated import GENERATED
from mlreduce.datasets.options import NAME_LISTS, OPTIONS
from mlreduce.datasets.source_files import source_files
from mlreduce.errors import InputError, hint

if TYPE_CHECKING:
    from mlreduce.datasets.dataset import Dataset
    from mlreduce.datasets.originals import Originals

_FLAG = argparse.BooleanOptionalAction
_FILE_OPTIONS: dict[str, dict[str, Any]] = {
    "labels": {"nargs": "+", "help": "names, a prefix such as 'tag_*', a count, or a file"},
    "format": {"help": f"one of {', '.join(FORMATS)}, where the suffix does not tell"},
    "encoding": {"help": "of a text file; by default UTF-8"},
    "tags": {"nargs": "+", "help": "columns of label names, in place of --labels"},
    "tag_separator": {"help": "the text between two tags"},
    "drop": {"nargs": "+", "help": "columns to leave out"},
    "nominal": {"nargs": "+", "help": "columns to take as categories"},
    "separator": {"help": "between the cells of a CSV file"},
    "quotes": {"action": _FLAG, "help": "whether double quotes enclose cells, or are text"},
    "decimal": {"help": "the decimal mark of a CSV file"},
    "header": {"action": _FLAG, "help": "whether a CSV file has one"},
    "skip_lines": {"type": int, "help": "lines to skip above a CSV file's header"},
    "features": {"help": "their number (svmlight), or the variable that holds them (.mat, .npz)"},
    "text": {"nargs": "+", "help": "columns whose words are counted"},
    "like": {"help": "a file whose features, words and labels this one gets"},
    "missing_tags": {"help": "what NA means among tags: 'empty' or 'tag'"},
    "row_names": {"action": _FLAG, "help": "the rows start with a name that the header lacks"},
    "sheet": {"help": "of a workbook that has several"},
    "zero_based": {"action": _FLAG, "help": "whether svmlight features are numbered from 0"},
}


def add_arguments(command: argparse.ArgumentParser, several: bool = False) -> None:
    count: dict[str, Any] = {"nargs": "+"} if several else {}
    command.add_argument("file", help="a file, or the name of a catalogued dataset", **count)
    reading = command.add_argument_group("reading a file")
    for name in OPTIONS:
        reading.add_argument(f"--{name.replace('_', '-')}", **_FILE_OPTIONS[name])
    add_fetching(command)


def add_fetching(command: argparse.ArgumentParser) -> None:
    fetching = command.add_argument_group("fetching a catalogued dataset")
    fetching.add_argument("--mirror", help="a folder that holds the datasets' files")
    fetching.add_argument("--offline", action="store_true", help="download nothing")


def split_names(words: Sequence[str]) -> list[str]:
    """Commas separate names too, unless the name is in double quotes."""
    rows = (
        next(csv.reader([word], skipinitialspace=True), []) if '"' in word else word.split(",")
        for word in words
    )
    return [name.strip() for row in rows for name in row if name.strip()]


def _file_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name in OPTIONS if (value := getattr(arguments, name)) is not None}
    for name in options.keys() & {"labels", *NAME_LISTS}:
        names_a_file = name == "labels" and len(options[name]) == 1 and "," in options[name][0]
        if not (names_a_file and os.path.isfile(options[name][0])):  # noqa: PTH113 (long names)
            options[name] = split_names(options[name])
    for name in ("labels", "tags"):
        if len(options.get(name, ())) == 1:
            (options[name],) = options[name]
    for name in options.keys() & {"labels", "features"}:
        if re.fullmatch(r"-?\d+", str(options[name])):
            options[name] = int(options[name])
    return options


def without_gaps(X: Any) -> Any:
    from mlreduce.datasets.dataset import median_imputer, missing_values

    if not (count := missing_values(X)):
        return X
    warnings.warn(f"The method sees medians in place of {count} missing values.", stacklevel=1)
    return median_imputer().fit_transform(X)


@dataclass(frozen=True)
class DatasetArgument:
    path: Path
    catalogued: bool
    options: dict[str, Any]
    mirror: str | None
    offline: bool

    @classmethod
    def of(cls, arguments: argparse.Namespace, word: str) -> Self:
        """A file comes before a dataset of the same name."""
        options = _file_options(arguments)
        path, names = Path(word).expanduser(), [*catalogue(), *GENERATED]
        catalogued = word in names and not path.is_file()
        if catalogued and options:
            flag = next(iter(options)).replace("_", "-")
            raise InputError(f"{word} is a catalogued dataset, so --{flag} does not apply.")
        if not (catalogued or path.exists() or path.suffix):
            raise InputError(f"{word}: no such file, and no catalogued dataset.{hint(word, names)}")
        return cls(path, catalogued, options, arguments.mirror, arguments.offline)

    def files(self) -> list[Path]:
        from mlreduce.datasets.fetch import fetch_files

        if not self.catalogued:
            return source_files(self.path, self.options)
        name = self.path.name
        return [] if name in GENERATED else fetch_files(name, self.mirror, self.offline)

    def load(self) -> "Dataset":
        if self.catalogued:
            return mlreduce.fetch(self.path.name, self.mirror, self.offline)
        return mlreduce.load(self.path, **self.options)

    def load_table(self) -> "tuple[Dataset, Originals | None]":
        """A labelled dataset, and its rows as they came if it is a user's table."""
        from mlreduce.datasets.load import load_table

        found = (self.load(), None) if self.catalogued else load_table(self.path, **self.options)
        if not found[0].labelled:
            raise InputError(f"{self.path}: its labels are unknown, and this command needs them.")
        return found

    def check_outputs(self, targets: Sequence[Path]) -> None:
        inputs = [file for file in self.files() if file.exists()]
        for target in targets:
            if target.exists() and any(map(target.samefile, inputs)):
                raise InputError(
                    f"{target} is an input, and is never overwritten. Change --output."
                )
