"""The other published row selectors, against their descriptions step by step."""

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import mlreduce as mr
from mlreduce.neighbours.space import Space
from mlreduce.reducers.rows.condenser import Condenser

pytestmark = pytest.mark.filterwarnings("ignore:k=")
problems = st.builds(
    plain.problem,
    st.integers(0, 10**6),
    st.integers(2, 60),
    st.integers(1, 12),
    st.integers(1, 4),
    st.sampled_from(["mixed", "binary", "real"]),
)


def nearest_others(X):
    order = np.argsort(plain.distances(X, X), axis=1, kind="stable")
    return np.array([others[others != row] for row, others in enumerate(order)])


def enn(X, classes, k):
    kept, others = np.ones(len(X), dtype=bool), nearest_others(X)
    for row in reversed(range(len(X))):
        voters = others[row][kept[others[row]]][:k]
        kept[row] = not len(voters) or np.bincount(classes[voters]).argmax() == classes[row]
    return kept


def cnn(X, classes):
    apart, kept, row = plain.distances(X, X), [], 0
    for first, own in enumerate(classes):
        if own not in [classes[each] for each in kept]:
            kept.append(first)
    while row < len(X):
        if row not in kept and classes[kept[apart[row, kept].argmin()]] != classes[row]:
            kept.append(row)
            row = -1
        row += 1
    return np.isin(np.arange(len(X)), kept)


