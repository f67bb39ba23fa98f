"""Estimators that a release pickled load, answer as they did, and can be fitted again."""

import gzip
import pickle

import numpy as np
import pytest
from released.estimators_make import FILE, X, Y, answers
from released.version_2.make import ESTIMATORS
from sklearn.base import clone

# The pickles outlive the scikit-learn that made them.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
SAVED = pickle.loads(gzip.decompress(FILE.read_bytes()))
UNFITTED = SAVED.pop("unfitted")
_NEWER = pickle.loads(gzip.decompress(ESTIMATORS.read_bytes()))
SAVED |= {f"version 2: {name}": saved for name, saved in _NEWER.items()}


@pytest.mark.parametrize("name", SAVED)
def test_a_released_pickle_answers_as_it_did(name):
    saved, expected = SAVED[name]
    model = pickle.loads(saved)
    for each in (model, pickle.loads(pickle.dumps(model))):
        for method, answer in answers(each).items():
            np.testing.assert_allclose(answer, expected[method], rtol=0, atol=1e-12)
    assert repr(clone(model)) == repr(model)


@pytest.mark.parametrize("name", ["MLkNN", "RUS", "HDLSBo", "EditedKNN", "CompactMLkNN", "MLARAM"])
def test_fitting_it_again_gives_the_released_answers(name):
    saved, expected = SAVED[name]
    for method, answer in answers(pickle.loads(saved).fit(X, Y)).items():
        np.testing.assert_allclose(answer, expected[method], rtol=0, atol=1e-7)


def test_unfitted_pickles_get_the_newer_arguments():
    for model in pickle.loads(UNFITTED):
        assert model.fit(X, Y).get_params().keys() == type(model)().get_params().keys()
