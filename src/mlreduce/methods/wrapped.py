"""PARIS around the classifiers that its paper leaves to future work. All run on request only."""

from mlreduce.methods.classifiers import OTHERS, TREE, paris
from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec

# fmt: off
_NEW = (
    Method("iblr-ml", "IBLR-ML", spec("IBLRML"), role="rival", runs_on="request",
           cost="tree ensemble", look=("#AA4499", "h"), citation="Cheng and Hüllermeier, 2009",
           note="In IBLR-ML, the logistic regression is a reconstruction, and is penalised."),
    Method("clr", "CLR", spec("CalibratedLabelRanking", estimator=TREE), role="rival",
           runs_on="request", cost="tree ensemble", look=("#44AA99", "H"),
           citation="Fürnkranz et al., 2008"),
)
# fmt: on
_OF_THE_PAPER = [each for each in OTHERS if each.id in ("lp", "rakel-d", "rakel-o", "mlaram")]


def _with_paris(plain: Method) -> Method:
    # Each evaluation refits the classifier, as the trees' searches do, so these share their budget.
    names = f"{plain.id}-paris", f"{plain.label}(PARIS)"
    return paris(
        *names, plain.estimator, "trees", role="beyond", runs_on="request", note=plain.note
    )


METHODS = (*_NEW, *map(_with_paris, (*_OF_THE_PAPER, *_NEW)))
