import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn import metrics as reference

from mlreduce import metrics


@st.composite
def outcomes(draw):
    shape = draw(st.integers(1, 8)), draw(st.integers(2, 6))
    cells = arrays(np.int8, shape, elements=st.integers(0, 1))
    tied_scores = arrays(float, shape, elements=st.sampled_from([0.0, 0.3, 0.9]))
    return draw(cells), draw(cells), draw(tied_scores)


def test_macro_f1_with_more_labels_than_rows():
    assert metrics.macro_f1([[1, 0, 1], [0, 1, 1]], [[1, 0, 0], [0, 1, 1]]) == pytest.approx(8 / 9)


def test_example_f1_is_not_the_mean_of_the_rows_f1():
    # Each row has F1 2/3, while mean precision and mean recall are both 3/4.
    assert metrics.example_f1([[1, 1], [1, 0]], [[1, 0], [1, 1]]) == pytest.approx(3 / 4)


def test_all_wrong_scores_zero_whatever_empty_is():
    assert set(metrics.f1_scores([[1, 0]], [[0, 1]], empty=1.0).values()) == {0.0}


@pytest.mark.parametrize("empty", [0.0, 1.0])
@given(outcomes())
def test_f1_scores_agree_with_scikit_learn(empty, outcome):
    Y, P, _ = outcome
    precision = reference.precision_score(Y, P, average="samples", zero_division=empty)
    recall = reference.recall_score(Y, P, average="samples", zero_division=empty)
    assert metrics.f1_scores(Y, P, empty) == pytest.approx(
        {
            "f1": 2 / (1 / precision + 1 / recall) if precision and recall else 0,
            "f1_macro": reference.f1_score(Y, P, average="macro", zero_division=empty),
            "f1_micro": reference.f1_score(Y, P, average="micro", zero_division=empty),
        }
    )


@given(outcomes())
def test_ranking_scores_agree_with_scikit_learn_without_ties(outcome):
    Y, P, _ = outcome
    scores = np.random.default_rng(0).random(Y.shape)
    assert metrics.ranking_scores(Y, P, scores) == pytest.approx(
        {
            "hamming_loss": reference.hamming_loss(Y, P),
            "subset_accuracy": reference.accuracy_score(Y, P),
            "f1_micro": reference.f1_score(Y, P, average="micro", zero_division=1),
            "f1_macro": reference.f1_score(Y, P, average="macro", zero_division=1),
            "ranking_loss": reference.label_ranking_loss(Y, scores),
        }
    )


@given(outcomes())
def test_ranking_loss_ranks_the_later_of_tied_labels_first(outcome):
    Y, _, scores = outcome
    losses = []
    for truth, score in zip(Y, scores, strict=True):
        pairs = [(a, b) for a in np.flatnonzero(truth) for b in np.flatnonzero(1 - truth)]
        losses.append(np.mean([(score[a], a) < (score[b], b) for a, b in pairs] or [0]))
    assert metrics.ranking_loss(Y, scores) == pytest.approx(np.mean(losses))


def test_sparse_matrices_and_vectors_are_accepted():
    Y, P = np.array([[1], [0], [1]]), np.array([[1], [1], [0]])
    assert metrics.micro_f1(sparse.csr_array(Y), P.ravel()) == 0.5


@pytest.mark.parametrize(
    ("metric", "second", "message"),
    [
        (metrics.micro_f1, [[1, 0]], "Y's shape"),
        (metrics.hamming_loss, [[0.7, 0], [0, 1]], "only 0 and 1"),
        (metrics.subset_accuracy, np.zeros((0, 2)), "rows × labels"),
        (metrics.ranking_loss, [[np.nan, 0], [0, 1]], "NaN"),
        (metrics.ranking_loss, [[0.2], [0.1]], "Y's shape"),
    ],
)
def test_bad_input_is_refused(metric, second, message):
    with pytest.raises(ValueError, match=message):
        metric([[1, 0], [0, 1]], second)
