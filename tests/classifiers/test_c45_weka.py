import numpy as np
import pytest
from weka_oracle import run_weka

import mlreduce as mr
from mlreduce.labelsets import number_labelsets
from mlreduce.validation import canonical, nominal_columns

pytestmark = [pytest.mark.weka, pytest.mark.filterwarnings("ignore:The number of unique classes")]


@pytest.mark.parametrize(
    ("name", "rows", "nominal"),
    [
        pytest.param("emotions", 593, "auto", id="dense"),
        pytest.param("yeast", 1000, "auto", id="dense with negative values"),
        pytest.param("flags", 194, "auto", id="mixed"),
        pytest.param("medical", 978, "auto", id="nominal"),
        pytest.param("enron", 800, "auto", id="nominal with many classes"),
        pytest.param("medical", 600, False, id="0/1 as numeric"),
        pytest.param("Stackex_chess", 800, "auto", id="sparse counts"),
    ],
)
def test_trees_agree_with_j48(mirror, name, rows, nominal):
    """On the six most frequent labels, and on the labelsets as classes."""
    data = mr.load(mirror / name / f"{name}.arff")
    order = np.random.default_rng(0).permutation(len(data.Y))[:rows]
    X, Y, split = data.X[order], data.Y[order], rows * 7 // 10
    # A column can look nominal in the training rows alone, so both sides get one mask.
    mask = nominal_columns(canonical(X), nominal)
    labels = Y[:, np.argsort(-Y.sum(axis=0, dtype=int), kind="stable")[:6]]
    # J48's least leaf size depends on the declared classes: declare those of the training rows.
    labelsets = np.pad(number_labelsets(Y[:split])[0], (0, rows - split))
    targets = np.column_stack([labels, labelsets])
    _, expected = run_weka("j48", X, targets, training_rows=split, nominal=mask)
    leaves, predictions = expected[:, 0], expected[:, 1:]

    trees = [mr.C45(nominal=mask).fit(X[:split], y[:split]) for y in targets.T]
    assert [tree.get_n_leaves() for tree in trees] == leaves.tolist()
    assert np.array_equal([tree.predict(X[split:]) for tree in trees], predictions)
    model = mr.BinaryRelevance(mr.C45(nominal=mask)).fit(X[:split], labels[:split])
    assert np.array_equal(model.predict(X[split:]).T, predictions[:-1])
