import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.svm import LinearSVC

from mlreduce.classifiers.hinge import fit_weights, sweep


def test_descent_reaches_the_minimum_of_the_squared_hinge_loss():
    random = np.random.default_rng(0)
    softness = random.choice(np.float32([0.7, 14]), 40)
    X = sparse.random_array((40, 6), density=0.5, format="csr", dtype=np.float32, rng=random)
    signs = random.choice(np.float32([-1, 1]), (40, 8))
    variances = random.choice(np.float32([0, 0.5, 2]), (6, 8))
    duals, sums, (intercepts, *scratch) = 0 * signs, 0 * variances, np.zeros((3, 8), np.float32)
    for _ in range(200):
        state = variances, duals, sums, intercepts, 0.25, *scratch
        sweep(X.indptr, X.indices, X.data, random.permutation(40), signs, softness, *state)
    design = np.column_stack([X.toarray(), np.ones(40)])
    for label in range(8):
        spread = np.sqrt(np.append(variances[:, label], 0.25))

        def loss(units, margins=signs[:, [label]] * design * spread):
            return units @ units + (np.maximum(0, 1 - margins @ units) ** 2 / softness).sum()

        found = np.append((variances * sums)[:, label], intercepts[label])
        np.testing.assert_allclose(found, spread * optimize.minimize(loss, 0 * spread).x, atol=1e-3)


@pytest.mark.parametrize("C", [0.15, 2.5, 500])
def test_the_loss_is_as_low_as_liblinears(C):
    random = np.random.default_rng(0)
    X = sparse.random_array((200, 30), density=0.2, format="csr", rng=random) / 2
    Y = X @ random.normal(size=(30, 70)) + random.normal(size=(200, 70)) / 5 > 0.3
    costs = C * random.choice([0.05, 1], 200)
    design = np.column_stack([X.toarray(), np.ones(200)])

    def loss(weights, y):
        return (
            weights @ weights / 2 + costs @ np.maximum(0, 1 - (2 * y - 1) * (design @ weights)) ** 2
        )

    for weights, y in zip(fit_weights(X, Y, costs, 0).toarray().T, Y.T, strict=True):
        peer = LinearSVC(dual=False, tol=1e-8, max_iter=10**5).fit(X, y, costs)
        assert loss(weights, y) <= 1.01 * loss(np.append(peer.coef_, peer.intercept_), y)
