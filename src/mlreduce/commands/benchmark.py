"""`mlreduce benchmark`: from a file with a method to its report."""

import argparse
from ast import literal_eval
from typing import Any

from mlreduce.benchmarking.article import MEASURES, require_room
from mlreduce.benchmarking.newcomers import declared_in
from mlreduce.benchmarking.run import benchmark
from mlreduce.benchmarking.submission import write_submission
from mlreduce.commands.source import split_names
from mlreduce.errors import InputError, unknown
from mlreduce.files import require_replaceable
from mlreduce.report import names

_PASSED_ON = ("mirror", "offline", "keep", "folder", "reference", "fill_holes", "threads")
_PROTOCOL = ("folds", "repeats", "seed", "label_noise")


def _values(flag: str, words: list[str] | None) -> dict[str, list[Any]]:
    """From such words as k=3,5,7."""
    found: dict[str, list[Any]] = {}
    for word in words or []:
        name, _, values = word.partition("=")
        if not (name and values):
            raise InputError(
                f"{flag} takes an argument with its values, such as k=3,5. Not {word!r}."
            )
        found.setdefault(name, []).extend(map(_literal, values.split(",")))
    return found


def _literal(text: str) -> Any:
    """A number, True, False or None, as in Python. Anything else is text."""
    try:
        return literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (SyntaxError, ValueError):
        return text


def run(arguments: argparse.Namespace) -> None:
    if arguments.metric not in (None, *MEASURES):
        raise unknown("metric", arguments.metric, MEASURES)
    require_room(arguments.output.expanduser())
    source, entry = arguments.file.expanduser(), arguments.entry and arguments.entry.expanduser()
    require_replaceable([entry] if entry else [])
    ablated = _values("--ablate", arguments.ablate)
    result = benchmark(
        declared_in(source),
        arguments.datasets and split_names(arguments.datasets),
        arguments.against and split_names(arguments.against),
        classifier=split_names(arguments.classifier),
        sweep=_values("--sweep", arguments.sweep),
        tune=_values("--tune", arguments.tune),
        ablations={f"{name}={one}": {name: one} for name in ablated for one in ablated[name]},
        **{name: getattr(arguments, name) for name in (*_PASSED_ON, *_PROTOCOL)},
    )
    page = result.report(arguments.output, arguments.metric)
    study, metric = result.contests[0].whole, arguments.metric
    metric = metric or result.contests[0].lineup.usual_metric
    scores = study.means(metric, study.methods()).dropna()
    if len(scores):
        means = scores.mean().sort_values(ascending=names.is_loss(metric)).rename(study.label)
        print(study.facts["remark"])
        print(f"{names.heading(metric)}, on {names.counted(len(scores), 'dataset')}:")
        print(means.rename_axis(None).to_string(float_format="{:.3f}".format))
    print(f"The report is {page.resolve()}")
    if entry:
        write_submission(result, source, entry)
        print(f"The entry is {entry.resolve()}")
