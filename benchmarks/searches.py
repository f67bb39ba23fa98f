"""PARIS on one block, against the same search in commit 466a4cc: processor time and answers.

Each side runs this file in a process of its own, on one thread. A time is that of a whole `fit`,
after a short one has loaded the kernels. Exits with status 1 if any answer differs.
"""

import argparse
import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from timing import dataset, print_ratios, seconds

import mlreduce as mr

RELEASED = "466a4cc"
ROOT = Path(__file__).resolve().parents[1]
DATASETS = ["medical", "enron", "yeast", "Stackex_chess", "bibtex", "rcv1subset1", "Yahoo_Arts"]
# Each form's title, classifier and datasets.
FORMS = {
    "knn": ("ML-kNN(PARIS)", mr.MLkNN(), [*DATASETS, "delicious"]),
    "lk": ("PARIS+LK", mr.MLkNN(local_k=True), DATASETS),
    "br": ("BR(PARIS)", mr.BinaryRelevance(), DATASETS),
    "cc": ("CC(PARIS)", mr.ClassifierChain(), DATASETS),
}


def block(name: str) -> tuple[Any, np.ndarray]:
    """At most 1,000 random rows."""
    data = dataset(name)
    rows = np.sort(np.random.default_rng(0).permutation(len(data.Y))[:1000])
    return data.X[rows], data.Y[rows]


def measure(form: str, X: Any, Y: np.ndarray, budget: int) -> tuple[float, np.ndarray, np.ndarray]:
    """The seconds, the selection and the history of one search."""
    paris = mr.PARIS(FORMS[form][1], max_evaluations=60, random_state=0).fit(X[:60], Y[:60])
    paris.set_params(max_evaluations=budget)
    return seconds(lambda: paris.fit(X, Y)), paris.selection_, paris.history_


def measure_with(source: Path, *task: Any) -> tuple[float, np.ndarray, np.ndarray]:
    """`measure` with the package in another source folder."""
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    answer = subprocess.run(
        [sys.executable, __file__, "--worker"],
        env={**os.environ, **one_thread, "PYTHONPATH": str(source)},
        input=pickle.dumps(task),
        stdout=subprocess.PIPE,
        check=True,
    )
    package, *results = pickle.loads(answer.stdout)
    if not Path(package).resolve().is_relative_to(source.resolve()):
        raise RuntimeError(f"The worker imported {package}, which is not in {source}.")
    return tuple(results)


def unpack_released(folder: Path) -> Path:
    command = ["git", "-C", str(ROOT), "archive", RELEASED, "src"]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"


def compare(released: Path, form: str, names: list[str], budget: int) -> bool:
    """Print one form's ratios, and return whether all its answers are equal."""
    times, differing = {}, []
    for name in names:
        task = (form, *block(name), budget)
        now, selection, history = measure_with(ROOT / "src", *task)
        then, old_selection, old_history = measure_with(released, *task)
        times[name] = now, then
        same_history = np.allclose(history, old_history, rtol=0, atol=1e-12)
        if not (same_history and np.array_equal(selection, old_selection)):
            differing.append(name)
    print_ratios(f"{FORMS[form][0]} at {budget:,} evaluations, against commit {RELEASED}", times)
    print(f"  ANSWERS DIFFER on {', '.join(differing)}" if differing else "  answers are equal")
    return not differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", nargs="+", help="by default, those of each form's target")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--budget", type=int, default=10_000, help="evaluations")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        pickle.dump((mr.__file__, *measure(*pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        released = unpack_released(Path(folder))
        equal = [
            compare(released, form, options.datasets or FORMS[form][2], options.budget)
            for form in options.forms
        ]
    return 0 if all(equal) else 1


if __name__ == "__main__":
    sys.exit(main())
