"""The `mlreduce` command."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mlreduce
from mlreduce.datasets.options import OPTIONS
from mlreduce.errors import plain_messages
from mlreduce.paths import PROJECT

_FILE_OPTIONS: dict[str, dict[str, Any]] = {
    "labels": {"nargs": "+", "help": "names, a prefix such as 'tag_*', a count, or an XML file"},
    "format": {"help": "arff, csv, svmlight, r or mat, where the suffix does not tell"},
    "encoding": {"help": "of a text file; by default UTF-8"},
    "tags": {"help": "one column of separated label names, in place of --labels"},
    "tag_separator": {"help": "the text between two tags"},
    "drop": {"nargs": "+", "help": "columns to leave out"},
    "nominal": {"nargs": "+", "help": "columns to take as categories"},
    "separator": {"help": "between the cells of a CSV file"},
    "decimal": {"help": "the decimal mark of a CSV file"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether a CSV file has one"},
    "skip_lines": {"type": int, "help": "lines to skip above a CSV file's header"},
    "features": {"help": "their number (svmlight), or the variable that holds them (.mat)"},
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlreduce", description=mlreduce.__doc__)
    parser.add_argument("--version", action="version", version=mlreduce.__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    study = commands.add_parser(
        "study",
        help="run a study in this folder",
        description="Run a study in this folder. Further arguments go to Snakemake.",
        allow_abbrev=False,
    )
    study.add_argument("--study", help="demo, standard (the default) or full")
    describe = commands.add_parser("describe", help="print a dataset's characteristics")
    compare = commands.add_parser("compare", help="cross-validate methods on a dataset")
    compare.add_argument("--methods", nargs="+", default=["ml-knn", "ml-knn-paris", "br"])
    compare.add_argument("--folds", type=int, default=10)
    compare.add_argument("--seed", type=int, default=0)
    compare.add_argument("--threads", type=int, default=1)
    compare.add_argument("--evaluations", type=int, help="by default the standard study's budgets")
    for command in (describe, compare):
        command.add_argument("file", type=Path)
        reading = command.add_argument_group("reading the file")
        for name in OPTIONS:
            reading.add_argument(f"--{name.replace('_', '-')}", **_FILE_OPTIONS[name])
    return parser


def _names(words: Sequence[str]) -> list[str]:
    return [name.strip() for word in words for name in word.split(",") if name.strip()]


def _file_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name in OPTIONS if (value := getattr(arguments, name)) is not None}
    for name in options.keys() & {"labels", "drop", "nominal"}:
        options[name] = _names(options[name])
    if len(options.get("labels", ())) == 1:
        (options["labels"],) = options["labels"]
    for name in options.keys() & {"labels", "features"}:
        if re.fullmatch(r"-?\d+", str(options[name])):
            options[name] = int(options[name])
    return options


def snakemake_command(study: str | None, further: list[str]) -> list[str]:
    command = [sys.executable, "-m", "snakemake", *further]
    if study:
        # Snakemake keeps only the last --config, so the study joins that one.
        places = [i for i, word in enumerate(command) if re.match(r"(--config|-C)(=|$)", word)]
        if places:
            first_entry = command[places[-1]].split("=", 1)[1:]
            command[places[-1] : places[-1] + 1] = ["--config", f"study={study}", *first_entry]
        else:
            command += ["--config", f"study={study}"]
    if not any(re.match(r"-[cj]|--(cores|jobs|(workflow-)?profile)", word) for word in further):
        command += ["--cores", "all"]
    return [*command, "--snakefile", str(PROJECT / "Snakefile")]


def _describe(arguments: argparse.Namespace) -> None:
    from mlreduce.datasets.characteristics import characteristics

    data = mlreduce.load(arguments.file, **_file_options(arguments))
    for name, value in characteristics(data).items():
        print(f"{name:<16}{round(value, 4)}")


def _compare(arguments: argparse.Namespace) -> None:
    from mlreduce.study.compare import compare

    config = {name: getattr(arguments, name) for name in ("folds", "seed", "threads")}
    config["methods"] = _names(arguments.methods)
    if arguments.evaluations is not None:
        config["evaluations"] = dict.fromkeys(("knn", "local_k", "trees"), arguments.evaluations)
    table, failures = compare(arguments.file, _file_options(arguments), config)
    print(table.rename_axis(None).to_string(float_format="{:.3f}".format))
    print(f"Means of {arguments.folds} folds.")
    if "coop" in table.index:
        print("COOP is a reconstruction.")
    if failures:
        sys.exit("\n".join(failures))


def main(words: Sequence[str] | None = None) -> None:
    parser = _parser()
    arguments, further = parser.parse_known_args(words)
    if arguments.command == "study":
        os.execv(sys.executable, snakemake_command(arguments.study, further))
    if further:
        parser.error(f"unrecognized arguments: {' '.join(further)}")
    if words is None:
        # Ctrl-C need not wait for a kernel to return.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    with plain_messages():
        (_describe if arguments.command == "describe" else _compare)(arguments)
