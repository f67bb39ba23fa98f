"""Slow, literal versions of the algorithms, which the kernels must equal."""

import math

import numpy as np


def problem(seed, rows=60, features=6, labels=4, kind="mixed"):
    """Random learnable data. Coarse values give it ties and duplicate rows."""
    random = np.random.default_rng(seed)
    X = {
        "mixed": lambda: random.integers(-2, 4, (rows, features)) * 1.0,
        "binary": lambda: np.ones((rows, features)),
        "real": lambda: random.normal(size=(rows, features)).round(3),
    }[kind]()
    X *= random.random(X.shape) < random.uniform(0.1, 1.2, features)
    if kind == "mixed":
        X[:, ::3] = X[:, ::3] > 0
    signal = X @ random.normal(size=(features, labels)) + random.normal(size=(rows, labels))
    return X, signal > np.quantile(signal, 0.6) + random.normal(size=labels)


def distances(train, queries):
    spread = np.ptp(train, axis=0)
    differences = (queries[:, None] - train)[:, :, spread > 0] / spread[spread > 0]
    return (differences**2).sum(axis=2).round(9)


def mlknn(X, Y, S, queries=None, k=10, s=1.0, local_k=False, counts="all"):
    """Posteriors of the queries, or of the training rows without themselves."""

    def deltas(points, label, leave_out):
        candidates = np.flatnonzero(S[:, label] if local_k else S.any(axis=1))
        found = []
        for row, apart in enumerate(distances(X, points)):
            others = candidates[candidates != row] if leave_out else candidates
            nearest = others[np.argsort(apart[others], kind="stable")[:k]]
            found.append((Y[nearest, label] & S[nearest, label]).sum())
        return np.array(found)

    columns = []
    for label, (y, selected) in enumerate(zip(Y.T, S.T, strict=True)):
        delta = deltas(X, label, True)
        counted = selected | (counts == "all")
        prior = (s + (y & selected).sum()) / (2 * s + selected.sum())
        tables = [np.bincount(delta[counted & side], minlength=k + 1) for side in (~y, y)]
        no, yes = ((s + table) / (s * (k + 1) + table.sum()) for table in tables)
        posterior = prior * yes / (prior * yes + (1 - prior) * no)
        columns.append(posterior[delta if queries is None else deltas(queries, label, False)])
    return np.column_stack(columns).round(12)


def upper_errors(rows, errors, z=0.6744897501960817):
    if errors + 0.5 >= rows:
        return rows
    if errors == 0:
        return rows * (1 - 0.25 ** (1 / rows))
    f = (errors + 0.5) / rows
    root = math.sqrt(f * (1 - f) / rows + z**2 / (4 * rows**2))
    return rows * (f + z**2 / (2 * rows) + z * root) / (1 + z**2 / rows)


def entropy(values):
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return -(shares * np.log2(shares)).sum()


