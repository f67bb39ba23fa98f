"""IBLR-ML: logistic regression on the labels of the nearest rows."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.br_knn import label_votes
from mlreduce.classifiers.distance_choice import space_for
from mlreduce.classifiers.selected import selected_part
from mlreduce.estimator import takes_y
from mlreduce.neighbours.index import Index
from mlreduce.neighbours.lookup import NeighbourLookup
from mlreduce.neighbours.space import DISTANCES
from mlreduce.validation import (
    Features,
    Matrix,
    check_integer,
    check_number,
    check_option,
)


class IBLRML(NeighbourLookup, MultiLabelClassifier):
    """Predicts each label by logistic regression on the k nearest rows' votes for all labels.

    A training row is not its own neighbour. A label that never varies is predicted as it is.
    The regression's intercept and scaling are a reconstruction, not checked against the paper.

    Parameters
    ----------
    k : the number of neighbours, of which at most half of the training rows are taken. With nearly
        all, the votes would give away the one row that is left out, and with the wrong sign
    C : the inverse strength of the penalty on the standardised votes' weights, as in scikit-learn.
        Without a penalty, a rare label that the votes separate has no finite optimum
    metric : one of MLkNN's

    Attributes
    ----------
    k_ : the number of neighbours in use
    coef_ : labels × labels; row i holds the weight of a vote for each label in predicting label i
    intercept_ : one for each label; infinite for one that never varied

    References
    ----------
    Cheng and Hüllermeier, Machine Learning 76, 2009.

    Examples
    --------
    >>> X = np.arange(20.0)[:, None]
    >>> IBLRML(k=3).fit(X, np.hstack([X < 10, X >= 10])).predict([[2], [17]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(self, k: int = 10, C: float = 1.0, metric: str = "euclidean") -> None:
        self.k = k
        self.C = C
        self.metric = metric

    def check_settings(self) -> None:
        check_integer("k", self.k, 1)
        check_number("C", self.C, 0, above=True)
        check_option("metric", self.metric, (*DISTANCES, "auto"))

    @takes_y
    def fit(self, X: Any, Y: Any, selection: Any = None, *, scaled_like: Any = None) -> Self:
        """`selection` is a 0/1 mask of rows × labels, or of rows.

        A row with any selected cell is a neighbour, and votes for its selected labels. Each
        regression trains on the rows selected for its label. The features' ranges and idf are
        those of `scaled_like`, if it is given, and else of the rows with a selected cell.
        """
        X, Y, cells, rows = selected_part(*self._training_data(X, Y), selection)
        space = space_for(self, X, Y, scaled_like)
        self.metric_, self.k_ = space.distance, max(1, min(int(self.k), len(Y) // 2))
        self.index_, self.labels_ = Index(space, X.copy()), sparse.csr_array(Y)
        self.sample_indices_ = rows.astype(np.int32)
        scaler = StandardScaler(with_mean=False)
        votes = scaler.fit_transform(self._votes(X, np.arange(len(Y)) if len(Y) > 1 else None))

        self.coef_ = np.zeros((self.n_labels_, self.n_labels_))
        self.intercept_ = np.where(Y.any(axis=0), np.inf, -np.inf)
        regression = LogisticRegression(C=self.C, solver="newton-cg")
        for label, chosen in enumerate(cells.T):
            y = Y[chosen, label]
            if y.any() and not y.all():
                regression.fit(votes[chosen], y)
                self.coef_[label] = regression.coef_[0] / scaler.scale_
                self.intercept_[label] = regression.intercept_[0]
        return self

    def _votes(self, X: Features, own: np.ndarray | None = None) -> Matrix:
        return label_votes(self.index_.nearest(X, self.k_, own)[0], self.labels_)

    def _confidence(self, X: Features) -> np.ndarray:
        return expit(self._votes(X) @ self.coef_.T + self.intercept_)

    def _decide(self, X: Features) -> np.ndarray:
        return self._confidence(X) >= 0.5
