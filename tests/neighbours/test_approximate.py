import pickle
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs

import mlreduce as mr
from mlreduce.neighbours.approximate import ApproximateSearch

X, CLUSTER = make_blobs(9000, 16, centers=40, cluster_std=4, random_state=0)
X = X.astype(np.float32)
Y = (np.random.default_rng(0).random((40, 5)) < 0.3)[CLUSTER]
TRAIN, QUERIES = (X[:8500], Y[:8500]), X[8500:]


def test_most_neighbours_are_the_true_ones_whatever_the_storage_and_threads():
    model = mr.MLkNN(neighbours="approximate").fit(*TRAIN)
    assert isinstance(model.index_.search, ApproximateSearch)
    distances, found = model.kneighbors(QUERIES)
    true_distances, true = mr.MLkNN().fit(*TRAIN).kneighbors(QUERIES)
    assert (found == true).mean() > 0.9
    np.testing.assert_array_equal(distances[found == true], true_distances[found == true])

    again = mr.MLkNN(neighbours="approximate", n_jobs=2).fit(sparse.csr_array(TRAIN[0]), TRAIN[1])
    for other in (again, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(other.kneighbors(QUERIES)[1], found)
        np.testing.assert_array_equal(other.posterior_, model.posterior_)
    own = np.arange(8500)
    assert (model.index_.nearest(TRAIN[0], 3, own)[0] != own[:, None]).all()


def test_the_compact_model_predicts_about_as_well():
    exact, approximate = (
        mr.CompactMLkNN(0.5, metric="cosine", neighbours=way, random_state=0).fit(*TRAIN)
        for way in ("exact", "approximate")
    )
    assert isinstance(approximate.index_.search, ApproximateSearch)
    scores = [mr.metrics.micro_f1(Y[8500:], each.predict(QUERIES)) for each in (exact, approximate)]
    assert scores[1] > scores[0] - 0.02 > 0.7


@pytest.mark.parametrize("kind", [mr.MLkNN, mr.CompactMLkNN])
def test_without_faiss_the_error_says_how_to_install_it(kind, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(ImportError, match="pip install faiss-cpu"):
        kind(neighbours="approximate").fit(X[:50], Y[:50])
    kind().fit(X[:50], Y[:50])
