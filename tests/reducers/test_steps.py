"""Choosing and training are separate steps, and reduced data can be scaled like the whole."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import mlreduce as mr

RANDOM = np.random.default_rng(0)
X = RANDOM.random((90, 5)) ** 3 * [1, 10, 100, 1, 5]
Y = (X[:, :3] > [0.1, 3, 50]).astype(int)
SELECTORS = [
    mr.RUS(delete=0.3, random_state=0),
    mr.MLeNN(),
    mr.HDLSBo(),
    mr.RandomSelection(random_state=0),
    mr.InstanceSelection(max_evaluations=60, random_state=0),
    mr.PARIS(max_evaluations=60, metric="cosine", random_state=0),
]


@pytest.mark.parametrize("selector", SELECTORS, ids=lambda each: type(each).__name__)
def test_fit_is_select_and_then_fit_selected(selector):
    whole, chosen = clone(selector).fit(X, Y), clone(selector).fit(X[:50], Y[:50]).select(X, Y)
    with pytest.raises(NotFittedError):
        chosen.predict(X)
    trained = clone(selector).fit_selected(X, Y, chosen.selection_)
    np.testing.assert_array_equal(trained.predict_proba(X), whole.predict_proba(X))
    assert trained.reduction_ == chosen.reduction_ == whole.reduction_


def test_fit_resample_trains_on_first_use():
    sampler, changing = mr.RandomSelection(random_state=0), X.copy()
    sampler.fit_resample(changing, Y)
    assert "_model" not in vars(sampler)
    changing[:] = 0
    expected = clone(sampler).fit(X, Y).predict_proba(X)
    sampler.set_params(estimator=mr.MLkNN(k=1))
    for each in (pickle.loads(pickle.dumps(sampler)), sampler):
        np.testing.assert_array_equal(each.predict_proba(X), expected)


def test_a_row_selector_refuses_a_selection_of_cells():
    with pytest.raises(ValueError, match="whole rows"):
        mr.RUS().fit_selected(X, Y, Y)


def test_searches_hand_their_threads_to_the_classifier():
    search = mr.InstanceSelection(max_evaluations=10, n_jobs=2).fit(X, Y)
    assert search.estimator_.n_jobs == 2


@pytest.mark.parametrize("metric", ["euclidean", "tfidf"])
def test_kept_rows_scaled_like_all_are_a_selection(metric):
    data = X * (X > 0.1)
    kept = data[:, 2] < 20
    alone = mr.MLkNN(metric=metric).fit(data[kept], Y[kept], scaled_like=data)
    selected = mr.MLkNN(metric=metric, counts="selected").fit(data, Y, selection=kept)
    np.testing.assert_array_equal(alone.predict_proba(data), selected.predict_proba(data))


@pytest.mark.parametrize(
    "model", [mr.TunedMLkNN(), mr.MLARAM(), mr.CompactMLkNN(metric="euclidean", random_state=0)]
)
def test_only_the_ranges_of_scaled_like_count(model):
    ends = np.array([X.min(axis=0), X.max(axis=0)])
    own, same, wider = (
        clone(model).fit(X, Y, scaled_like=like).predict_proba(X)
        for like in (None, ends, ends * [500, 1, 1, 1, 1])
    )
    np.testing.assert_array_equal(own, same)
    assert (own != wider).any()


def test_keep_stands_for_the_older_sizes():
    by_keep, by_delete = mr.RUS(keep=0.9, random_state=0), mr.RUS(None, 0.1, "ml", 0)
    kept = by_keep.set_params(delete=0.5).select(X, Y).sample_indices_
    assert len(kept) == 81
    np.testing.assert_array_equal(kept, by_delete.select(X, Y).sample_indices_)
    assert mr.FeatureRanker(keep=0.7).fit(X, Y).get_support().sum() == 4


@pytest.mark.parametrize("seed", [None, 0])
def test_a_search_and_its_final_fit_give_a_random_classifier_one_seed(seed):
    met = []

    class Watching(mr.RAkELd):
        def fit(self, X, Y, selection=None):
            met.append(self.random_state)
            return super().fit(X, Y, selection)

    mr.PARIS(Watching(), max_evaluations=3, random_state=seed).fit(X, Y)
    assert len(met) > 3
    assert len(set(met)) == 1
    assert met[0] is not None


def test_a_selectors_classifier_is_scaled_like_all_rows():
    selector = mr.RandomSelection(mr.BRkNN(3), random_state=0).fit(X, Y)
    rows = selector.sample_indices_
    expected = mr.BRkNN(3).fit(X[rows], Y[rows], scaled_like=X)
    np.testing.assert_array_equal(selector.kneighbors(X)[0], expected.kneighbors(X)[0])


@pytest.mark.parametrize(("keep", "count"), [(0.001, 1), (0.11, 9), (0.55, 49), (0.7, 63)])
def test_keep_is_the_same_number_of_rows_for_every_reducer(keep, count):
    common = np.arange(90)[:, None] >= [0, 89]
    for name in ("RandomSelection", "CompactMLkNN", "MLUL", "KMeansPrototypes", "MChen"):
        made = getattr(mr, name)(keep=keep).reduce(X, Y)
        assert round(90 * (1 - made.removed(90)[1])) == count
    if keep > 0.5:
        assert len(mr.RUS(keep=keep).select(X, common).sample_indices_) == count
