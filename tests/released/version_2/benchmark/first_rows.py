"""Commit 3a5cc04 stored the folder beside this file, by running this file here."""

import mlreduce as mr

CALL = {
    "datasets": {"table": {"path": "../study/table.csv", "labels": ["x", "y"]}},
    "against": ["ml-knn", "k-means"],
    "classifier": "ml-knn",
    "folds": 2,
    "offline": True,
}


class FirstRows:
    def __init__(self, keep=0.5):
        self.keep = keep

    def fit_resample(self, X, Y):
        count = 1 + int(self.keep * len(Y))
        return X[:count], Y[:count]


if __name__ == "__main__":
    mr.benchmark({"first": FirstRows(), "three": mr.MLkNN(k=3)}, **CALL)