class C45:
    """A tree is None (a leaf) or (feature, threshold, left, right)."""

    def __init__(self, X, y):
        self.X, self.y = X, y
        self.nominal = np.isin(X, (0, 1)).all(axis=0)
        self.everything = np.arange(len(y))
        self.tree = self.prune(self.collapse(self.grow(self.everything)), self.everything)

    def gain(self, rows, left):
        y = self.y[rows]
        return entropy(y) - left.mean() * entropy(y[left]) - (~left).mean() * entropy(y[~left])

    def cut(self, rows, feature):
        x = self.X[rows, feature]
        if self.nominal[feature]:
            return (self.gain(rows, x == 0), 0.5) if 2 <= x.sum() <= len(x) - 2 else None
        least = np.clip(0.1 * len(rows) / max(2, len(set(self.y))), 2, 25) - 1e-6
        values, best, middle, candidates = np.unique(x), 0, None, 0
        for low, high in zip(values[:-1], values[1:], strict=True):
            if low + 1e-5 < high and min((x <= low).sum(), (x > low).sum()) >= least:
                candidates += 1
                if self.gain(rows, x <= low) > best + 1e-6:
                    best, middle = self.gain(rows, x <= low), (low + high) / 2
        best -= math.log2(max(1, candidates)) / len(rows)
        column = self.X[:, feature]
        return (best, column[column < middle + 1e-6].max()) if best > 1e-6 else None

    def grow(self, rows):
        if len(rows) < 4 or self.errors(rows) == 0:
            return None
        cuts = {f: cut for f in range(self.X.shape[1]) if (cut := self.cut(rows, f))}
        all_count = len(self.y) > 6 or self.nominal.all()
        gains = [gain for f, (gain, _) in cuts.items() if all_count or not self.nominal[f]]
        best, chosen = 0, None
        for feature, (gain, threshold) in cuts.items():
            ratio = gain / entropy(self.X[rows, feature] <= threshold)
            if gains and gain >= np.mean(gains) - 1e-3 and ratio > best + 1e-6:
                best, chosen = ratio, (feature, threshold)
        return chosen and (*chosen, *map(self.grow, self.sides(chosen, rows)))

    def sides(self, tree, rows):
        left = self.X[rows, tree[0]] <= tree[1]
        return rows[left], rows[~left]

    def errors(self, rows):
        return len(rows) - np.bincount(self.y[rows], minlength=1).max()

    def leaves(self, tree, rows):
        if tree is None:
            return [rows]
        left, right = self.sides(tree, rows)
        return self.leaves(tree[2], left) + self.leaves(tree[3], right)

    def collapse(self, tree, rows=None):
        rows = self.everything if rows is None else rows
        if sum(map(self.errors, self.leaves(tree, rows))) >= self.errors(rows):
            return None
        return (*tree[:2], *map(self.collapse, tree[2:], self.sides(tree, rows)))

    def estimate(self, tree, rows):
        return sum(upper_errors(len(leaf), self.errors(leaf)) for leaf in self.leaves(tree, rows))

    def prune(self, tree, rows):
        if tree is None:
            return None
        left, right = self.sides(tree, rows)
        tree = (*tree[:2], self.prune(tree[2], left), self.prune(tree[3], right))
        larger = tree[2] if len(left) > len(right) else tree[3]
        as_leaf, as_tree, raised = (self.estimate(t, rows) for t in (None, tree, larger))
        if as_leaf <= min(as_tree, raised) + 0.1 + 1e-6:
            return None
        return self.prune(larger, rows) if raised <= as_tree + 0.1 + 1e-6 else tree

    def predict_proba(self, queries):
        answers = []
        for x in queries:
            tree, rows = self.tree, self.everything
            while tree:
                side = int(x[tree[0]] > tree[1])
                tree, rows = tree[2 + side], self.sides(tree, rows)[side]
            answers.append(np.bincount(self.y[rows], minlength=self.y.max() + 1) / len(rows))
        return np.array(answers)


def local_sets(D, Y, threshold):
    enemies, sets = [], []
    for row, apart in enumerate(D):
        hostile = np.flatnonzero((Y[row] != Y).mean(axis=1) > threshold)
        enemies.append(hostile[apart[hostile].argmin()] if len(hostile) else None)
        radius = apart[hostile].min(initial=np.inf)
        sets.append(set(np.flatnonzero(apart < radius)) - {row})
    return enemies, sets


def hdlssm(X, Y, threshold):
    enemies, sets = local_sets(distances(X, X), Y, threshold)
    return [row for row in range(len(Y)) if sum(row in s for s in sets) >= enemies.count(row)]


def hdlsbo(X, Y, threshold):
    rows = hdlssm(X, Y, threshold)
    _, sets = local_sets(distances(X, X)[np.ix_(rows, rows)], Y[rows], threshold)
    chosen = set()
    for row in sorted(range(len(rows)), key=lambda row: len(sets[row])):
        if not sets[row] & chosen:
            chosen.add(row)
    return sorted(rows[row] for row in chosen)
