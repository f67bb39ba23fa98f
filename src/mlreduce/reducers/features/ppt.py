"""PPT-MI: mutual information with the labelset, on the rows whose labelset is not rare."""

import numpy as np

from mlreduce.reducers.features.bins import Binned, c_log_c, counted
from mlreduce.reducers.features.counts import labelset_counts


def pruned_information(binned: Binned, classes: np.ndarray, min_count: int) -> np.ndarray:
    """Bits for each feature. `classes` are numbered from the largest to the smallest.

    The limit `min_count` is lowered until two classes remain.
    """
    sizes, bins = np.bincount(classes), binned.sizes.shape[1]
    kept = sizes[classes] >= min(min_count, sizes[:2].min())
    binned, classes = counted(binned.codes[kept], bins), classes[kept]

    # H(feature) − H(feature | class). A class that holds only the unstored bin adds nothing.
    bits = binned.entropies()
    for code in range(1, bins):
        counts = labelset_counts(binned.codes == code, classes)
        counts.data = c_log_c(counts.data)
        bits += counts.sum(axis=1)
    stored = labelset_counts(binned.codes, classes)
    stored.data = c_log_c(sizes[stored.indices] - stored.data) - c_log_c(sizes)[stored.indices]
    return (bits + stored.sum(axis=1)) / len(classes)
