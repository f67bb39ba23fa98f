"""The steps that fetch a dataset and convert it, once, to a compact file."""

import warnings
from pathlib import Path

from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.characteristics import characteristics
from mlreduce.datasets.convert import convert_catalogued
from mlreduce.datasets.dataset import load_dataset, missing_values, save_dataset
from mlreduce.datasets.download import fetch
from mlreduce.datasets.generated import generate
from mlreduce.datasets.load import load
from mlreduce.datasets.source_files import source_files
from mlreduce.errors import InputError
from mlreduce.experiment.config import Config
from mlreduce.experiment.datasets import Source, downloads_folder, own_options, source
from mlreduce.experiment.folds import content_of
from mlreduce.files import checksum
from mlreduce.results.storage import save_json
from mlreduce.sizes import training_bytes


def download(planned: Source, config: Config) -> list[Path]:
    return fetch(
        catalogue()[planned.name], downloads_folder(config), config["mirror"], config["offline"]
    )


def convert(planned: Source, config: Config) -> None:
    name = planned.name
    if planned.kind == "own":
        path, options = own_options(name, config)
        files, data = source_files(path, options), load(path, **options)
    elif planned.kind == "generated":
        files, data = [], generate(name)
    else:
        # The download step has run, but its files may have been deleted since.
        files = download(planned, config)
        data = convert_catalogued(catalogue()[name], files)
    if source(name, config, counts=False).key != planned.key:
        raise InputError(
            f"{name}: {files[0]} is not the file that this run was planned with. It has changed, "
            "or comes from another source. Run the study again to use it."
        )
    if count := missing_values(data.X):
        notice = f"{name}: {count} missing values will take their training fold's median."
        warnings.warn(notice, stacklevel=1)
    save_dataset(Path(planned.converted), data)
    facts = {**characteristics(data), "bytes": training_bytes(data.X, data.Y)}
    description = {
        "characteristics": {"dataset": name, **facts},
        "content": content_of(load_dataset(Path(planned.converted))),
        "positives": data.Y.sum(axis=0).tolist(),
        "checksums": {file.name: checksum(file) for file in files},
    }
    save_json(Path(planned.description), "description", description)
