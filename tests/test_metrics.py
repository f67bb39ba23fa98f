import numpy as np
import pandas as pd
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


def test_predicting_nothing_has_no_precision_under_mulans_convention():
    # Precision and recall are both 1/2. A precision of 1 in the first row would give 2/3.
    assert metrics.example_f1([[1, 0], [0, 1]], [[0, 0], [0, 1]], empty=1.0) == 0.5


@pytest.mark.parametrize("empty", [0.0, 1.0])
@given(outcomes())
def test_f1_scores_agree_with_scikit_learn(empty, outcome):
    Y, P, _ = outcome
    blank_rows = empty * (~(Y | P).any(axis=1)).mean()
    precision = reference.precision_score(Y, P, average="samples", zero_division=0) + blank_rows
    recall = reference.recall_score(Y, P, average="samples", zero_division=0) + blank_rows
    assert metrics.f1_scores(Y, P, empty) == pytest.approx(
        {
            "f1": 2 / (1 / precision + 1 / recall) if precision and recall else 0,
            "f1_macro": reference.f1_score(Y, P, average="macro", zero_division=empty),
            "f1_micro": reference.f1_score(Y, P, average="micro", zero_division=empty),
        }
    )


@given(outcomes())
def test_the_acc2_studys_scores_agree_with_scikit_learn_without_ties(outcome):
    Y, P, _ = outcome
    scores = np.random.default_rng(0).random(Y.shape)
    expected = {
        "hamming_loss": reference.hamming_loss(Y, P),
        "subset_accuracy": reference.accuracy_score(Y, P),
        "f1_micro": reference.f1_score(Y, P, average="micro", zero_division=1),
        "f1_macro": reference.f1_score(Y, P, average="macro", zero_division=1),
        "ranking_loss": reference.label_ranking_loss(Y, scores),
    }
    found = metrics.all_scores(Y, P, scores, empty=1.0)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@given(outcomes())
def test_the_table_agrees_with_scikit_learn_on_labelled_rows_without_ties(outcome):
    Y, P, _ = outcome
    Y[:, 0] |= ~Y.any(axis=1)
    scores = np.random.default_rng(0).normal(size=Y.shape)
    expected = {
        "jaccard": reference.jaccard_score(Y, P, average="samples"),
        "ranking_loss": reference.label_ranking_loss(Y, scores),
        "average_precision": reference.label_ranking_average_precision_score(Y, scores),
        "coverage": reference.coverage_error(Y, scores) - 1,
    }
    found = metrics.all_scores(Y, P, scores)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@given(outcomes())
def test_areas_agree_with_scikit_learn_under_ties(outcome):
    Y, P, scores = outcome
    both = [label for label in range(Y.shape[1]) if len(set(Y[:, label])) == 2]
    macro = [reference.roc_auc_score(Y[:, label], scores[:, label]) for label in both]
    micro = reference.roc_auc_score(Y.ravel(), scores.ravel()) if np.ptp(Y) else np.nan
    found = metrics.all_scores(Y, P, scores)
    assert found["auc_macro"] == pytest.approx(np.mean(macro or [np.nan]), nan_ok=True)
    assert found["auc_micro"] == pytest.approx(micro, nan_ok=True)


def by_mulans_definitions(truth, score):
    best_first = sorted(range(len(truth)), key=lambda label: (score[label], label), reverse=True)
    hits = [rank for rank, label in enumerate(best_first, 1) if truth[label]]
    misses = [rank for rank, label in enumerate(best_first, 1) if not truth[label]]
    return {
        "ranking_loss": np.mean([miss < hit for hit in hits for miss in misses] or [0]),
        "average_precision": np.mean([n / rank for n, rank in enumerate(hits, 1)] or [np.nan]),
        "coverage": max(hits, default=1) - 1,
        "one_error": 1 not in hits,
        **{f"precision_at_{k}": sum(rank <= k for rank in hits) / k for k in (1, 3, 5)},
    }


@given(outcomes())
def test_ties_and_empty_rows_follow_mulans_definitions(outcome):
    Y, P, scores = outcome
    rows, found = list(map(by_mulans_definitions, Y, scores)), metrics.all_scores(Y, P, scores)
    for name in rows[0]:
        defined = [row[name] for row in rows if not np.isnan(row[name])]
        expected = pytest.approx(np.mean(defined or [np.nan]), nan_ok=True)
        assert found[name] == expected
        assert metrics.METRICS[name].function(Y, scores) == expected


def test_each_metric_prefers_the_truth_to_its_opposite():
    Y = np.eye(8, dtype=int)
    right, wrong = metrics.all_scores(Y, Y, Y), metrics.all_scores(Y, 1 - Y, 1 - Y)
    for name, metric in metrics.METRICS.items():
        assert right[name] != wrong[name]
        assert (right[name] > wrong[name]) == metric.higher_is_better


def test_without_confidences_their_metrics_are_unknown():
    found = metrics.all_scores([[1, 0]], [[1, 0]])
    known = {name for name, value in found.items() if not np.isnan(value)}
    assert known == {"f1", "f1_macro", "f1_micro", "hamming_loss", "subset_accuracy", "jaccard"}


@given(outcomes(), st.integers(0, 99))
def test_frames_are_paired_by_name(outcome, seed):
    Y, P, scores = (pd.DataFrame(each).add_prefix("tag ") for each in outcome)
    P, scores = (
        each.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
        for each in (P.astype("boolean"), scores)
    )
    np.testing.assert_equal(metrics.all_scores(Y, P, scores), metrics.all_scores(*outcome))


PETS = pd.DataFrame({"cat": [1, 0, 0], "dog": [0, 1, 1]}, index=[7, 3, 5])


def test_what_has_no_names_is_paired_by_position():
    for unnamed in (PETS.to_numpy(), pd.DataFrame(PETS.to_numpy()), PETS.reset_index(drop=True)):
        assert metrics.micro_f1(PETS, unnamed) == metrics.micro_f1(unnamed, PETS) == 1


@pytest.mark.parametrize(
    ("Y", "P", "message"),
    [
        (PETS, PETS.rename(columns={"dog": "bird"}), "columns .* only one input has 'bird'"),
        (PETS, PETS.rename(index={3: 4}), "rows .* only one input has 3"),
        (PETS.loc[[7, 7, 3]], PETS.loc[[3, 7, 7]], "twice"),
        (PETS.set_axis([2, 0, 1]), PETS.reset_index(drop=True), "mere positions"),
    ],
)
def test_names_that_do_not_pair_are_refused(Y, P, message):
    with pytest.raises(ValueError, match=message):
        metrics.micro_f1(Y, P)


@pytest.mark.parametrize(
    "tags",
    [
        [["cat"], ["cat", "dog"]],
        [["0"], ["1"]],
        [{"cat"}, {"dog"}],
        [[2, 5], [3, 1]],
        pd.Series([["cat"], []]),
        pd.Series(["0", "1"]),
    ],
)
def test_lists_of_tags_are_told_how_to_become_a_matrix(tags):
    with pytest.raises(ValueError, match="MultiLabelBinarizer"):
        metrics.micro_f1(tags, tags)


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
