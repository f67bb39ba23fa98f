"""The `mlreduce` command."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import mlreduce
from mlreduce.commands.source import add_arguments, add_fetching
from mlreduce.errors import plain_messages
from mlreduce.paths import PROJECT

_STUDY_HELP = """\
targets:
  (none)                the scores, the report and the notebooks
  scores                the scores alone
  grid                  every reducer of rows, at each size, before each classifier
  readings              PARIS, with one open choice changed at a time
  reference             the report on the committed scores; fits nothing

common config keys, as in `mlreduce study --config datasets=flags,emotions methods=ml-knn,rus`:
  datasets=NAMES        or `all`, or `available` for those on disk (mlreduce list datasets)
  methods=IDS           or `all` (mlreduce list methods)
  reuse=data/reference  take the scores that the committed run already has
  mirror=FOLDER         look there first for the datasets' files
  offline=true          download nothing
  folds=10 seed=0       the cross-validation
  name=NAME             write to results/NAME and figures/NAME

`-n` shows the plan and runs nothing. `--configfile FILE` adds your own data and methods.
config/README.md explains all keys.
"""


def _add_benchmark(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("file", type=Path, help="Python source with a classifier, a reducer or a ranker")
    add("--datasets", nargs="+", help="names, or `available`; by default eight small ones")
    add("--against", nargs="+", help="ids of rivals; by default those of the same kind")
    add("--metric", help="by default the mean of the three F1s")
    add("--keep", type=float, help="the share at which reducers are compared, such as 0.25")
    add("--classifier", nargs="+", default=["linear"], help="ids of what follows each reducer")
    values: Any = {"nargs": "+", "action": "extend", "metavar": "NAME=A,B"}
    add("--sweep", **values, help="also run your method with each value of an argument")
    add("--ablate", **values, help="test each of these changes against your full method")
    add("--tune", **values, help="choose among these values within each fold's training rows")
    add("--folds", type=int, help="by default the reference's")
    add("--repeats", type=int, help="how often the folds are drawn")
    add("--seed", type=int, nargs="+", help="one or several")
    add("--label-noise", type=float, nargs="+", help="shares of training rows that swap labels")
    add("--entry", type=Path, help="write this .json file, for the leaderboard")
    add("--output", type=Path, default="report", help="the report's folder (default: report)")
    add("--folder", type=Path, default="results/benchmark", help="where predictions are kept")
    add("--reference", type=Path, help="a folder of scores, in place of the committed one")
    add("--fill-holes", action="store_true", help="refit rivals whose scores lack some metrics")
    add("--threads", type=int, default=1, help="folds that are fitted at once")
    add_fetching(command)


def _add_verify(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("entry", type=Path, help="the file that `benchmark --entry` wrote")
    add("file", type=Path, help="the method's source, which this runs")
    add("--dataset", help="by default a random one")
    add("--fold", type=int, help="by default a random one")
    add("--reference", type=Path, help="a folder of scores, in place of the committed one")
    add_fetching(command)


def _add_reduce(command: argparse.ArgumentParser) -> None:
    add, share = command.add_argument, command.add_mutually_exclusive_group().add_argument
    add("--method", default="coreset", help="coreset (the default), k-means, acc2-br and others")
    share("--keep", type=float, help="the share of the rows to keep, or of a ranker's features")
    share("--size", type=float, help="the share of the bytes, which buys rows and features")
    add("--seed", type=int, default=0)
    add("--output", type=Path, help="a table, such as .csv; or .arff, .svm or .npz")
    add("--numbers", action="store_true", help="write features, and not a table's own rows")
    add("--check", action="store_true", help="print the kept data's quality on held-out rows")
    add_arguments(command)


def _add_train(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--output", type=Path, required=True, help="such as posts.tagger")
    add("--max-bytes", type=int, default=20_000, help="of the whole file (default: 20000)")
    add("--precision", type=float, help="the share of its tags that should be right, such as 0.9")
    add("--seed", type=int, default=0)
    add_arguments(command)


def _add_tag(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("tagger", type=Path, help="the file that `train` wrote")
    add("file", type=Path, nargs="?", help="a table, or any other file with a text on each line")
    add("--text", nargs="+", help="a table's columns of texts; by default those of the training")
    add("--top", type=int, help="give so many tags, however unlikely")
    add("--probabilities", action="store_true", help="print JSON, with each tag's probability")
    add("--encoding", default="utf-8-sig", help="by default UTF-8")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlreduce", description=mlreduce.__doc__)
    parser.add_argument("--version", action="version", version=mlreduce.__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    study = commands.add_parser(
        "study",
        help="run a study in this folder",
        description="Run a study in this folder. Further arguments go to Snakemake.",
        epilog=_STUDY_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    study.add_argument("--study", help="demo, standard (the default) or full")
    _add_benchmark(commands.add_parser("benchmark", help="set your method beside stored rivals"))
    _add_verify(commands.add_parser("verify", help="check a leaderboard entry by refitting a fold"))
    listing = commands.add_parser("list", help="show the methods, datasets or metrics")
    listing.add_argument("what", choices=("methods", "datasets", "metrics"))
    add_arguments(commands.add_parser("describe", help="print a dataset's characteristics"))
    compare = commands.add_parser("compare", help="cross-validate methods on datasets")
    compare.add_argument("--methods", nargs="+", default=["ml-knn", "ml-knn-paris", "br"])
    compare.add_argument("--folds", type=int, default=10)
    compare.add_argument("--seed", type=int, default=0)
    compare.add_argument("--threads", type=int, default=1)
    compare.add_argument("--evaluations", type=int, help="by default the standard study's budgets")
    compare.add_argument("--output", type=Path, help="a .csv file for every fold and metric")
    add_arguments(compare, several=True)
    _add_reduce(
        commands.add_parser("reduce", help="write the rows or features that a method keeps")
    )
    suspects = commands.add_parser("suspects", help="list the rows whose labels may be wrong")
    suspects.add_argument("--top", type=int, help="how many; by default 20, and all in a file")
    suspects.add_argument("--seed", type=int, default=0)
    suspects.add_argument("--output", type=Path, help="a .csv file")
    add_arguments(suspects)
    _add_train(commands.add_parser("train", help="train a tagger of texts, in one small file"))
    _add_tag(commands.add_parser("tag", help="tag texts, from a file or from standard input"))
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
        module = "listing" if arguments.command == "list" else arguments.command
        import_module(f"mlreduce.commands.{module}").run(arguments)