def best_threshold(X, Y, votes, alpha):
    probe = np.random.RandomState(0).permutation(len(Y))[: max(1, len(Y) // 10)]
    costs = {}
    for threshold in range(1, Y.shape[1] + 2):
        if (kept := votes < threshold).sum() > 10:
            model = mr.MLkNN().fit(X[kept], Y[kept], scaled_like=X)
            confidence = model.predict_proba(X[probe]).round(12)
            count = int(Y[kept].sum() * len(probe) / kept.sum() + 0.5)
            falling = sorted(confidence.flat, reverse=True)
            cut = (falling[count - 1] + falling[max(0, count - 2)]) / 2 if count else np.inf
            loss = np.mean((confidence >= cut) != Y[probe])
            costs[threshold] = alpha * loss + (1 - alpha) * kept.mean()
    return min(costs, key=costs.get, default=np.inf)


@settings(max_examples=20)
@given(problems, st.integers(1, 4), st.sampled_from([0.5, 0.95, 1]))
def test_the_binary_relevance_wrappers(problem, k, alpha):
    X, Y = problem
    for selector, kept in (
        (mr.BRENN(k=k), [enn(X, label, k) for label in Y.T]),
        (mr.BRCNN(), [cnn(X, label) for label in Y.T]),
    ):
        selector.set_params(alpha=alpha, random_state=0).select(sparse.csr_array(X), Y)
        votes = Y.shape[1] - np.sum(kept, axis=0)
        np.testing.assert_array_equal(selector.votes_, votes)
        expected = np.flatnonzero(votes < best_threshold(X, Y, votes, alpha))
        np.testing.assert_array_equal(selector.sample_indices_, expected)


def test_br_enn_looks_beyond_its_table_when_all_of_that_is_deleted():
    X, Y = np.arange(60.0)[:, None], np.arange(60)[:, None] % 2 == 0
    X[:2, 0] = 70, -9
    expected = ~enn(X, Y[:, 0], 1)
    assert expected[-20:].all()
    np.testing.assert_array_equal(mr.BRENN(k=1).select(X, Y).votes_, expected)


@given(problems, st.integers(1, 12))
def test_neighbour_lists_change_nothing_in_condensing(problem, listed):
    X, Y = problem
    kept = Condenser(Space(X, "euclidean"), X, listed).kept(Y[:, 0])
    np.testing.assert_array_equal(kept, cnn(X, Y[:, 0]))


@given(problems)
def test_lp_cnn(problem):
    X, Y = problem
    expected = np.flatnonzero(cnn(X, list(map(tuple, Y))))
    np.testing.assert_array_equal(mr.LPCNN().select(X, Y).sample_indices_, expected)


@given(problems, st.sampled_from([0.1, 0.5]), st.booleans())
def test_mltl(problem, threshold, cleaning):
    X, Y = problem
    counts = Y.sum(axis=0)
    ratios = {label: counts.max() / count for label, count in enumerate(counts) if count}
    kept = []
    for row, other in enumerate(nearest_others(X)[:, 0]):
        own, theirs = set(np.flatnonzero(Y[row])), set(np.flatnonzero(Y[other]))
        candidate = cleaning or any(ratios[each] < np.mean([*ratios.values()]) for each in own)
        if not (candidate and own | theirs and len(own ^ theirs) / len(own | theirs) > threshold):
            kept.append(row)
    selector = mr.MLTL(threshold=threshold, cleaning=cleaning).select(X, Y)
    assert selector.sample_indices_.tolist() == (kept or [0])


@pytest.mark.parametrize(
    ("common", "together", "expected"), [(6, 0, 0.5), (8, 0, 0.3), (30, 0, 0.15), (30, 1, 0.5)]
)
def test_mltls_threshold_follows_imbalance_and_concurrence(common, together, expected):
    # One rare label, or one for each row of the common label.
    rare = np.eye(common) if together else np.eye(common, 1)
    Y = np.column_stack([np.ones(common), rare])
    assert mr.MLTL().select(np.arange(common)[:, None], Y).threshold_ == expected


def importances(X, Y, k):
    near, minority = nearest_others(X)[:, :k], Y.sum(axis=0) > (~Y).sum(axis=0)
    C = np.where(minority != Y, (Y[near] != Y[:, None]).mean(axis=1), np.nan)
    C[C == 1] = np.nan
    totals = np.nansum(C, axis=0)
    S = C / np.where(totals > 0, totals, np.nan)
    values = np.nansum(S, axis=1)
    for row in range(len(Y)):
        if (listed_by := (near == row).any(axis=1)).any():
            signs = np.where(np.isnan(S[row]), -1, 1)
            values[row] += np.nansum(signs * S[listed_by]) / listed_by.sum()
    return values - min(0, values.min())


@given(problems, st.integers(1, 5), st.sampled_from([0.01, 0.5, 0.9]))
def test_mlul(problem, k, keep):
    X, Y = problem
    selector = mr.MLUL(keep=keep, k=k, random_state=0).select(X, Y)
    np.testing.assert_allclose(selector.importances_, importances(X, Y, k), atol=1e-10)
    kept, weightless = selector.selection_[:, 0], selector.importances_ == 0
    assert kept.sum() == max(1, int(round(keep * len(Y), 9)))
    assert weightless[~kept].all() or not weightless[kept].any()


def test_mlul_draws_in_proportion_to_importance():
    X, Y = plain.problem(0, rows=12, kind="real")
    drawn = [mr.MLUL(keep=0.01, random_state=n).select(X, Y).sample_indices_ for n in range(200)]
    weights = importances(X, Y, 5)
    shares = np.bincount(np.ravel(drawn), minlength=12) / 200
    assert np.abs(shares - weights / weights.sum()).max() < 0.06 < np.ptp(shares) / 2


@pytest.mark.parametrize("name", ["BRENN", "BRCNN", "LPCNN", "MLTL", "MLUL"])
def test_a_single_row_is_kept(name):
    assert getattr(mr, name)().select([[1.0]], [[1, 0]]).sample_indices_.tolist() == [0]


def test_br_enn_cuts_as_deep_as_the_authors_java(mirror):
    data = mr.load(mirror / "3s-bbc1000" / "3sources_bbc1000.arff")
    kept = mr.BRENN(random_state=1).select(data.X[:200], data.Y[:200]).sample_indices_
    # Theirs keeps 21. It scales the features otherwise, and always loses the first row.
    assert len(kept) == 23
