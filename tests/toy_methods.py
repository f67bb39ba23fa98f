"""Users' methods. A study watches all that their module imports, so they have one of their own."""

import json
from pathlib import Path

import numpy as np


class First:
    def __init__(self, keep=0.5):
        self.keep = keep

    def fit_resample(self, X, Y):
        self.sample_indices_ = np.arange(round(self.keep * len(Y)))
        return X[self.sample_indices_], Y[self.sample_indices_]


class Labelled:
    def fit_resample(self, X, Y):
        return X[Y.sum(axis=1) > 1], Y[Y.sum(axis=1) > 1]


class Frequent:
    def __init__(self, sign=1):
        self.sign = sign

    def fit(self, X, Y):
        self.scores_ = self.sign * np.ravel((X != 0).sum(axis=0))
        return self


class Deaf:
    """It keeps `share`, whatever it is told."""

    def __init__(self, share, keep=0.1):
        self.share, self.keep = share, keep

    def fit_resample(self, X, Y):
        return First(self.share).fit_resample(X, Y)


class Spy:
    """Logs the first feature of the rows that it is trained and tested on."""

    LOG = "spy.log"

    def __init__(self, works=False):
        self.works = works

    def fit(self, X, Y):
        self.X, self.Y = X, Y
        return self

    def predict(self, X):
        with Path(self.LOG).open("a") as log:
            print(json.dumps([self.X[:, 0].tolist(), X[:, 0].tolist()]), file=log)
        nearest = ((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)
        return self.Y[nearest] * self.works
