"""Simple classifiers that neither paper has, and that any reduction should be held against."""

from mlreduce.methods.declaration import Method
from mlreduce.methods.specs import spec

# fmt: off
METHODS = (
    Method("linear", "Linear", spec("LinearClassifier"), role="baseline", runs_on="request",
           cost="tree ensemble", look=("#004488", "D")),
    Method("br-knn", "BRkNN", spec("BRkNN"), role="baseline", runs_on="request",
           look=("#994455", "p"), citation="Spyromitros, Tsoumakas and Vlahavas, 2008"),
)
# fmt: on
