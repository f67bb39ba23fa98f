"""The papers' sets of methods, datasets and measures, and how they are written."""

FULL_BUDGET = 10_000

F1S = ("f1", "f1_macro", "f1_micro")
MEASURES = (*F1S, "reduction")
RANKING_METRICS = ("hamming_loss", "subset_accuracy", "f1_micro", "f1_macro", "ranking_loss")
LOSSES = ("hamming_loss", "ranking_loss")
METRIC_NAMES = {
    "f1": "F1",
    "f1_macro": "macro-F1",
    "f1_micro": "micro-F1",
    "quality": "mean of the three F1s",
    "reduction": "reduction",
    "row_reduction": "row reduction",
    "f1_combined": "(F1 + reduction)/2",
    "f1_macro_combined": "(macro-F1 + reduction)/2",
    "f1_micro_combined": "(micro-F1 + reduction)/2",
    "hamming_loss": "Hamming loss",
    "subset_accuracy": "subset accuracy",
    "ranking_loss": "ranking loss",
}
COMBINED = tuple(f"{metric}_combined" for metric in F1S)
CHARACTERISTICS = (
    *("instances", "inputs", "labels"),
    *("LCard", "LDen", "LDiv", "PLDiv", "MeanIR", "CVIR"),
)

# The eleven methods of the PARIS paper's tests, with their printed names.
PRINTED_METHODS = {
    "ml-knn": "ML-kNN",
    "ml-knn-is": "ML-kNN(IS)",
    "ml-knn-paris": "ML-kNN(PARIS)",
    "ml-knn-paris-lk": "ML-kNN(PARIS+LK)",
    "br": "BR",
    "br-paris": "BR(PARIS)",
    "cc": "CC",
    "cc-paris": "CC(PARIS)",
    "lp": "LP",
    "mlaram": "MLARAM",
    "rakel-d": "RAkEL",
}
PAPER_LABELS = PRINTED_METHODS | {
    "coop": "COOP",
    "hdlsbo": "HDLSBo",
    "rus": "RUS",
    "hdlssm": "HDLSSm",
    "mlenn": "MLeNN",
    "edited-knn": "edited kNN",
}
ELEVEN = tuple(PRINTED_METHODS)
PARIS_FORMS = ("ml-knn-paris", "ml-knn-paris-lk", "br-paris", "cc-paris")
PARIS_AND_IS = ("ml-knn-is", "ml-knn-paris", "ml-knn-paris-lk")
ROW_SELECTORS = ("ml-knn-is", "coop", "hdlsbo", "rus")
SELECTORS = ("ml-knn-paris", "ml-knn-paris-lk", *ROW_SELECTORS)
EDITORS = ("hdlssm", "mlenn", "edited-knn")
WITH_PARIS = {"ml-knn": "ml-knn-paris", "br": "br-paris", "cc": "cc-paris"}
# The same method at the budgets of the dearer searches.
AT_OTHER_BUDGETS = {"ml-knn-paris": ("ml-knn-paris-at-lk", "ml-knn-paris-at-trees")}

PRINTED_RANKERS = {
    "ig-br": "IG-BR",
    "relieff-br": "RF-BR",
    "acc2-br": "ACC2-BR",
    "ig-lp": "IG-LP",
    "relieff-lp": "RF-LP",
    "acc2-lp": "ACC2-LP",
}
RANKERS = tuple(PRINTED_RANKERS)
TRIPLES = {"br": RANKERS[:3], "lp": RANKERS[3:]}
ACC2_DATASETS = ("enron", "medical", "bibtex")


def heading(metric: str) -> str:
    """A metric's name, to start a sentence or head a column."""
    name = METRIC_NAMES[metric]
    return name[0].upper() + name[1:]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
