"""A dataset by its name in the catalogue."""

from pathlib import Path

from platformdirs import user_cache_path

from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.generated import GENERATED, generate
from mlreduce.errors import InputError, unknown


def default_data_folder() -> Path:
    """A study's folder, if one has downloaded here; or else the user's cache."""
    return (
        Path("data").absolute() if Path("data/downloads").is_dir() else user_cache_path("mlreduce")
    )


def fetch_files(
    name: str, mirror: str | Path | None, offline: bool, data_folder: str | Path | None = None
) -> list[Path]:
    from mlreduce.datasets import download  # its libraries are slow to import

    if name not in catalogue():
        raise unknown("dataset", name, [*catalogue(), *GENERATED])
    if mirror and not (mirror := Path(mirror).expanduser()).is_dir():
        raise InputError(f"The mirror {mirror} is not a folder.")
    downloads = Path(data_folder or default_data_folder()).expanduser() / "downloads"
    return download.fetch(catalogue()[name], downloads, mirror, offline)


def fetch(
    name: str,
    mirror: str | Path | None = None,
    offline: bool = False,
    data_folder: str | Path | None = None,
) -> Dataset:
    """A dataset of docs/datasets.md, checked against its checksums and its known shape.

    Its files are taken from `<mirror>/<name>/`, or from `<data_folder>/downloads/<name>/`, or
    else are downloaded to there, unless `offline`. Raises InputError if they cannot be had.
    """
    from mlreduce.datasets.convert import convert_catalogued

    if name in GENERATED:
        return generate(name)
    files = fetch_files(name, mirror, offline, data_folder)
    return convert_catalogued(catalogue()[name], files)
