"""The benchmark datasets: where each comes from, what it must hold, and where it is on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from mlreduce.paths import PROJECT


@dataclass(frozen=True)
class File:
    name: str
    url: str
    sha256: str | None = None
    git_sha1: str | None = None


@dataclass(frozen=True)
class Entry:
    """One dataset of config/datasets.yaml, which explains the fields."""

    name: str
    files: tuple[File, ...]
    citation: str  # keys of citations/references.bib
    family: str
    instances: int
    inputs: int
    labels: int
    positives: int
    mean_ir: float
    cvir: float
    convert_mb: int
    measured: bool = True
    in_paper: bool = True
    drop: tuple[str, ...] = ()
    second_source: File | None = None
    pinned_copy: File | None = None
    withdrawn: bool = False
    texts: str | None = None
    tag_names: Mapping[int, str] = field(default_factory=dict, hash=False)

    @property
    def sources(self) -> list[tuple[File, ...]]:
        """The sets of files that each give the whole dataset, best first.

        Their rows may differ in order, so results from one do not stand for another's.
        """
        return [self.files, *((file,) for file in (self.pinned_copy, self.second_source) if file)]


def _file(url: str, name: str | None = None, **checksums: str) -> File:
    return File(name or url.rpartition("/")[2], url, **checksums)


def _entry(name: str, fields: dict[str, Any]) -> Entry:
    second_source = fields.get("second_source")
    built = {
        "family": fields.get("family", name),
        "files": tuple(_file(**file) for file in fields["files"]),
        "second_source": _file(second_source) if second_source else None,
        "pinned_copy": _file(**fields["pinned_copy"]) if "pinned_copy" in fields else None,
        "drop": tuple(fields.get("drop", ())),
    }
    return Entry(name=name, **fields | built)


@cache
def _entries() -> tuple[Entry, ...]:
    listed = yaml.safe_load((PROJECT / "config" / "datasets.yaml").read_bytes())
    return tuple(_entry(name, fields) for name, fields in listed.items())


def catalogue() -> dict[str, Entry]:
    """The datasets by name, in the order of the PARIS paper's Table 1."""
    return {entry.name: entry for entry in _entries()}


def local_file(
    entry: Entry, file: File, download_dir: str | Path, mirror: str | Path | None
) -> Path | None:
    folders = [mirror, download_dir] if mirror else [download_dir]
    candidates = (Path(folder, entry.name, file.name) for folder in folders)
    return next((path for path in candidates if path.is_file()), None)


def locate(entry: Entry, download_dir: str | Path, mirror: str | Path | None) -> list[Path] | None:
    """The dataset's files if all are on disk, from the best source that is. Reads nothing."""
    for files in entry.sources:
        found = [path for file in files if (path := local_file(entry, file, download_dir, mirror))]
        if len(found) == len(files):
            return found
    return None


def missing_message(entry: Entry, download_dir: str | Path) -> str:
    def step(file: File) -> str:
        return f"{file.url} as {Path(download_dir, entry.name, file.name)}"

    steps = "; or save ".join(" and ".join(map(step, files)) for files in entry.sources)
    if entry.withdrawn:
        return f"{entry.name} is not on disk, and its link was withdrawn. Save a copy of {steps}"
    return f"{entry.name} is not on disk. Save {steps}"
