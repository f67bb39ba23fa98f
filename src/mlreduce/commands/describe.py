"""`mlreduce describe`: a dataset's characteristics."""

import argparse

from mlreduce.commands.source import DatasetArgument
from mlreduce.datasets.characteristics import characteristics


def run(arguments: argparse.Namespace) -> None:
    data = DatasetArgument.of(arguments, arguments.file).load()
    shape = {"instances": data.X.shape[0], "inputs": data.X.shape[1]}
    for name, value in (characteristics(data) if data.labelled else shape).items():
        print(f"{name:<16}{round(value, 4)}")
    if not data.labelled:
        print(f"{'labels':<16}unknown")
