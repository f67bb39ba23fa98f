"""The estimator: name a size, and get a model whose pickle is no larger."""

import pickle
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from mlreduce.classifiers.base import MultiLabelClassifier
from mlreduce.classifiers.thresholds import capped
from mlreduce.distillation import names
from mlreduce.distillation.budget import PARTS, distil, least_bytes
from mlreduce.distillation.explanation import Explanation, explanation
from mlreduce.distillation.model import Model
from mlreduce.distillation.scaling import is_shared
from mlreduce.estimator import takes_y
from mlreduce.kernels.blas import one_thread
from mlreduce.migrations.distilled import converted
from mlreduce.sizes import training_bytes
from mlreduce.validation import Features, check_integer, check_number, check_option, read_only

ALWAYS_ALLOWED = 8000
# At least this is set aside for the pickle's own words, so that their length changes no answer.
_WRAPPING = 450
# A pickle's frames and lengths grow a little with its contents.
_FRAMING = 48
_NAMED = ("feature_names_in_", "_shared_names", "label_names_")


class DistilledClassifier(MultiLabelClassifier):
    """A model of a given size: a few weights for each label, and a few rows of a table.

    The weights are a pruned linear model. The kept rows vote through a Gaussian kernel, with a
    real number for each label. Inner folds decide how much each part counts, and set the
    confidences and thresholds. Each column is scaled for what it is, as in `LinearClassifier`.

    Of texts it keeps no row, and neither the weight nor the name of a word that only one text has.

    Parameters
    ----------
    size : the most that the pickle may take, as a share of the training set's bytes (see
        `mlreduce.sizes.training_bytes`). 8,000 bytes are always allowed
    max_bytes : the limit in bytes, in place of `size`. It may be below 8,000
    parts : "both", or "weights" or "rows" alone. Texts always get weights alone
    random_state : the seed of the inner folds, the candidate rows and the solver's order

    Attributes
    ----------
    budget_ : the limit in bytes
    kept_features_, kept_rows_ : the numbers of the columns and rows of X whose values it uses
    reduction_, row_reduction_ : both are the share of the rows that it does not hold
    row_share_ : how much the rows count in a score, from 0 to 1
    thresholds_ : a label is predicted when its confidence is above its entry. An empty text gets
        only the likeliest of those. They cannot be changed

    References
    ----------
    Its ancestors are ProtoNN (Gupta and others, ICML 2017), reduced-set kernel machines (Burges,
    ICML 1996) and pruned one-against-rest models (DiSMEC; Babbar and Schölkopf, WSDM 2017).

    Examples
    --------
    >>> import pickle
    >>> X = [[row % 2, row % 3] for row in range(60)]
    >>> Y = [[first == 1, second == 2] for first, second in X]
    >>> model = DistilledClassifier(max_bytes=1500, random_state=0).fit(X, Y)
    >>> model.predict([[1, 0], [0, 2]]).tolist()
    [[1, 0], [0, 1]]
    >>> len(pickle.dumps(model)) <= 1500
    True
    """

    def __init__(
        self,
        size: float = 0.1,
        max_bytes: int | None = None,
        *,
        parts: str = "both",
        random_state: Any = None,
    ) -> None:
        self.size = size
        self.max_bytes = max_bytes
        self.parts = parts
        self.random_state = random_state

    def check_settings(self) -> None:
        super().check_settings()
        check_number("size", self.size, 0, 1, above=True)
        if self.max_bytes is not None:
            check_integer("max_bytes", self.max_bytes, 1, 2**62)
        check_option("parts", self.parts, PARTS)

    @takes_y
    def fit(self, X: Any, Y: Any) -> Self:
        for stale in ("_model", "_packed", "_names", "_shared_names", "_digest", "_digests_all"):
            self.__dict__.pop(stale, None)
        X, Y = self._training_data(X, Y)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        allowed = max(ALWAYS_ALLOWED, int(self.size * training_bytes(X, Y)))
        self.budget_ = int(self.max_bytes or allowed)
        self._n_rows = len(Y)
        columns = getattr(self, "feature_names_in_", ())
        self._pack_names(X)
        wrapping = max(_WRAPPING, *(len(pickle.dumps(self, each)) + _FRAMING for each in (3, 5)))
        if self.budget_ < (least := wrapping + least_bytes(Y.shape[1])):
            raise ValueError(
                f"A model cannot be as small as {self.budget_:,} bytes: its settings, its names "
                f"and its {Y.shape[1]:,} label(s) alone need {least:,}. Raise max_bytes."
            )
        with one_thread():
            self._packed = distil(X, Y, self.budget_ - wrapping, self.parts, seed).packed()
        self._model = Model.unpacked(self._packed)
        if hasattr(self, "_digest"):
            self._digest = self._digested(columns)
        return self

    def _pack_names(self, X: Features) -> None:
        """Features' names are left out if one row alone fills them, or if they take much room.

        A digest of the used columns' names then checks a frame. Here it only gets its room.
        """
        if hasattr(self, "feature_names_in_"):
            shared = np.where(is_shared(X), self.feature_names_in_, "")
            fit = 3 * len(names.packed({"feature_names_in_": shared})) <= self.budget_
            if not (fit and (shared == self.feature_names_in_).all()):
                del self.feature_names_in_
                self._digest = names.digest([])
                if fit:
                    self._shared_names = shared.tolist()
        self._names = names.packed({key: vars(self)[key] for key in _NAMED if key in vars(self)})

    def _digested(self, columns: Any) -> bytes:
        used = slice(None) if hasattr(self, "_digests_all") else self._model.scaling.columns
        return names.digest(np.array(list(columns), dtype=object)[used])

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        state.pop("_model", None)
        for key, packed in names.unpacked(state.get("_names", b"")).items():
            if key in state and list(state[key]) == list(packed):
                del state[key]
        if np.ndim(state.get("classes_", 0)) == 2:
            state["_answer_type"] = state.pop("classes_").dtype.name
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = names.unpacked(state.get("_names", b"")) | converted(state)
        if "_answer_type" in state:
            pair = np.array([0, 1], dtype=state.pop("_answer_type"))
            state["classes_"] = np.tile(pair, (state["n_labels_"], 1))
        if "_packed" in state:
            state["_model"] = Model.unpacked(state["_packed"])
        super().__setstate__(state)

    def _unnamed(self, X: Any) -> Any:
        """A frame's values, if its columns are known only by their digest."""
        if not (hasattr(self, "_digest") and hasattr(X, "columns")):
            return X
        columns = getattr(X, "column_names", X.columns)
        if len(columns) != self.n_features_in_ or self._digested(columns) != self._digest:
            raise ValueError("The feature names and their order should match those of fit.")
        return check_array(X, accept_sparse="csr")

    def predict_proba(self, X: Any) -> np.ndarray:
        """A confidence between 0 and 1 for each row and label."""
        return super().predict_proba(self._unnamed(X))

    def predict(self, X: Any) -> np.ndarray:
        """0 or 1 for each row and label."""
        return super().predict(self._unnamed(X))

    def _confidence(self, X: Features) -> np.ndarray:
        return expit(self._model.log_odds(X), dtype=float)

    def _decide(self, X: Features) -> np.ndarray:
        odds = self._model.log_odds(X)
        return capped(odds > self._model.calibration.cut_odds, odds, X, self._model.most_if_empty)

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self._model

    @property
    def thresholds_(self) -> np.ndarray:
        return read_only(expit(self._fitted().calibration.cut_odds))

    @property
    def row_share_(self) -> float:
        return self._fitted().scorer.row_percent / 100

    @property
    def kept_rows_(self) -> np.ndarray:
        return self._fitted().scorer.rows.numbers.copy()

    @property
    def row_reduction_(self) -> float:
        return 1 - len(self.kept_rows_) / self._n_rows

    reduction_ = row_reduction_

    @property
    def kept_features_(self) -> np.ndarray:
        model = self._fitted()
        used = np.union1d(model.scorer.weights.nonzero()[0], model.scorer.rows.values.nonzero()[1])
        return np.sort(model.scaling.columns[used])

    def explain(self, label: Any, feature_names: Sequence[Any] | None = None) -> Explanation:
        """The features and rows kept for a label, given by name or number.

        Features are named by `feature_names`, or else as in `fit`, or else by number.
        """
        model, known = self._fitted(), getattr(self, "label_names_", [])
        if label in known:
            label = known.index(label)
        elif not isinstance(label, int | np.integer) or not 0 <= label < self.n_labels_:
            raise ValueError(
                f"label must be the name of a label or a number from 0 to {self.n_labels_ - 1}, "
                f"not {label!r}."
            )
        if feature_names is None:
            kept_names = getattr(self, "_shared_names", range(self.n_features_in_))
            feature_names = getattr(self, "feature_names_in_", kept_names)
        if len(feature_names) != self.n_features_in_:
            raise ValueError(
                f"feature_names must hold {self.n_features_in_} names, not {len(feature_names)}."
            )
        return explanation(model, int(label), list(feature_names))
