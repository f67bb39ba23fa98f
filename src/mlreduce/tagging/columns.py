"""The tagger in a study, where texts have already become columns."""

from typing import Any, Self

import numpy as np

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.estimator import takes_y
from mlreduce.kernels.blas import one_thread
from mlreduce.tagging import reader
from mlreduce.tagging.training import Attempt, Task
from mlreduce.validation import Features, as_sparse, canonical


def _as_texts(X: Features) -> list[str]:
    filled = canonical(as_sparse(X))
    return [" ".join(map(str, row)) for row in np.split(filled.indices, filled.indptr[1:-1])]


class ColumnTagger(MultiLabelClassifier):
    """A filled column is a word, and its number is its name. So is a label's."""

    def __init__(self, max_bytes: int = 20_000, random_state: int = 0) -> None:
        self.max_bytes = max_bytes
        self.random_state = random_state

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        X, Y = self._training_data(X, Y)
        tags = list(map(str, range(Y.shape[1])))
        task = Task(_as_texts(X), Y, tags, self.max_bytes, None, self.random_state, {})
        with one_thread():
            self.file_ = Attempt(task, pairs=False, pieces=False).file()
        return self

    def _confidence(self, X: Features) -> np.ndarray:
        tagger = reader.Tagger(self.file_)
        return np.array([[*map(row.get, tagger.tags)] for row in map(tagger.scores, _as_texts(X))])

    def _decide(self, X: Features) -> np.ndarray:
        tagger = reader.Tagger(self.file_)
        return np.array([np.isin(tagger.tags, row) for row in tagger.predict(_as_texts(X))])
