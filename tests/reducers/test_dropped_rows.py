"""A reducer holds no row that it dropped."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

import mlreduce as mr

pytestmark = pytest.mark.filterwarnings("ignore:k=")
RANDOM = np.random.default_rng(0)
X = RANDOM.random((150, 6))
Y = (X[:, :3] + RANDOM.normal(0, 0.2, (150, 3)) > [0.2, 0.6, 0.8]).astype(int)
# Each range is exactly 1, so a scaled value is the value itself.
X[:2] = [[0], [1]]


def quick(name, **settings):
    reducer = getattr(mr, name)(**settings)
    wanted = {"max_evaluations": 40, "random_state": 0}
    return reducer.set_params(**{k: v for k, v in wanted.items() if hasattr(reducer, k)})


RESAMPLERS = [quick(name) for name in mr.HOMES if hasattr(getattr(mr, name), "fit_resample")]
RESAMPLERS += [quick("RUS", estimator=each) for each in (mr.MLkNN(), KNeighborsClassifier())]


def rows_within(model):
    saved = pickle.dumps(model)
    return {row for row in range(2, len(X)) if all(v.tobytes() in saved for v in X[row])}


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("reducer", RESAMPLERS, ids=repr)
def test_only_kept_rows_are_pickled_and_both_ways_predict_alike(reducer, store):
    resampled, fitted = clone(reducer), clone(reducer).fit(store(X), Y)
    kept = sparse.csr_array(resampled.fit_resample(store(X), Y)[0]).toarray()
    allowed = {row for row in range(2, len(X)) if np.isin(X[row], kept).all()}
    assert rows_within(resampled) == rows_within(fitted) == allowed
    use = "predict_proba" if hasattr(fitted, "predict_proba") else "transform"
    np.testing.assert_array_equal(getattr(resampled, use)(X), getattr(fitted, use)(X))


def test_the_pickle_shrinks_with_the_rows():
    data, selector = RANDOM.random((5000, 100)), mr.RandomSelection(keep=0.02, random_state=0)
    selector.fit_resample(data, data > 0.5)
    assert len(pickle.dumps(selector)) < 0.025 * data.nbytes


@pytest.mark.parametrize("name", ["RandomSelection", "RUS"])
def test_a_random_selector_resamples_texts(name):
    frame = pd.DataFrame({"size": X[:, 0], "title": [f"post {row}" for row in range(len(X))]})
    rows = quick(name).select(X, Y).sample_indices_
    kept, labels = quick(name).fit_resample(frame, Y)
    pd.testing.assert_frame_equal(kept, frame.iloc[rows])
    np.testing.assert_array_equal(labels, Y[rows])
    assert quick(name).fit_resample(list(frame.title), Y)[0] == list(kept.title)
    with pytest.raises(ValueError, match="must have 150 rows"):
        quick(name).fit_resample(frame, Y[1:])
    for call in (quick(name).fit, mr.HDLSSm().fit_resample):
        with pytest.raises(ValueError, match="column 'title' holds text.*mlreduce.load"):
            call(frame, Y)
