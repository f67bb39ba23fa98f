"""python -m mlreduce.report: draw a report, or run a notebook."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from mlreduce.errors import InputError

_ARGUMENTS = {
    "source": "the notebook to run",
    "scores": "a folder of scores, such as results/standard or data/reference",
    "out": "where to write",
}
# Functions are named and not imported, so that a command loads only what it needs.
_COMMANDS = {
    "build": ("draw the report on a folder of scores", "build:build_report", ("scores", "out")),
    "printed": ("draw it from the printed numbers", "build:build_printed_report", ("out",)),
    "notebook": ("run a notebook", "execute:execute_notebook", ("source", "scores", "out")),
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m mlreduce.report")
    commands = parser.add_subparsers(required=True, metavar="command")
    for name, (purpose, function, parameters) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.set_defaults(function=function)
        for parameter in parameters:
            command.add_argument(parameter, type=Path, help=_ARGUMENTS[parameter])
    options = vars(parser.parse_args(arguments))
    run = resolve_name(f"mlreduce.report.{options.pop('function')}")
    try:
        print(f"Wrote {run(**options)}")
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
