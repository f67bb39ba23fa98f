"""Every output of the report, in the page's order. Rules import this, so it loads no library."""

from typing import Any, NamedTuple

from mlreduce.report import names

SUFFIXES = {"tables": ("csv", "md", "tex"), "figures": ("pdf", "png")}
PAGE = "index.html"
NOTEBOOKS = {
    "1_datasets": "A tour of the datasets",
    "2_gain_regressions": "Where PARIS gains",
    "3_what_paris_selects": "What PARIS selects",
    "4_acc2": "The ACC2 study",
}
SECTIONS = {
    "verdicts": "Verdicts",
    "paris": "The PARIS paper",
    "print": "Ours beside the printed numbers",
    "controls": "Controls that the PARIS paper lacks",
    "acc2": "The ACC2 paper",
    "all": "All methods",
    "beyond": "Beyond the papers",
}


class Output(NamedTuple):
    """`maker` is a function under mlreduce.report, called with a study and `arguments`."""

    name: str
    title: str
    maker: str
    arguments: tuple[Any, ...]

    @property
    def kind(self) -> str:
        return self.maker.partition(".")[0]

    @property
    def section(self) -> str:
        return self.name.partition("_")[0]

    def file(self, suffix: str) -> str:
        return f"{self.kind}/{self.name}.{suffix}"


OUTPUTS: dict[str, Output] = {}


def _table(name: str, title: str, maker: str, *arguments: Any) -> None:
    OUTPUTS[name] = Output(name, title, f"tables.{maker}", arguments)


def _figure(name: str, title: str, maker: str, *arguments: Any) -> None:
    OUTPUTS[name] = Output(name, title, f"figures.{maker}", arguments)


def _paris_table(number: int, name: str, title: str, *maker: Any) -> None:
    _table(f"paris_table{number:02}_{name}", f"Table {number}. {title}", *maker)


def _paris_figure(number: int, name: str, title: str, *maker: Any) -> None:
    _figure(f"paris_fig{number:02}_{name}", f"Figure {number}. {title}", *maker)


