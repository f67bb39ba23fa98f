"""The classifiers. Colours here and beside are from Okabe and Ito's and Paul Tol's palettes."""

from typing import Any

from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import spec

KNN = spec("MLkNN")
ON_KEPT_ROWS = spec("MLkNN", counts="selected")
# The config's `base_learner` replaces it.
TREE = spec("C45")
ML_KNN = Method("ml-knn", "ML-kNN", KNN, look=("#000000", "o"), citation="zhang2007mlknn")
# fmt: off
LINEAR = Method("linear", "Linear", spec("LinearClassifier"), role="baseline",
                cost="trees", look=("#004488", "D"), citation="fan2008liblinear")
# fmt: on


def _compact(id: str, label: str, args: dict[str, Any], **fields: Any) -> Method:
    estimator = spec("CompactMLkNN", **args)
    return Method(id, label, estimator, role="beyond", size="keep", cost="compact", **fields)


def _distilled(id: str, label: str, args: dict[str, Any], **fields: Any) -> Method:
    estimator = spec("DistilledClassifier", **args)
    shared: dict[str, Any] = {"role": "beyond", "size": "size", "cost": "compact"}
    return Method(id, label, estimator, keeps_rows=False, **shared, **fields)


def _trivial(labels: str, id: str, label: str, marker: str) -> Method:
    estimator = spec("ConstantLabels", labels=labels)
    return Method(id, label, estimator, role="trivial", look=("#BBBBBB", marker))


# fmt: off
METHODS = (
    ML_KNN,
    Method("ml-knn-tuned", "ML-kNN(tuned threshold)", spec("TunedMLkNN"),
           role="control", look=("#555555", "d")),
    Method("ml-knn-skmultilearn", "ML-kNN(scikit-multilearn)", spec("skmultilearn.adapt.MLkNN"),
           role="control", cost="foreign", runs_on="small", citation="zhang2007mlknn"),
    Method("br", "BR", spec("BinaryRelevance", estimator=TREE), cost="trees",
           look=("#117733", "v"), citation="boutell2004scene"),
    Method("cc", "CC", spec("ClassifierChain", estimator=TREE), cost="trees",
           look=("#882255", "<"), citation="read2011chains"),
    Method("lp", "LP", spec("LabelPowerset", estimator=TREE), cost="trees",
           look=("#999999", "s"), citation="boutell2004scene"),
    Method("rakel-d", "RAkELd", spec("RAkELd", estimator=TREE), cost="trees",
           look=("#88CCEE", ">"), citation="tsoumakas2011rakel"),
    Method("rakel-o", "RAkELo", spec("RAkELo", estimator=TREE), cost="tree ensemble",
           look=("#6699CC", "d"), citation="tsoumakas2011rakel"),
    Method("mlaram", "MLARAM", spec("MLARAM"), look=("#DDCC77", "X"), citation="benites2015haram"),
    Method("iblr-ml", "IBLR-ML", spec("IBLRML"), role="rival", runs_on="request",
           cost="tree ensemble", look=("#AA4499", "h"), citation="cheng2009iblr",
           note="In IBLR-ML, the logistic regression is a reconstruction, and is penalised."),
    Method("clr", "CLR", spec("CalibratedLabelRanking", estimator=TREE), role="rival",
           runs_on="request", cost="tree ensemble", look=("#44AA99", "H"),
           citation="furnkranz2008clr"),
    LINEAR,
    Method("br-knn", "BRkNN", spec("BRkNN"), role="baseline",
           look=("#994455", "p"), citation="spyromitros2008brknn"),
    Method("vote", "Weighted vote", spec("CompactMLkNN", keep=1.0), role="baseline",
           runs_on="request", cost="compact"),
    _trivial("all", "all-labels", "All labels", "^"),
    _trivial("none", "no-labels", "No labels", "v"),
    _trivial("common", "common-labels", "Commonest labels", "s"),
    _compact("compact-ml-knn", "Compact ML-kNN", {}, look=("#AA4499", "*")),
    _compact("compact-random", "Compact, random rows", {"rows": "random"}, look=("#44AA99", "h")),
    _compact("compact-euclidean", "Compact, Euclidean", {"metric": "euclidean"}),
    _compact("compact-untuned", "Compact, no thresholds", {"thresholds": "half"}),
    _compact("compact-all-rows", "Compact, all rows", {"keep": 1.0}),
    _distilled("distilled", "Distilled", {"size": 0.1}, look=("#CC3311", "P")),
    _distilled("distilled-tiny", "Distilled, 2%", {"size": 0.02}, look=("#EE7733", "X")),
    _distilled("distilled-rows", "Distilled, rows alone", {"size": 0.1, "parts": "rows"},
               note="On texts it has weights alone, because it keeps no row of a text."),
    Method("tagger", "Tagger, 20 kB", spec("mlreduce.tagging.columns.ColumnTagger"), role="beyond",
           runs_on="request", cost="compact",
           note="The tagger takes each filled column for a word, and so has no pairs or pieces."),
    _distilled("distilled-weights", "Distilled, weights alone", {"size": 0.1, "parts": "weights"}),
)
# fmt: on
