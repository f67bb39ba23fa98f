"""The ACC2 paper's feature rankers, three rivals, and two controls."""

from typing import Any

from mlreduce.catalogue.method import Method
from mlreduce.catalogue.specs import spec

_ACC2 = "asim2017acc2"
_FILTERS = "spolaor2013filters"


def _ranker(id: str, label: str, args: dict[str, Any], **fields: Any) -> Method:
    estimator = spec("FeatureRanker", **args)
    return Method(id, label, estimator, "ranker", size="keep", cost="ranking", **fields)


def _by(measure: str, transformation: str, **args: Any) -> dict[str, Any]:
    return {"measure": measure, "transformation": transformation, **args}


# fmt: off
METHODS = (
    _ranker("acc2-br", "ACC2-BR", _by("acc2", "br"), look=("#D55E00", "o"), citation=_ACC2),
    _ranker("ig-br", "IG-BR", _by("ig", "br"), look=("#0072B2", "^"), citation=_FILTERS),
    _ranker("relieff-br", "RF-BR", _by("relieff", "br"), look=("#009E73", "D"), citation=_FILTERS),
    _ranker("acc2-lp", "ACC2-LP", _by("acc2", "lp"), look=("#E69F00", "s"), citation=_ACC2),
    # On word counts MDL accepts no cut against so many classes, and ACC2 would win against nothing.
    _ranker("ig-lp", "IG-LP", _by("ig", "lp", discretisation="presence"),
            look=("#56B4E9", "v"), citation=_FILTERS),
    _ranker("relieff-lp", "RF-LP", _by("relieff", "lp"), look=("#CC79A7", "P"), citation=_FILTERS),
    _ranker("chi2-br", "Chi²-BR", _by("chi2", "br"), role="rival", look=("#882255", "<"),
            citation="trohidis2008emotions",
            note="In Chi²-BR, the statistic is a reconstruction."),
    # Bins of equal width would put most low word counts with the zeros.
    _ranker("ppt-mi", "PPT-MI", {"measure": "ppt-mi", "discretisation": "presence"},
            role="rival", look=("#332288", ">"), citation="doquire2011pptmi"),
    _ranker("scls", "SCLS", {"measure": "scls", "discretisation": "presence"},
            role="rival", look=("#999933", "*"), citation="lee2017scls"),
    _ranker("random-ranking", "Random ranking", {"measure": "random"},
            role="control", look=("#999999", "x")),
    _ranker("all-features", "All features", {"measure": "random", "percent": 100},
            role="control", look=("#000000", ""), keep=1.0),
)
# fmt: on
