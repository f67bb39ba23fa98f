"""The PARIS paper's tables and figures under its own numbers, and the controls that it lacks."""

from typing import Any

from mlreduce.papers.paris import sets
from mlreduce.report import names
from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=10,
    title="PARIS",
    sections={
        "paris": "The PARIS paper",
        "print": "Ours beside the printed numbers",
        "controls": "Controls that the PARIS paper lacks",
    },
    notebooks={
        "1_datasets": "A tour of the datasets",
        "2_gain_regressions": "Where PARIS gains",
        "3_what_paris_selects": "What PARIS selects",
    },
    introduction="PARIS (García-Pedrajas and others) selects training rows label by label.",
    link="https://doi.org/10.1016/j.inffus.2023.02.017",
    question="Does PARIS work?",
    remarks={"rakel-d": "stands for the paper's RAkEL in its tests."},
)


def _table(number: int, name: str, title: str, *maker: Any) -> None:
    CHAPTER.table(f"paris_table{number:02}_{name}", f"Table {number}. {title}", *maker)


def _figure(number: int, name: str, title: str, *maker: Any) -> None:
    CHAPTER.figure(f"paris_fig{number:02}_{name}", f"Figure {number}. {title}", *maker)


def _add_tables() -> None:
    _table(1, "datasets", "The datasets", "by_dataset:characteristics")
    for number, f1 in enumerate(names.F1S, start=2):
        _table(number, f1, f"{names.heading(f1)} by dataset", ".tables:paper_scores", f1)
    _table(5, "reduction", "Reduction by dataset", ".tables:paper_reduction")
    for number, f1 in enumerate(names.F1S, start=6):
        title = f"All pairs in {names.title(f1)}"
        _table(number, f"pairs_{f1}", title, "ranks:all_pairs", f1, sets.ELEVEN)
    for measure in names.MEASURES:
        title = f"{names.heading(measure)} of the selectors, behind Figures 11–13"
        CHAPTER.table(f"paris_selectors_{measure}", title, ".tables:selector_scores", measure)
    CHAPTER.table(
        "paris_main_effects", "Main effects by blocks and families", ".main_effects:table"
    )
    CHAPTER.table("paris_editing", "Rows removed by editing methods", ".tables:editing")


def _add_figures() -> None:
    paris, add, scatter = "ml-knn-paris", _figure, "scatters:head_to_head"
    plain = [(paris, "ml-knn"), (paris, "ml-knn-is"), ("br-paris", "br"), ("cc-paris", "cc")]
    against_is, *against_others = [(paris, rival) for rival in sets.ROW_SELECTORS]
    combined = names.COMBINED
    add(1, "imbalance", "Imbalance of the labels", "datasets:imbalance")
    add(2, "p_undersampling", "Undersampling initialisation", ".curves:sweep", "p-undersampling")
    add(3, "p_uniform", "Uniform initialisation", ".curves:sweep", "p-uniform")
    add(4, "alpha", "The weight of reduction, α", ".curves:sweep", "alpha")
    add(5, "k", "The number of neighbours, k", ".curves:sweep", "k")
    add(6, "nemenyi", "Nemenyi's test of the methods", ".rank_figures:nemenyi", sets.ELEVEN)
    add(7, "holm", "Holm's test of the methods", ".rank_figures:holm", sets.ELEVEN)
    add(8, "scatter", "PARIS against ML-kNN, IS, BR and CC", scatter, plain, names.F1S)
    add(9, "scatter_is", "PARIS against IS, with reduction", scatter, [against_is], combined)
    add(
        10,
        "holm_is",
        "Holm's test, with reduction",
        ".rank_figures:holm",
        sets.PARIS_AND_IS,
        combined,
    )
    add(
        11,
        "nemenyi_selectors",
        "Nemenyi's test of the selectors",
        ".rank_figures:nemenyi",
        sets.SELECTORS,
    )
    title = "PARIS against COOP, HDLSBo and RUS, with reduction"
    add(12, "scatter_selectors", title, scatter, against_others, combined)
    add(13, "holm_selectors", "Holm's test of the selectors", ".rank_figures:holm", sets.SELECTORS)
    add(14, "gain_inputs", "Gain by number of inputs", ".gain_figures:gain_by", "inputs")
    add(15, "gain_cardinality", "Gain by label cardinality", ".gain_figures:gain_by", "LCard")
    add(16, "gain_cvir", "Gain by CVIR", ".gain_figures:gain_by", "CVIR")


def _add_regressions() -> None:
    CHAPTER.figure("paris_dataset_shapes", "Shapes and families of the datasets", "datasets:shapes")
    CHAPTER.figure(
        "paris_gain_slopes", "Gain by all nine characteristics", ".gain_figures:gain_slopes"
    )
    CHAPTER.table("paris_gain_on_ranks", "Regressions on ranks", ".gains:regressions", True)
    CHAPTER.table("paris_gain_on_values", "Regressions on values", ".gains:regressions", False)
    CHAPTER.table("paris_gain_families", "Regressions without each family", ".gains:family_check")


def _add_print() -> None:
    CHAPTER.figure("print_scatter", "Ours against printed", ".against_print:scatter")
    CHAPTER.table("print_summary", "Agreement by method", ".against_print:summary")
    CHAPTER.table("print_differences", "Differences by dataset", ".against_print:differences")


def _add_controls() -> None:
    CHAPTER.figure("controls_distances", "PARIS's gain under each distance", ".distances:figure")
    CHAPTER.table("controls_distance_means", "Scores under each distance", ".distances:table")
    CHAPTER.table("controls_chains", "The chain under each reading", ".chain_tables:scores")
    CHAPTER.table("controls_chain_claims", "Claims under each chain", ".chain_tables:checks")
    CHAPTER.figure(
        "controls_intervals",
        "What each part of PARIS adds",
        "intervals:by_metric",
        sets.CONTROLS,
        names.F1S,
    )
    CHAPTER.table(
        "controls_effects", "Effects of the controls", "effects:by_metric", sets.CONTROLS, names.F1S
    )
    beside = ["ml-knn", "ml-knn-paris", "ml-knn-tuned"]
    CHAPTER.table("controls_means", "PARIS beside a threshold", "by_method:means", beside)
    CHAPTER.figure("controls_price", "The price of the F1 gain", ".price:figure")
    CHAPTER.table("controls_price_means", "The price of the F1 gain, in means", ".price:table")
    CHAPTER.figure("controls_budget", "Quality against the budget", ".curves:budget")
    CHAPTER.table("controls_long_search", "A longer search, by blocks", ".long_search:table")
    CHAPTER.figure("controls_fitness", "Fitness during the search", ".curves:fitness")
    CHAPTER.figure("controls_selections", "What is selected", ".selections:kept_shares")
    CHAPTER.table("controls_kept_cells", "Positives and negatives kept", ".selections:kept_cells")
    CHAPTER.table("controls_row_reduction", "Cells and rows removed", ".tables:cells_and_rows")


_add_tables()
_add_figures()
_add_regressions()
_add_print()
_add_controls()
