"""A warning for features whose values lie too close together for C4.5 to cut between them."""

import warnings

import numpy as np

from mlreduce.validation import Matrix

# As in J48, a cut needs a wider gap than this.
_GAP = 1e-5
_COLUMNS_AT_ONCE = 64


def warn_of_fine_features(X: Matrix) -> None:
    """Warn of the first feature that can be cut in under a tenth of the places where it changes."""
    rows, features = X.shape
    # Mostly empty columns are too many to sort, and can be cut at zero unless they are tiny.
    numeric = np.bincount(X.indices[X.data != 1], minlength=features)
    tiny = np.bincount(X.indices[np.abs(X.data) <= _GAP], minlength=features)
    suspects = np.flatnonzero((2 * numeric >= rows) | (tiny > 0))
    columns = X[:, suspects].tocsc()
    for first in range(0, len(suspects), _COLUMNS_AT_ONCE):
        values = np.sort(columns[:, first : first + _COLUMNS_AT_ONCE].toarray().T)
        gaps = np.diff(values)
        blocked = np.count_nonzero(gaps, axis=1) > 10 * np.count_nonzero(gaps > _GAP, axis=1)
        # Noise around a few well-separated values does no harm.
        blocked &= values[:, 3 * rows // 4] - values[:, rows // 4] <= _GAP * rows
        if blocked.any():
            warnings.warn(
                f"C4.5 can hardly split feature {suspects[first + blocked.argmax()]}: as in J48, "
                f"values closer than {_GAP} count as equal. Scale the features up, for example "
                "with StandardScaler.",
                stacklevel=3,
            )
            return
