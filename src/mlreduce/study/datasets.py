"""Which datasets a study uses, and where their converted files go. Reads no dataset."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlreduce.datasets.catalogue import catalogue, locate, missing_message
from mlreduce.datasets.generated import GENERATED
from mlreduce.datasets.options import source_files
from mlreduce.errors import InputError, unknown
from mlreduce.fingerprint import digest, file_digest, source_file
from mlreduce.study.config import Config


@dataclass(frozen=True)
class Source:
    name: str
    kind: str  # "catalogue", "generated" or "own"
    key: str  # changes with the content
    folder: str
    rows: int
    inputs: int
    labels: int
    convert_mb: int
    options: dict[str, Any] | None = None

    @property
    def stem(self) -> str:
        return f"{file_name(self.name)}.{self.key}"

    @property
    def converted(self) -> str:
        return f"{self.folder}/{self.stem}.npz"

    @property
    def description(self) -> str:
        return f"{self.folder}/{self.stem}.json"


def file_name(name: str) -> str:
    """A name made safe for paths and commands. The key beside it keeps like names apart."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]


def checksum(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def downloads_folder(config: Config) -> Path:
    return Path(config["data_folder"], "downloads")


def dataset_names(config: Config) -> list[str]:
    built_in = [*catalogue(), *GENERATED]
    for name in config["own_datasets"].keys() & {*built_in, "all", "available", "small"}:
        raise InputError(f"Own dataset {name!r} has a built-in name. Give it another.")
    return [*built_in, *config["own_datasets"]]


def source(name: str, config: Config) -> Source:
    folder = Path(config["data_folder"], "converted").as_posix()
    if name in config["own_datasets"]:
        options = dict(config["own_datasets"][name])
        files = source_files(options.pop("path"), options)
        key = digest([name, [checksum(file) for file in files], options])
        # The shape is unknown before conversion, so the file's size stands in for it.
        size = files[0].stat().st_size
        shape = (max(100, size // 1000), 1000, 20, 1000 + size // 30_000)
        return Source(name, "own", key, folder, *shape, config["own_datasets"][name])
    if name in GENERATED:
        made = GENERATED[name]
        shape = (made.instances, made.inputs, made.labels, 500)
        return Source(
            name,
            "generated",
            digest([name, file_digest(source_file("mlreduce.datasets.generated"))]),
            folder,
            *shape,
        )
    entry = catalogue()[name]
    key = digest([name, [file.sha256 or file.git_sha1 for file in entry.files]])
    shape = (entry.instances, entry.inputs, entry.labels, entry.convert_mb)
    return Source(name, "catalogue", key, folder, *shape)


def choose_datasets(config: Config) -> tuple[dict[str, Source], dict[str, str]]:
    """The datasets that run, and why each of the other wanted ones does not."""
    known, asked, mirror = dataset_names(config), config["datasets"], config["mirror"]
    if mirror and not Path(mirror).is_dir():
        raise InputError(f"The mirror {mirror} is not a folder.")
    everything = [name for name, entry in catalogue().items() if entry.in_paper]
    everything += config["own_datasets"]
    sources, missing = {}, {}
    for word in asked:
        if word not in (*known, "all", "available"):
            raise unknown("dataset", word, [*known, "all", "available"])
        for name in everything if word in ("all", "available") else [word]:
            found = source(name, config)
            at_hand = found.kind != "catalogue" or Path(found.converted).is_file()
            at_hand = at_hand or bool(locate(catalogue()[name], downloads_folder(config), mirror))
            if at_hand or not (config["offline"] or word == "available"):
                sources[name] = found
            else:
                missing[name] = missing_message(catalogue()[name], downloads_folder(config))
    if not sources:
        raise InputError("\n".join(["No dataset can be had.", *missing.values()]))
    return sources, {name: why for name, why in missing.items() if name not in sources}
