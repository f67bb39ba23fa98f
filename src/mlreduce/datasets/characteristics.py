"""The measures by which multi-label datasets are described."""

import numpy as np

from mlreduce.datasets.dataset import Dataset


def characteristics(dataset: Dataset) -> dict[str, float]:
    """Counts, label cardinality, density and diversity, and imbalance.

    Rows without a label count everywhere. Labels without a positive row have no imbalance
    ratio, so MeanIR and CVIR leave them out; they are NaN if too few labels remain.
    """
    Y = dataset.Y
    rows, labels = Y.shape
    counts = Y.sum(axis=0)
    positives = int(counts.sum())
    labelsets = len(np.unique(np.packbits(Y, axis=1), axis=0))
    ratios = counts.max() / counts[counts > 0]
    return {
        "instances": rows,
        "inputs": dataset.X.shape[1],
        "labels": labels,
        "positives": positives,
        "unlabelled_rows": int((~Y.any(axis=1)).sum()),
        "LCard": positives / rows,
        "LDen": positives / rows / labels,
        "LDiv": labelsets,
        "PLDiv": labelsets / rows,
        "MeanIR": float(ratios.mean()) if len(ratios) else np.nan,
        "CVIR": float(ratios.std(ddof=1) / ratios.mean()) if len(ratios) > 1 else np.nan,
    }
