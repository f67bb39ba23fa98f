"""Read a catalogued dataset, and make sure that it is the version the paper used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from mlreduce.datasets.catalogue import Entry
from mlreduce.datasets.characteristics import characteristics
from mlreduce.datasets.dataset import Dataset, compact
from mlreduce.datasets.load import load
from mlreduce.datasets.readers.faults import notify
from mlreduce.errors import InputError

MISPRINT_TOLERANCE = 0.02
FINGERPRINT_TOLERANCE = 1e-4  # the catalogue gives four decimals


def _joined(parts: list[Dataset], paths: list[Path]) -> Dataset:
    first = parts[0]
    for part, path in zip(parts, paths, strict=True):
        if (part.feature_names, part.label_names) != (first.feature_names, first.label_names):
            raise InputError(f"{path}: its columns differ from those of {paths[0]}.")
    X = compact(sparse.vstack([sparse.csr_matrix(part.X) for part in parts], format="csr"))
    return replace(first, X=X, Y=np.vstack([part.Y for part in parts]))


def _check(entry: Entry, dataset: Dataset, path: Path, from_second_source: bool) -> None:
    found = characteristics(dataset)

    def differing(tolerance: float, **expected: float) -> list[str]:
        return [
            f"{key} {found[key]:.8g} instead of {value}"
            for key, value in expected.items()
            if not abs(found[key] - value) <= max(tolerance * value, FINGERPRINT_TOLERANCE)
        ]

    slack = 0 if entry.measured else MISPRINT_TOLERANCE
    wrong = differing(slack, instances=entry.instances, labels=entry.labels)
    # Copies of one dataset differ in whether they keep unused words, and Pythons in Unicode.
    may_differ = from_second_source or entry.texts
    wrong += differing(MISPRINT_TOLERANCE if may_differ else slack, inputs=entry.inputs)
    fingerprint = differing(0, MeanIR=entry.mean_ir, CVIR=entry.cvir)
    if entry.measured:
        wrong += differing(0, positives=entry.positives) + fingerprint
    if wrong:
        raise InputError(f"{path}: not the expected {entry.name}: it has {', '.join(wrong)}.")
    if fingerprint:
        notify(path, f"may not be the paper's {entry.name}: it has {', '.join(fingerprint)}.")
    if from_second_source:
        notify(path, "the second source may order the rows, and so the folds, differently.")


def convert_catalogued(entry: Entry, files: Sequence[str | Path]) -> Dataset:
    """`files` is what `fetch` or `locate` returned. Parts are joined in that order."""
    paths = [Path(file) for file in files]
    xml = next((path for path in paths if path.suffix == ".xml"), None)
    paths = [path for path in paths if path != xml]
    from_second_source = any(paths[0].name == files[0].name for files in entry.sources[1:])
    # The second source may lack the identifier. If it has it, the reader leaves it out.
    drop = () if from_second_source else entry.drop
    if entry.texts:
        from mlreduce.datasets.texts import read_texts  # imports pandas

        dataset = load(read_texts(entry, paths), tags="tags", text=["text"])
    else:
        dataset = _joined([load(path, xml, drop=drop) for path in paths], paths)
    _check(entry, dataset, paths[0], from_second_source)
    return dataset
