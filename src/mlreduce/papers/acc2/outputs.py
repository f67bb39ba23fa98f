"""The ACC2 paper's tables under its own numbers, and the tests over datasets that it lacks."""

from typing import Any

from mlreduce.papers.acc2 import sets
from mlreduce.report import names
from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=20,
    title="ACC2",
    sections={"acc2": "The ACC2 paper"},
    notebooks={"4_acc2": "The ACC2 study"},
    introduction="ACC2 (Asim, Rehman and Shoaib) ranks features.",
    question="Does ACC2 work?",
    link="https://doi.org/10.14569/IJACSA.2017.081048",
)


def _table(number: int, name: str, title: str, *maker: Any) -> None:
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    numeral = "X" * (number // 10) + units[number % 10]
    CHAPTER.table(f"acc2_table{number:02}_{name}", f"Table {numeral}. {title}", *maker)


def _add_outputs() -> None:
    _table(5, "example", "The worked example", ".tables:example")
    _table(6, "example_scores", "Scores on the worked example", ".tables:example_scores")
    _table(7, "datasets", "The ranked datasets", ".tables:datasets")
    groups = {
        "hamming_loss": ("hamming_loss",),
        "subset_accuracy": ("subset_accuracy",),
        "f1": ("f1_micro", "f1_macro"),
        "ranking_loss": ("ranking_loss",),
    }
    tables = [(dataset, group) for dataset in sets.DATASETS for group in groups]
    for number, (dataset, group) in enumerate(tables, start=8):
        title = " and ".join(map(names.heading, groups[group])) + " by percentage kept"
        _table(number, f"{dataset}_{group}", title, ".tables:results", dataset, groups[group])
    for number, dataset in enumerate(("enron", "bibtex", "medical"), start=20):
        _table(number, f"{dataset}_wins", "Shares of wins", ".tables:wins", dataset)
    CHAPTER.figure("acc2_curves_holdout", "The rankers on the hold-out", ".figures:holdout")
    CHAPTER.figure("acc2_curves_cv", "The rankers by cross-validation", ".figures:cross_validation")
    CHAPTER.table("acc2_wins", "How often ACC2 is best", ".tables:shares_won")
    CHAPTER.table("acc2_by_dataset", "The rankers by dataset", ".tables:across_datasets")
    CHAPTER.table("acc2_ranks", "Mean ranks of the rankers", ".tables:ranks")
    CHAPTER.figure("acc2_nemenyi", "Nemenyi's test of the rankers", ".figures:nemenyi")
    CHAPTER.table("acc2_controls", "ACC2 against the controls", ".tables:against_controls")
    CHAPTER.figure("acc2_classifiers", "The rankers before each classifier", ".classifiers:figure")
    CHAPTER.table("acc2_percentages", "ACC2's lead at each percentage", ".classifiers:table")
    CHAPTER.table("print_acc2", "Agreement of the feature rankers", ".printed:agreement")


_add_outputs()
