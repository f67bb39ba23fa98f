"""Which datasets a study uses, and where their converted files go."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import mlreduce
from mlreduce.datasets.catalogue import catalogue, locate, missing_message
from mlreduce.datasets.generated import GENERATED, GENERATOR_VERSION
from mlreduce.datasets.source_files import source_files
from mlreduce.errors import InputError, unknown
from mlreduce.experiment.config import Config
from mlreduce.experiment.identity import digest
from mlreduce.files import checksum
from mlreduce.results.storage import load_json
from mlreduce.words import WORD_RULE

# Raise it when texts or tags are cut differently, so that results on the old columns lapse.
_WORDS_VERSION = 3


@dataclass(frozen=True)
class Source:
    name: str
    kind: str  # "catalogue", "generated" or "own"
    key: str  # changes with the content
    folder: str
    rows: int = 0
    inputs: int = 1000
    labels: int = 20
    convert_mb: int = 500

    @property
    def converted(self) -> str:
        return f"{self.folder}/{file_name(self.name)}.{self.key}.npz"

    @property
    def description(self) -> str:
        return f"{self.folder}/{file_name(self.name)}.{self.key}.json"


def file_name(name: str) -> str:
    """A name made safe for paths and commands. The key beside it keeps like names apart."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]


def downloads_folder(config: Config) -> Path:
    return Path(config["data_folder"], "downloads")


def dataset_names(config: Config) -> list[str]:
    built_in = [*catalogue(), *GENERATED]
    for name in config["own_datasets"].keys() & {*built_in, "all", "available", "small"}:
        raise InputError(f"Own dataset {name!r} has a built-in name. Give it another.")
    return [*built_in, *config["own_datasets"]]


def own_options(name: str, config: Config) -> tuple[str, Config]:
    options = dict(config["own_datasets"][name])
    return options.pop("path"), options


def _own(name: str, config: Config, folder: str, counts: bool) -> Source:
    path, options = own_options(name, config)
    files = source_files(path, options)
    reader = [_WORDS_VERSION] if options.keys() & {"tags", "text"} else []
    found = Source(name, "own", digest([name, [*map(checksum, files)], options, *reader]), folder)
    found = replace(found, convert_mb=1000 + files[0].stat().st_size // 30_000)
    if Path(found.description).is_file():
        described = load_json(Path(found.description), "description")
        return replace(found, rows=described["characteristics"]["instances"])
    # The rows decide how many folds run. Whatever is wrong with the file is for `convert` to say.
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        found = replace(found, rows=len(mlreduce.load(path, **options).Y) if counts else 0)
    return found


def source(name: str, config: Config, counts: bool = True) -> Source:
    folder = Path(config["data_folder"], "converted").as_posix()
    if name in config["own_datasets"]:
        return _own(name, config, folder, counts)
    if name in GENERATED:
        made, key = GENERATED[name], digest([name, GENERATOR_VERSION])
        return Source(name, "generated", key, folder, made.instances, made.inputs, made.labels)
    entry = catalogue()[name]
    checksums = [file.sha256 or file.git_sha1 for file in entry.files]
    key = digest([name, checksums, *[WORD_RULE] * bool(entry.texts)])
    shape = (entry.instances, entry.inputs, entry.labels, entry.convert_mb)
    pinned = Source(name, "catalogue", key, folder, *shape)
    files = locate(entry, downloads_folder(config), config["mirror"]) or []
    is_other_source = files and files[0].name != entry.files[0].name
    if is_other_source and not Path(pinned.converted).is_file():
        return replace(pinned, key=digest([name, [*map(checksum, files)]]))
    return pinned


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
            if at_hand or not (
                config["offline"] or word == "available" or catalogue()[name].withdrawn
            ):
                sources[name] = found
            else:
                missing[name] = missing_message(catalogue()[name], downloads_folder(config))
    if not sources:
        raise InputError("\n".join(["No dataset can be had.", *missing.values()]))
    return sources, {name: why for name, why in missing.items() if name not in sources}
