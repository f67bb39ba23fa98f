"""The code, the solver and the choice of rows, against plain versions."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from mlreduce.distillation import coding, rows
from mlreduce.distillation.model import product
from mlreduce.distillation.scaling import from_lists, scaling_lists


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.integers(-(2**48), 2**48) | st.integers(-3, 3)), max_size=4))
def test_numbers_come_back_and_their_size_is_foreseen(lists):
    arrays = [coding.unsigned(np.array(numbers)) for numbers in lists]
    packed = coding.pack(*arrays)
    assert [coding.signed(each).tolist() for each in coding.unpack(packed)] == lists
    assert 0 <= coding.size(*arrays) - len(packed) <= 2 * len(lists)


def test_each_chosen_row_is_the_best_next_one():
    random = np.random.default_rng(0)
    design, targets = random.normal(size=(30, 12)), random.normal(size=(12, 3))
    system, chosen = design.T @ design + np.eye(12), []

    def explained(kept):
        return (targets[kept] * np.linalg.solve(system[np.ix_(kept, kept)], targets[kept])).sum()

    for _ in range(6):
        others = sorted(set(range(12)) - set(chosen))
        chosen.append(max(others, key=lambda row: explained([*chosen, row])))
    order = rows._forward(system, targets, 6).tolist()
    assert order[:6] == chosen
    assert sorted(order) == list(range(12))


def test_a_fold_that_is_left_out_teaches_the_rows_nothing():
    random = np.random.default_rng(0)
    X, Y, folds = random.normal(size=(90, 3)), random.random((90, 2)) < 0.4, np.arange(90) % 3
    first, second, third = (
        rows.Candidates(X, labels, folds, 200, 0).fitted(200, without=1)[0].scores(X)
        for labels in (Y, Y ^ (folds == 1)[:, None], Y ^ (folds == 2)[:, None])
    )
    np.testing.assert_allclose(first, second)
    assert not np.allclose(first, third)


def test_dropping_the_rarest_words_leaves_the_others_values():
    X = np.column_stack([np.random.default_rng(0).poisson(0.5, (256, 8)), np.eye(256)])
    X[:, 8:40] += np.roll(X[:, 8:40], 100, axis=0)
    whole, cut = (from_lists(scaling_lists(X, np.ones((256, 1)), room)) for room in (1000, 8))
    assert 8 <= len(cut.words) < len(whole.words) == 40
    kept, all_of_them = cut.points(X)[:, :8].toarray(), whole.points(X)[:, :8].toarray()
    np.testing.assert_allclose(kept, all_of_them, rtol=0.05)
    np.testing.assert_allclose(np.linalg.norm(whole.points(X)[:32].toarray(), axis=1), 1)


@given(st.integers(0, 999))
def test_the_product_is_scipys_whatever_the_order_of_a_rows_words(seed):
    rng = np.random.default_rng(seed)
    points = sparse.random_array((9, 40), density=0.3, format="csr", rng=rng)
    table, order = rng.normal(size=(40, seed % 35 + 1)).astype(np.float32), rng.permutation(40)
    np.testing.assert_allclose(product(points, table), points @ table, atol=1e-5)
    shuffled = points[:, order]
    in_order = shuffled.sorted_indices()
    assert (product(shuffled, table) == product(in_order, table)).all()
