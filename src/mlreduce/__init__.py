"""Data reduction for multi-label learning."""

import sys
from importlib import import_module
from typing import Any

from mlreduce.migrations.modules import OldNames

__version__ = "0.2.0"

sys.meta_path.append(OldNames())

# Names load on first use, so that a workflow job imports only the method that it runs.
HOMES = {
    "Dataset": "datasets.dataset",
    "load": "datasets.load",
    "save": "datasets.save",
    "fetch": "datasets.fetch",
    "reference": "results.frames",
    "benchmark": "benchmarking.run",
    "Method": "catalogue.method",
    "InputError": "errors",
    "MLkNN": "classifiers.mlknn",
    "TunedMLkNN": "classifiers.tuned_mlknn",
    "BRkNN": "classifiers.br_knn",
    "LinearClassifier": "classifiers.linear",
    "ConstantLabels": "classifiers.constant",
    "C45": "classifiers.c45",
    "BinaryRelevance": "classifiers.binary_relevance",
    "ClassifierChain": "classifiers.binary_relevance",
    "LabelPowerset": "classifiers.powerset",
    "RAkELd": "classifiers.powerset",
    "RAkELo": "classifiers.rakelo",
    "MLARAM": "classifiers.mlaram",
    "IBLRML": "classifiers.iblr",
    "CalibratedLabelRanking": "classifiers.label_ranking",
    "PARIS": "reducers.paris.selector",
    "InstanceSelection": "reducers.rows.instance_selection",
    "COOP": "reducers.rows.coop",
    "HDLSSm": "reducers.rows.local_sets",
    "HDLSBo": "reducers.rows.local_sets",
    "RUS": "reducers.rows.undersampling",
    "MLeNN": "reducers.rows.editing",
    "EditedKNN": "reducers.rows.editing",
    "RandomSelection": "reducers.rows.random_rows",
    "CompactMLkNN": "reducers.rows.compact",
    "AdaptedCoreset": "reducers.coreset.adapted",
    "Coreset": "reducers.coreset.selector",
    "suspect_rows": "suspects",
    "BRENN": "reducers.rows.br_enn",
    "BRCNN": "reducers.rows.cnn",
    "LPCNN": "reducers.rows.cnn",
    "MLTL": "reducers.rows.mltl",
    "MLUL": "reducers.rows.mlul",
    "KMeansPrototypes": "reducers.prototypes.kmeans",
    "MChen": "reducers.prototypes.mchen",
    "MRHC": "reducers.prototypes.mrhc",
    "MRSP1": "reducers.prototypes.mrsp1",
    "MRSP3": "reducers.prototypes.mrsp3",
    "DistilledClassifier": "distillation.classifier",
    "Tagger": "tagging.tagger",
    "FeatureRanker": "reducers.features.ranker",
}
_MODULES = ("metrics", "stats")
__all__ = [*HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name in HOMES:
        return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
