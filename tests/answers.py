"""Every method's answers on generated data, under the keys that name its results.

After adding a method or raising a version, record the new keys: python tests/answers.py
A key that is already recorded is never changed.
"""

import hashlib
import json
from collections import defaultdict
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from studies import prepared

from mlreduce.catalogue import DECLARED
from mlreduce.experiment.config import resolve
from mlreduce.experiment.identity import digest
from mlreduce.experiment.running import perform
from mlreduce.results.records import Record

FILE = Path(__file__).with_name("study") / "answers.json"
_DENSE, _SPARSE = "generated-dense", "generated-counts"
_BASE = {
    "study": "demo",
    "folds": 2,
    "evaluations": {"knn": 200, "local_k": 120, "trees": 80},
    "small_datasets": [_DENSE],
    "ranking": {"datasets": "all", "holdout_datasets": [_SPARSE], "percents": [20, 60]},
    "curves": None,
}
_CURVES = {name: {"datasets": [_DENSE]} for name in resolve({})["curves"]}
_CURVES["budget"] |= {"values": [60, 150], "folds": 1}
_CURVES["blocks"] = {
    "methods": ["ml-knn-paris", "br-paris", "ml-knn-is"],
    "parameter": "block_size",
    "values": [40],
    "split": "cv",
    "datasets": [_SPARSE],
}
_PROTOCOL = {"repeats": 2, "label_noise": 0.2, "stratified": True, "drop_unlabelled": True}
_PROTOTYPES = """
class Means:
    def fit_resample(self, X, Y):
        return (X[:30] + X[30:60]) / 2, Y[:30] | Y[30:60]
"""
_TABLE = "size,text,x,y\n" + "".join(
    f"{i % 9 or ''},w{i % 7} w{i % 13} only{i},{int(i % 7 > 3)},{int(i % 9 > 4)}\n"
    for i in range(90)
)
_OWN = {
    "rows-br": {"reducer": "random", "keep": 0.5, "classifier": "br"},
    "features-cc": {"reducer": "ig-br", "keep": 0.5, "classifier": "cc"},
    "varied": {"class": "sklearn.feature_selection.VarianceThreshold", "args": {"threshold": 1.3}},
    "means": {"class": "answers_prototypes.Means"},
}
_OWN_DATA = {"table": {"path": "table.csv", "labels": ["x", "y"], "text": ["text"]}}
CONFIGS = [
    _BASE | {"datasets": [_DENSE], "own_methods": _OWN, "methods": list(_OWN)},
    _BASE | {"datasets": ["table"], "own_datasets": _OWN_DATA, "methods": ["ml-knn"]},
    _BASE | {"datasets": [_DENSE, _SPARSE], "curves": _CURVES},
    _BASE
    | {"datasets": [_DENSE], "methods": [n for n, m in DECLARED.items() if m.runs_on == "request"]},
    _BASE | _PROTOCOL | {"datasets": ["generated-binary"], "methods": ["rus"]},
]


def _answer(name, entries, store):
    """A digest of all that is discrete, and the sum of the confidences, which rounding may move."""
    hashed, total = hashlib.sha256(), 0.0
    # A ranking's percentages are taken together, fold by fold.
    for group in [entries] if "percent" in entries[0].names else [[entry] for entry in entries]:
        for fold in range(group[0].folds):
            paths = (store.path("predictions", entry.point, fold) for entry in group)
            records = [Record.load(path).arrays for path in paths]
            parts = [arrays["predictions"] for arrays in records]
            parts += [records[0][key] for key in ("selection", "test_rows") if key in records[0]]
            hashed.update(b"".join(part.astype("<i8").tobytes() for part in parts))
            total += sum(float(arrays["confidences"].sum()) for arrays in records)
    return [name, hashed.hexdigest()[:12], round(total, 4)]


def _answers(plan):
    for job in plan.jobs:
        perform(job, plan.store)
    lines = defaultdict(list)
    for entry in plan.wanted:
        variant = entry.names.get("curve") or entry.names.get("protocol", "cv")
        lines[f"{entry.method.id} {variant} {entry.point.source.name}"].append(entry)
    for name, entries in lines.items():
        key = digest([name, [entry.point.key for entry in entries]])
        yield key, _answer(name, entries, plan.store)


def current():
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("answers_prototypes.py").write_text(_PROTOTYPES, newline="\n")
        Path("table.csv").write_text(_TABLE, newline="\n")
        return dict(each for config in CONFIGS for each in _answers(prepared(config)))


def recorded():
    return json.loads(FILE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    before = recorded()
    lines = [f' "{key}": {json.dumps(before.get(key, now))}' for key, now in current().items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
