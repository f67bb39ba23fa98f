"""Generated problems, and Weka's answers to them, so that the tests need no Java.

`python tests/weka_answers.py` writes weka_answers.json anew. It needs what weka_oracle.py needs.
"""

import hashlib
import json
import zipfile
from pathlib import Path

import numpy as np
from weka_oracle import JAR, run_weka

from mlreduce.labelsets import number_labelsets

FILE = Path(__file__).with_suffix(".json")
ROWS, TRAINING_ROWS = 420, 300
KINDS = {
    "j48": ["real", "words", "counts", "weights", "mixed"],
    "ig": ["real", "words", "counts", "weights", "mixed"],
    # With counts, rounding errors decide Weka's ties between neighbours.
    "relieff": ["real", "words", "mixed"],
}


def problem(kind):
    """X, four labels, and the training rows' labelsets as classes.

    RandomState's draws are frozen, and the labels come from whole numbers, so that every platform
    makes the same data.
    """
    random = np.random.RandomState(KINDS["j48"].index(kind))
    real = random.randint(-(10**5), 10**5, (ROWS, 10))
    present = random.randint(0, np.arange(2, 26), (ROWS, 24)) == 0
    whole, unit = {
        "real": (real, 10**4),
        "words": (present * 1, 1),
        "counts": (present * random.randint(1, 5, present.shape), 1),
        "weights": (present * random.randint(1, 1000, present.shape), 1000),
        "mixed": (np.hstack([real[:, :4], present[:, :12] * 10**5]), 10**5),
    }[kind]
    leaning = whole @ random.randint(-3, 4, (whole.shape[1], 4))
    leaning = 4 * leaning + random.randint(0, 3 * abs(whole).max() * 4, leaning.shape)
    places = leaning.argsort(axis=0, kind="stable").argsort(axis=0)
    Y = places < np.array([210, 120, 35, 330])
    # J48's least leaf size depends on the declared classes: declare those of the training rows.
    labelsets = np.pad(number_labelsets(Y[:TRAINING_ROWS])[0], (0, ROWS - TRAINING_ROWS))
    return whole / unit, Y, labelsets


def checksum(X, Y):
    return hashlib.sha256(X.astype("<f8").tobytes() + Y.tobytes()).hexdigest()[:16]


def ask_weka(task, kind):
    """A row of results for each label, and then one for the labelsets."""
    X, Y, labelsets = problem(kind)
    results = run_weka(task, X, np.column_stack([Y, labelsets]), training_rows=TRAINING_ROWS)[1]
    results = results.astype(int) if task == "j48" else results.round(12)
    return {"data": checksum(X, Y), "results": results.tolist()}


if __name__ == "__main__":
    with zipfile.ZipFile(JAR) as jar:
        answers = {"weka": jar.read("weka/core/version.txt").decode().strip()}
    answers |= {f"{task} {kind}": ask_weka(task, kind) for task in KINDS for kind in KINDS[task]}
    lines = (
        f'"{name}": {json.dumps(value, separators=(",", ":"))}' for name, value in answers.items()
    )
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
