"""Weka's J48, information gain and ReliefF, for the opt-in tests and the benchmarks.

Needs a JDK and Debian's `weka` package, or another Weka 3.6 named by WEKA_JAR.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.validation import canonical, nominal_columns

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
DRIVER = Path(__file__).with_name("WekaDriver.java")


def run_weka(
    task: str,
    X: Any,
    targets: np.ndarray,
    *,
    training_rows: int | None = None,
    nominal: Any = "auto",
    storage: str = "dense",
    runs: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """The seconds and a row of results for each column of class numbers in `targets`.

    "ig" and "relieff" give each feature's score. "j48" gives the number of leaves, and then the
    predicted class of each row after the training rows.
    """
    X = canonical(X)
    rows = training_rows or X.shape[0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.arff"
        path.write_text(_arff(X, targets.astype(int), nominal_columns(X, nominal)))
        arguments = [DRIVER, task, path, targets.shape[1], rows, storage, runs]
        command = ["java", "-XX:+UseSerialGC", "-cp", JAR, *map(str, arguments)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    table = np.loadtxt(output.splitlines(), delimiter=",", ndmin=2)
    return table[:, 0], table[:, 1:]


def _arff(X: sparse.csr_array, targets: np.ndarray, nominal: np.ndarray) -> str:
    kinds = ["{0,1}" if is_nominal else "numeric" for is_nominal in nominal]
    kinds += ["{" + ",".join(map(str, range(max(y.max() + 1, 2)))) + "}" for y in targets.T]
    lines = ["@relation data", *(f"@attribute a{i} {kind}" for i, kind in enumerate(kinds))]
    lines.append("@data")
    table = sparse.hstack([X, sparse.csr_array(targets)]).tolil()
    for columns, values in zip(table.rows, table.data, strict=True):
        cells = (f"{column} {value:.17g}" for column, value in zip(columns, values, strict=True))
        lines.append("{" + ",".join(cells) + "}")
    return "\n".join(lines) + "\n"
