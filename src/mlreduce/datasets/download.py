"""Get a catalogued dataset's files from the mirror, the download folder or their sources."""

import hashlib
import logging
import time
import zipfile
from pathlib import Path

import pooch
from requests import HTTPError, RequestException

from mlreduce.datasets.catalogue import Entry, File, local_file, locate, missing_message
from mlreduce.errors import InputError
from mlreduce.results.storage import atomic

RETRY_WAITS = (1.0, 4.0)  # seconds
TIMEOUT = 30

log = logging.getLogger(__name__)


class _DownloadFailed(Exception):
    def __init__(self, cause: str, worth_retrying: bool = True) -> None:
        super().__init__(cause)
        self.worth_retrying = worth_retrying


def _git_sha1(path: Path) -> str:
    with path.open("rb") as stream:
        prefix = f"blob {path.stat().st_size}\0".encode()
        return hashlib.file_digest(stream, lambda: hashlib.sha1(prefix)).hexdigest()


def _flaw(file: File, path: Path) -> str | None:
    with path.open("rb") as stream:
        start = stream.read(1024)
    if start.lstrip().lower().startswith((b"<html", b"<!doctype html")):
        return "a web page in place of the data"
    if not start:
        return "an empty file"
    if file.sha256 and pooch.file_hash(str(path)) != file.sha256:
        return f"wrong checksum (the SHA-256 should be {file.sha256})"
    if file.git_sha1 and _git_sha1(path) != file.git_sha1:
        return f"wrong checksum (the git hash should be {file.git_sha1})"
    if path.suffix == ".zip" and not zipfile.is_zipfile(path):
        return "not a whole zip file"
    return None


def _download_once(file: File, target: Path) -> None:
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=TIMEOUT)
    with atomic(target) as scratch:
        try:
            downloader(file.url, str(scratch), None)
        except HTTPError as error:
            status = error.response.status_code if error.response is not None else 500
            raise _DownloadFailed(f"HTTP {status}", status >= 500 or status in (408, 429)) from None
        except RequestException as error:
            cause = f"the connection failed or was cut off ({type(error).__name__})"
            raise _DownloadFailed(cause) from None
        if flaw := _flaw(file, scratch):
            raise _DownloadFailed(flaw)


def _download(file: File, target: Path) -> None:
    log.info("Downloading %s", file.url)
    for wait in (*RETRY_WAITS, None):
        try:
            return _download_once(file, target)
        except _DownloadFailed as failure:
            if wait is None or not failure.worth_retrying:
                raise _DownloadFailed(f"{file.url}: {failure}") from None
            log.warning("%s: %s. Trying again.", file.url, failure)
            time.sleep(wait)
    return None


def _check_local_files(
    entry: Entry, download_dir: Path, mirror: str | Path | None, offline: bool
) -> None:
    """Refuse a bad file, unless it is a download that can be made again."""
    located = locate(entry, download_dir, mirror)
    for file in filter(None, (*entry.files, entry.second_source)):
        path = local_file(entry, file, download_dir, mirror)
        if not path or (located and path not in located) or not (flaw := _flaw(file, path)):
            continue
        if offline or path.parent.parent != download_dir:
            raise InputError(f"{path}: {flaw}. Replace it with {file.url}")
        aside = path.replace(path.with_name(f"{path.name}.rejected"))
        log.warning("%s: %s. Moved it to %s.", path, flaw, aside.name)
        return _check_local_files(entry, download_dir, mirror, offline)
    return None


def fetch(
    entry: Entry, download_dir: str | Path, mirror: str | Path | None, offline: bool
) -> list[Path]:
    """The dataset's verified files. Raises InputError, with what to do, if they cannot be had."""
    folder = Path(download_dir)
    _check_local_files(entry, folder, mirror, offline)
    if located := locate(entry, folder, mirror):
        return located
    if offline:
        raise InputError(f"Downloads are off (offline). {missing_message(entry, folder)}")
    failures = []
    for files in entry.sources:
        try:
            for file in files:
                if not local_file(entry, file, folder, mirror):
                    _download(file, folder / entry.name / file.name)
        except _DownloadFailed as failure:
            failures.append(str(failure))
        except OSError as error:
            raise InputError(f"{folder}: cannot store {entry.name} ({error.strerror}).") from None
        if located := locate(entry, folder, mirror):
            return located
    raise InputError(f"Download failed ({'; '.join(failures)}). {missing_message(entry, folder)}")
