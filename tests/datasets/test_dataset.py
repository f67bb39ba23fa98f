import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import f1_score

from mlreduce.datasets.characteristics import characteristics
from mlreduce.datasets.dataset import Dataset, load_dataset, save_dataset
from mlreduce.datasets.generated import GENERATED, generate


@pytest.mark.parametrize(
    "X, stored_sparse",
    [
        (np.array([[1.0, np.nan, 3, 4], [5, 6, 0, 8]]), False),
        (np.array([[0, np.nan, 0, 0], [0.1, 0, 0, 0]]), True),
        (sparse.csr_matrix(np.ones((2, 4))), True),
    ],
)
def test_a_saved_dataset_comes_back_whole(tmp_path, contents, X, stored_sparse):
    data = Dataset(X, np.eye(2, dtype=np.int32), list("wxyé"), ["a", "b"])
    save_dataset(tmp_path / "x.npz", data)
    loaded = load_dataset(tmp_path / "x.npz")
    assert contents(loaded) == contents(data)
    assert sparse.issparse(loaded.X) == stored_sparse and loaded.Y.dtype == np.int32


def test_characteristics_of_a_worked_example():
    Y = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 0], [0, 0, 0]])
    assert characteristics(Dataset(np.ones((4, 2)), Y, ["u", "v"], list("abc"))) == pytest.approx(
        {
            **{"instances": 4, "inputs": 2, "labels": 3, "positives": 4, "unlabelled_rows": 1},
            **{"LCard": 1, "LDen": 1 / 3, "LDiv": 3, "PLDiv": 0.75},
            **{"MeanIR": 2, "CVIR": 2**0.5 / 2},
        }
    )


@pytest.mark.parametrize("name", GENERATED)
def test_generated_datasets_are_as_stated_repeatable_and_learnable(contents, name):
    shape, data = GENERATED[name], generate(name)
    assert (*data.X.shape, data.Y.shape[1]) == (shape.instances, shape.inputs, shape.labels)
    assert sparse.issparse(data.X) == (shape.kind != "dense")
    assert contents(data) == contents(generate(name))
    predicted = RidgeClassifier(alpha=10).fit(data.X[::2], data.Y[::2]).predict(data.X[1::2])
    assert f1_score(data.Y[1::2], predicted, average="micro") > 0.65


def test_the_modules_of_the_snakefile_import_no_numerical_library():
    code = (
        "import sys; from mlreduce.datasets import catalogue, generated, source_files;"
        "sys.exit(' '.join({'numpy', 'pandas', 'scipy'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
