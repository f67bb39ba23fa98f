"""The rankers, datasets and metrics of the ACC2 paper."""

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
DATASETS = ("enron", "medical", "bibtex")
FIVE_METRICS = ("hamming_loss", "subset_accuracy", "f1_micro", "f1_macro", "ranking_loss")
