"""Simple classifiers that neither paper has, and that any reduction should be held against."""

from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec

# fmt: off
METHODS = (
    Method("linear", "Linear", spec("LinearClassifier"), role="baseline", cost="tree ensemble",
           version=2, look=("#004488", "D"), citation="Fan, Chang, Hsieh, Wang and Lin, 2008"),
    Method("br-knn", "BRkNN", spec("BRkNN"), role="baseline",
           look=("#994455", "p"), citation="Spyromitros, Tsoumakas and Vlahavas, 2008"),
    Method("vote", "Weighted vote", spec("CompactMLkNN", keep=1.0), role="baseline",
           runs_on="request", cost="compact"),
)
# fmt: on
