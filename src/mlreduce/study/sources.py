"""The workflow's steps that fetch a dataset and convert it, once, to a compact file."""

import warnings
from pathlib import Path
from typing import Any

from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.characteristics import characteristics
from mlreduce.datasets.convert import convert_catalogued
from mlreduce.datasets.dataset import save_dataset
from mlreduce.datasets.download import fetch
from mlreduce.datasets.generated import generate
from mlreduce.datasets.load import load
from mlreduce.datasets.options import source_files
from mlreduce.results.storage import save_json
from mlreduce.study.datasets import Source, checksum
from mlreduce.study.fitting import missing_values


def download(name: str, downloads: str, mirror: str | None, offline: bool) -> None:
    fetch(catalogue()[name], Path(downloads), Path(mirror) if mirror else None, offline)


def convert(source: dict[str, Any], downloads: str, mirror: str | None) -> None:
    found = Source(**source)
    family, files = found.name, []
    if found.options is not None:
        options = dict(found.options)
        files = source_files(path := options.pop("path"), options)
        data = load(path, **options)
    elif found.kind == "generated":
        data = generate(found.name)
    else:
        entry = catalogue()[found.name]
        files = fetch(entry, Path(downloads), Path(mirror) if mirror else None, True)
        data, family = convert_catalogued(entry, files), entry.family
    if count := missing_values(data.X):
        notice = f"{found.name}: {count} missing values will take their training fold's median."
        warnings.warn(notice, stacklevel=1)
    save_dataset(Path(found.converted), data)
    description = {
        "characteristics": {"dataset": found.name, "family": family, **characteristics(data)},
        "positives": data.Y.sum(axis=0).tolist(),
        "checksums": {file.name: checksum(file) for file in files},
    }
    save_json(Path(found.description), "description", description)
