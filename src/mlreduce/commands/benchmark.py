"""`mlreduce benchmark`: from a file with a method to its report."""

import argparse

from mlreduce.benchmarking.article import MEASURES, require_room
from mlreduce.benchmarking.newcomers import declared_in
from mlreduce.benchmarking.run import benchmark
from mlreduce.commands.source import split_names
from mlreduce.errors import unknown
from mlreduce.report import names

_PASSED_ON = ("mirror", "offline", "keep", "classifier", "folder", "reference", "fill_holes")


def run(arguments: argparse.Namespace) -> None:
    if arguments.metric not in (None, *MEASURES):
        raise unknown("metric", arguments.metric, MEASURES)
    require_room(arguments.output.expanduser())
    result = benchmark(
        declared_in(arguments.file.expanduser()),
        arguments.datasets and split_names(arguments.datasets),
        arguments.against and split_names(arguments.against),
        threads=arguments.threads,
        **{name: getattr(arguments, name) for name in _PASSED_ON},
    )
    page = result.report(arguments.output, arguments.metric)
    study, metric = result.contest, arguments.metric or result.lineup.usual_metric
    scores = study.means(metric, study.methods()).dropna()
    if len(scores):
        means = scores.mean().sort_values(ascending=names.is_loss(metric)).rename(study.label)
        print(study.facts["remark"])
        print(f"{names.heading(metric)}, on {names.counted(len(scores), 'dataset')}:")
        print(means.rename_axis(None).to_string(float_format="{:.3f}".format))
    print(f"The report is {page.resolve()}")
