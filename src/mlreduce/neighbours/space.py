"""The distances between rows, each as a mapping that keeps sparse data sparse."""

import numpy as np
from scipy import sparse

from mlreduce.validation import Matrix, canonical, check_option

METRICS = ("euclidean", "cosine", "tfidf")


class Space:
    """Maps rows to points whose Euclidean distance is the metric. Fitted on training rows.

    `euclidean` divides each feature by its range. `cosine` scales each row to length 1, and
    `tfidf` first weights log(1 + value) by the feature's inverse document frequency.
    """

    def __init__(self, X: Matrix, metric: str) -> None:
        check_option("metric", metric, METRICS)
        self.metric = metric
        self.offset: Matrix | None = None
        if metric == "euclidean":
            low, high = X.min(axis=0).toarray(), X.max(axis=0).toarray()
            self.divisor = np.where(high > low, high - low, np.inf)
            # A column without zeros is dense anyway, and far from zero it would cost precision.
            offset = np.clip(0, low, high)
            self.offset = canonical(offset[None]) if offset.any() else None
        elif metric == "tfidf":
            frequency = np.bincount(X.indices, minlength=X.shape[1])
            self.idf = (1 + np.log((1 + X.shape[0]) / (1 + frequency))).astype(np.float32)

    def embed(self, X: Matrix) -> tuple[Matrix, np.ndarray]:
        """The points and their squared lengths."""
        if self.offset is not None:
            X = canonical(X - self.offset[np.zeros(X.shape[0], dtype=np.int32)])
        row = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
        values = X.data
        if self.metric == "euclidean":
            values = values / self.divisor[X.indices]
        elif self.metric == "tfidf":
            values = np.copysign(np.log1p(np.abs(values)), values) * self.idf[X.indices]
        lengths = np.bincount(row, values * values, minlength=X.shape[0]).astype(np.float64)
        if self.metric != "euclidean":
            values = values / np.sqrt(np.where(lengths > 0, lengths, 1))[row]
            # Length 1 puts an empty row at a right angle to all others.
            lengths = np.ones(X.shape[0])
        return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape), lengths
