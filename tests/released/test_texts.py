"""The dataset and the tagger that commit 3a5cc04 saved read new texts as they did."""

import json

import joblib
import numpy as np
import pytest
from released.version_2.make import TEXTS
from scipy import sparse

import mlreduce as mr

pytestmark = [
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning"),
    pytest.mark.filterwarnings("ignore:.*no known word"),
]
EXPECTED = json.loads((TEXTS / "answers.json").read_text(encoding="utf-8"))


def test_a_saved_dataset_keeps_its_rule_for_words():
    assert list(mr.load(TEXTS / "posts.npz").feature_names) == EXPECTED["feature_names"]
    new = mr.load(TEXTS / "new.csv", like=TEXTS / "posts.npz").X
    assert sparse.csr_array(new).toarray().tolist() == EXPECTED["new"]


def test_a_saved_tagger_answers_as_it_did():
    model, like = joblib.load(TEXTS / "tagger.joblib")
    new = mr.load(TEXTS / "new.csv", like=like).X
    assert model.predict_tags(new) == EXPECTED["tags"]
    np.testing.assert_allclose(model.predict_proba(new), EXPECTED["confidences"], atol=1e-9)
