import numpy as np
import pytest
from scipy import sparse
from weka_oracle import run_weka

import mlreduce as mr
from mlreduce.labelsets import number_labelsets

pytestmark = pytest.mark.weka


@pytest.mark.parametrize(
    ("measure", "name", "rows", "nominal"),
    [
        ("ig", "emotions", 593, "auto"),
        ("ig", "flags", 194, "auto"),
        ("ig", "medical", 978, "auto"),
        ("ig", "medical", 978, False),
        ("ig", "enron", 1702, "auto"),
        ("ig", "Stackex_chess", 700, "auto"),
        ("relieff", "emotions", 593, "auto"),
        ("relieff", "flags", 194, "auto"),
        ("relieff", "medical", 300, "auto"),
        ("relieff", "enron", 300, "auto"),
    ],
)
def test_scores_agree_with_weka(mirror, measure, name, rows, nominal):
    data = mr.load(mirror / name / f"{name}.arff")
    X, Y = sparse.csr_array(data.X)[:rows], data.Y[:rows]
    by_frequency = np.argsort(-Y.sum(axis=0, dtype=int), kind="stable")
    labels = Y[:, by_frequency[[0, 1, 2, Y.shape[1] // 2, -1]]]
    targets = np.column_stack([labels, number_labelsets(Y)[0]])
    _, expected = run_weka(measure, X, targets, nominal=nominal)

    by_label = mr.FeatureRanker(measure, "br", nominal=nominal).fit(X, labels)
    by_labelset = mr.FeatureRanker(measure, "lp", nominal=nominal, discretisation="mdl").fit(X, Y)
    assert by_label.scores_.max() > 0
    assert by_label.scores_ == pytest.approx(expected[:-1].mean(axis=0), abs=1e-9)
    assert by_labelset.scores_ == pytest.approx(expected[-1], abs=1e-9)
