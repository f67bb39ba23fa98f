"""The sets of methods that the PARIS paper compares, and the pairs of our controls."""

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
# A question, a method and its rival.
CONTROLS = (
    ("A moved threshold alone", "ml-knn-tuned", "ml-knn"),
    ("PARIS beyond a moved threshold", "ml-knn-paris", "ml-knn-tuned"),
    ("The initial selection alone", "ml-knn-paris-initial", "ml-knn"),
    ("Evolution beyond the initial selection", "ml-knn-paris", "ml-knn-paris-initial"),
    ("IS beyond random rows", "ml-knn-is", "ml-knn-random"),
    ("Counting all rows, in PARIS", "ml-knn-paris", "ml-knn-paris-selected"),
    ("Counting all rows, in IS", "ml-knn-is-all", "ml-knn-is"),
    ("Cells against rows, counted alike", "ml-knn-paris", "ml-knn-is-all"),
    ("The library's ML-kNN against ours", "ml-knn-skmultilearn", "ml-knn"),
)
