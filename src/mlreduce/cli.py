"""The `mlreduce` command."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import mlreduce
from mlreduce.commands.source import Source, add_arguments, split_names
from mlreduce.errors import plain_messages
from mlreduce.paths import PROJECT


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
    reduce = commands.add_parser("reduce", help="write the rows or features that a method keeps")
    reduce.add_argument("--method", required=True, help="such as compact-ml-knn, rus or acc2-br")
    reduce.add_argument("--keep", type=float, help="the share to keep, such as 0.1")
    reduce.add_argument("--seed", type=int, default=0)
    reduce.add_argument("--output", type=Path, required=True, help=".arff, .csv, .svm or .npz")
    for command, run in ((describe, _describe), (compare, _compare), (reduce, _reduce)):
        add_arguments(command)
        command.set_defaults(run=run)
    return parser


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

    data = Source.of(arguments).load()
    shape = {"instances": data.X.shape[0], "inputs": data.X.shape[1]}
    for name, value in (characteristics(data) if data.labelled else shape).items():
        print(f"{name:<16}{round(value, 4)}")
    if not data.labelled:
        print(f"{'labels':<16}unknown")


def _compare(arguments: argparse.Namespace) -> None:
    from mlreduce.datasets.fetch import default_data_folder
    from mlreduce.study.compare import compare

    config = {name: getattr(arguments, name) for name in ("folds", "seed", "threads")}
    config["methods"] = split_names(arguments.methods)
    if arguments.evaluations is not None:
        config["evaluations"] = dict.fromkeys(("knn", "local_k", "trees"), arguments.evaluations)
    source = Source.of(arguments)
    if source.catalogued:
        folder = str(default_data_folder())
        config |= {"mirror": source.mirror, "offline": source.offline, "data_folder": folder}
    table, failures = compare(source.path, source.options, config)
    print(table.rename_axis(None).to_string(float_format="{:.3f}".format))
    print(f"Means of {arguments.folds} folds.")
    if "coop" in table.index:
        print("COOP is a reconstruction.")
    if failures:
        sys.exit("\n".join(failures))


def _reduce(arguments: argparse.Namespace) -> None:
    from mlreduce.commands.reduce import reduce

    output = arguments.output.expanduser()
    reduce(Source.of(arguments), arguments.method, arguments.keep, arguments.seed, output)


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
        arguments.run(arguments)
