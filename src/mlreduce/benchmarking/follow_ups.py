"""What a referee asks for next: ablations, sweeps, tuning and other conditions."""

from dataclasses import replace

import pandas as pd

from mlreduce import stats
from mlreduce.benchmarking import outputs
from mlreduce.benchmarking.contest import Contest
from mlreduce.benchmarking.result import Benchmark
from mlreduce.report import names, notes
from mlreduce.report.figures.style import GREY, Plot, legend_of, look, panels, short
from mlreduce.report.table import COUNT, P_VALUE, SIGNED, Table


def ablations(contest: Contest, metric: str, rope: float) -> Table:
    pairs = [(one.of, one.method.id) for one in contest.lineup.variants if one.kind == "ablation"]
    table = outputs.tests(contest.whole, metric, rope, pairs)
    return replace(table, caption=f"Each rival is the method with one change. {table.caption}")


def sweep(contest: Contest, metric: str) -> Plot:
    study, swept = contest.whole, [one for one in contest.lineup.variants if one.kind == "sweep"]
    scores = study.complete(metric, [*contest.study.methods(), *(one.method.id for one in swept)])
    means, new = scores.mean(), study.methods("own")
    rivals = names.oriented(means, metric).reindex(contest.study.methods()).drop(new).dropna()
    arguments = list(dict.fromkeys(argument for one in swept for argument in one.settings))
    figure, axes = panels(len(arguments), columns=3, height=2.6, sharey=True)
    for panel, argument in zip(axes, arguments, strict=True):
        for full in new:
            line = [one for one in swept if one.of == full and argument in one.settings]
            values = means.reindex([one.method.id for one in line]).to_numpy()
            panel.plot(values, label=study.label(full), **look(study, full))
        panel.set_xticks(range(len(line)), [short(str(one.settings[argument]), 16) for one in line])
        panel.set_xlabel(argument)
        for best in rivals.nlargest(1).index:
            label = f"Best rival: {study.label(best)}"
            panel.axhline(means[best], color=GREY, linestyle="--", linewidth=0.8, label=label)
    axes[0].set_ylabel(names.title(metric))
    legend_of(figure, *axes[0].get_legend_handles_labels())
    caption = (
        "Means over datasets, with one argument changed at a time. These are scores on the test "
        "folds, so the best of them flatters the method: to choose a value, tune it."
    )
    return Plot(caption, figure, notes.scope(study, scores.index, new, metrics=[metric]))


def tuning(contest: Contest) -> Table:
    study, choices = contest.whole, contest.choices
    choices = choices[choices["method"].isin(study.methods("own"))]
    setting = (choices["argument"] + "=" + choices["value"].map(str)).rename("setting")
    body = pd.crosstab([choices["method"].map(study.label), choices["dataset"]], setting)
    caption = (
        "How often each value was chosen. Each fit chooses by the sum of the three F1s, on three "
        "folds of its own training rows."
    )
    return Table(caption, body, spec=COUNT)


def conditions(result: Benchmark, metric: str, rope: float) -> Table:
    parts = {}
    for contest in result.contests:
        study, said = contest.study, contest.condition
        said["classifier"] = study.label(said["classifier"])
        name = ", ".join(f"{key.replace('_', ' ')} {said[key]}" for key in result.varied)
        parts[name] = outputs.tests(study, metric, rope)
    shown = ["won", "lost", "lead", "Holm p"]
    body = pd.concat({name: part.body[shown] for name, part in parts.items()}, names=["under"])
    tidy = pd.concat({name: part.tidy for name, part in parts.items()}, names=["under"])  # type: ignore[misc]
    caption = (
        f"{names.in_metric(metric)}: the table of tests, under each condition. All other tables "
        "and figures are of the first."
    )
    specs = {"won": COUNT, "lost": COUNT, "Holm p": P_VALUE}
    best = (body[["Holm p"]] <= stats.LEVEL).astype(bool)
    return Table(caption, body, (), SIGNED, specs, best, tidy=tidy)
