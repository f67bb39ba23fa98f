"""`suspect_rows` beside cleanlab, from the same confidences. Needs `pip install cleanlab`.

One row in twenty gets another row's tags. The score is the share of those among as many suspects.
"""

import warnings

import numpy as np
from cleanlab.multilabel_classification.filter import find_label_issues
from cleanlab.multilabel_classification.rank import get_label_quality_scores
from timing import dataset

from mlreduce.suspects import doubts, held_out_confidences

if __name__ == "__main__":
    warnings.filterwarnings("ignore", "May not flag all label issues")
    data = dataset("cooking")
    for seed in range(3):
        Y = data.Y == 1
        swapped = np.random.default_rng(seed).choice(len(Y), len(Y) // 20, replace=False)
        Y[swapped] = Y[np.roll(swapped, 1)]
        confidences = held_out_confidences(data.X, Y, seed)
        listed = [np.flatnonzero(row).tolist() for row in Y]
        orders = {
            "ours": np.argsort(-doubts(Y, confidences)[0], kind="stable"),
            "cleanlab's scores": np.argsort(get_label_quality_scores(listed, confidences)),
            "cleanlab's issues": find_label_issues(
                listed, confidences, return_indices_ranked_by="self_confidence", n_jobs=1
            ),
        }
        found = (
            f"{name} {np.isin(swapped, order[: len(swapped)]).mean():.1%}"
            for name, order in orders.items()
        )
        print(f"seed {seed}, {len(swapped)} swapped: {', '.join(found)}", flush=True)