def _acc2_table(number: int, name: str, title: str, *maker: Any) -> None:
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    numeral = "X" * (number // 10) + units[number % 10]
    _table(f"acc2_table{number:02}_{name}", f"Table {numeral}. {title}", *maker)


def _add_paris_tables() -> None:
    _paris_table(1, "datasets", "The datasets", "by_dataset.characteristics")
    for number, f1 in enumerate(names.F1S, start=2):
        _paris_table(number, f1, f"{names.heading(f1)} by dataset", "by_dataset.paper_scores", f1)
    _paris_table(5, "reduction", "Reduction by dataset", "by_dataset.paper_reduction")
    for number, f1 in enumerate(names.F1S, start=6):
        title = f"All pairs in {names.METRIC_NAMES[f1]}"
        _paris_table(number, f"pairs_{f1}", title, "ranks.all_pairs", f1)
    for measure in names.MEASURES:
        title = f"{names.heading(measure)} of the selectors, behind Figures 11–13"
        _table(f"paris_selectors_{measure}", title, "by_dataset.selector_scores", measure)
    _table("paris_editing", "Rows removed by editing methods", "by_dataset.editing")


def _add_paris_figures() -> None:
    paris, add, scatter = "ml-knn-paris", _paris_figure, "scatters.head_to_head"
    plain = [(paris, "ml-knn"), (paris, "ml-knn-is"), ("br-paris", "br"), ("cc-paris", "cc")]
    against_is, *against_others = [(paris, rival) for rival in names.ROW_SELECTORS]
    combined = names.COMBINED
    add(1, "imbalance", "Imbalance of the labels", "datasets.imbalance")
    add(2, "p_undersampling", "Undersampling initialisation", "curves.sweep", "p-undersampling")
    add(3, "p_uniform", "Uniform initialisation", "curves.sweep", "p-uniform")
    add(4, "alpha", "The weight of reduction, α", "curves.sweep", "alpha")
    add(5, "k", "The number of neighbours, k", "curves.sweep", "k")
    add(6, "nemenyi", "Nemenyi's test of the methods", "ranks.nemenyi", names.ELEVEN)
    add(7, "holm", "Holm's test of the methods", "ranks.holm", names.ELEVEN)
    add(8, "scatter", "PARIS against ML-kNN, IS, BR and CC", scatter, plain, names.F1S)
    add(9, "scatter_is", "PARIS against IS, with reduction", scatter, [against_is], combined)
    add(10, "holm_is", "Holm's test, with reduction", "ranks.holm", names.PARIS_AND_IS, combined)
    add(
        11, "nemenyi_selectors", "Nemenyi's test of the selectors", "ranks.nemenyi", names.SELECTORS
    )
    title = "PARIS against COOP, HDLSBo and RUS, with reduction"
    add(12, "scatter_selectors", title, scatter, against_others, combined)
    add(13, "holm_selectors", "Holm's test of the selectors", "ranks.holm", names.SELECTORS)
    add(14, "gain_inputs", "Gain by number of inputs", "effects.gain_by", "inputs")
    add(15, "gain_cardinality", "Gain by label cardinality", "effects.gain_by", "LCard")
    add(16, "gain_cvir", "Gain by CVIR", "effects.gain_by", "CVIR")


def _add_regressions() -> None:
    _figure("paris_dataset_shapes", "Shapes and families of the datasets", "datasets.shapes")
    _figure("paris_gain_slopes", "Gain by all nine characteristics", "effects.gain_slopes")
    _table("paris_gain_on_ranks", "Regressions on ranks", "regressions.regressions", True)
    _table("paris_gain_on_values", "Regressions on values", "regressions.regressions", False)
    _table("paris_gain_families", "Regressions without each family", "regressions.family_check")


def _add_print() -> None:
    _figure("print_scatter", "Ours against printed", "scatters.against_print")
    _table("print_summary", "Agreement by method", "against_print.summary")
    _table("print_ranks", "The order of the methods", "against_print.method_order")
    for measure in names.MEASURES:
        title = f"Differences in {names.METRIC_NAMES[measure]}"
        _table(f"print_{measure}", title, "against_print.differences", measure)
    _table("print_acc2", "Agreement of the feature rankers", "against_print.rankers")


def _add_controls() -> None:
    _figure("controls_intervals", "What each part of PARIS adds", "effects.controls")
    _table("controls_effects", "Effects of the controls", "controls.control_effects")
    _table("controls_scores", "The controls by dataset", "controls.control_scores")
    _figure("controls_budget", "Quality against the budget", "curves.budget")
    _figure("controls_fitness", "Fitness during the search", "curves.fitness")
    _figure("controls_selections", "What is selected", "datasets.selections")
    _table("controls_kept_cells", "Positives and negatives kept", "controls.kept_cells")
    _table("controls_row_reduction", "Cells and rows removed", "by_dataset.cells_and_rows")


def _add_acc2() -> None:
    _acc2_table(5, "example", "The worked example", "acc2.example")
    _acc2_table(6, "example_scores", "Scores on the worked example", "acc2.example_scores")
    _acc2_table(7, "datasets", "The ranked datasets", "acc2.datasets")
    groups = {
        "hamming_loss": ("hamming_loss",),
        "subset_accuracy": ("subset_accuracy",),
        "f1": ("f1_micro", "f1_macro"),
        "ranking_loss": ("ranking_loss",),
    }
    tables = [(dataset, group) for dataset in names.ACC2_DATASETS for group in groups]
    for number, (dataset, group) in enumerate(tables, start=8):
        title = " and ".join(map(names.heading, groups[group])) + " by percentage kept"
        _acc2_table(number, f"{dataset}_{group}", title, "acc2.results", dataset, groups[group])
    for number, dataset in enumerate(("enron", "bibtex", "medical"), start=20):
        _acc2_table(number, f"{dataset}_wins", "Shares of wins", "acc2.wins", dataset)
    _figure("acc2_curves_holdout", "The rankers on the hold-out", "rankers.holdout")
    _figure("acc2_curves_cv", "The rankers by cross-validation", "rankers.cross_validation")
    _table("acc2_by_dataset", "The rankers by dataset", "acc2.across_datasets")
    _table("acc2_ranks", "Mean ranks of the rankers", "acc2.ranks")
    _figure("acc2_nemenyi", "Nemenyi's test of the rankers", "ranks.rankers")
    _table("acc2_controls", "ACC2 against the controls", "acc2.against_controls")


def _add_all_methods_and_beyond() -> None:
    _table("all_summary", "Means, budgets and times", "ranks.all_methods_summary")
    _table("all_tests", "Ranks and Holm's test", "ranks.all_methods_tests")
    _figure("all_nemenyi", "Nemenyi's test of all methods", "ranks.all_methods")
    _figure("beyond_intervals", "What each part of the compact model adds", "effects.ablation")
    _table("beyond_ablation", "Ablation of the compact model", "controls.ablation")
    _table("beyond_scores", "The compact model by dataset", "controls.compact_scores")
    _table("beyond_print", "The compact model beside print", "controls.compact_against_print")
    _figure("beyond_rows_kept", "Quality against the rows kept", "curves.rows_kept")
    _table("beyond_per_label", "Per-label search against CHC", "controls.per_label_effects")


_table("verdicts_claims", "Verdicts on the claims", "claims.claims")
_table("verdicts_checks", "Every check", "claims.checks")
_add_paris_tables()
_add_paris_figures()
_add_regressions()
_add_print()
_add_controls()
_add_acc2()
_add_all_methods_and_beyond()

# Relative to the report's folder.
FILES = (*(one.file(suffix) for one in OUTPUTS.values() for suffix in SUFFIXES[one.kind]), PAGE)
