"""Get a catalogued dataset's files from the mirror, the download folder or their sources."""

import codecs
import hashlib
import logging
import re
import time
import zipfile
from email.utils import mktime_tz, parsedate_tz
from itertools import chain
from pathlib import Path

import pooch
from requests import HTTPError, RequestException, Response

from mlreduce.datasets.catalogue import Entry, File, local_file, locate, missing_message
from mlreduce.errors import InputError
from mlreduce.files import atomic

RETRY_WAITS = (1.0, 4.0)  # seconds
LONGEST_WAIT = 300  # seconds; a server that asks for more is left alone until the next run
TIMEOUT = 30

log = logging.getLogger(__name__)


class _DownloadFailed(Exception):
    def __init__(self, cause: str, worth_retrying: bool = True, wait: float | None = None) -> None:
        super().__init__(cause)
        self.worth_retrying = worth_retrying
        self.wait = wait  # in seconds, if the server asked us to come back later


def _refusal(response: Response) -> _DownloadFailed:
    status, asked = response.status_code, response.headers.get("Retry-After", "").strip()
    wait = 0.0 if status == 429 else None
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        wait = float(asked)
    elif date := parsedate_tz(asked):
        wait = max(0.0, mktime_tz(date) - time.time())
    if wait is None:
        return _DownloadFailed(f"HTTP {status}", status >= 500 or status == 408)
    cause = f"HTTP {status}, the server asks us to wait" + (f" {wait:.0f} s" if wait else "")
    return _DownloadFailed(cause, wait <= LONGEST_WAIT, wait)


def _git_sha1(path: Path) -> str:
    with path.open("rb") as stream:
        prefix = f"blob {path.stat().st_size}\0".encode()
        return hashlib.file_digest(stream, lambda: hashlib.sha1(prefix)).hexdigest()


def _flaw(file: File, path: Path) -> str | None:
    with path.open("rb") as stream:
        start = stream.read(2**16).removeprefix(codecs.BOM_UTF8).lstrip().lower()
    # No data file begins as markup or as a server's answer in JSON does.
    if b"<html" in start if file.name.endswith(".xml") else start.startswith((b"<", b"{")):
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
            assert error.response is not None
            raise _refusal(error.response) from None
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
                raise _DownloadFailed(f"{file.url}: {failure}", wait=failure.wait) from None
            log.warning("%s: %s. Trying again.", file.url, failure)
            time.sleep(max(wait, failure.wait or 0))
    return None


def _check_local_files(
    entry: Entry, download_dir: Path, mirror: str | Path | None, offline: bool
) -> None:
    """Refuse a bad file, unless it is a download that can be made again."""
    located = locate(entry, download_dir, mirror)
    for file in chain(*entry.sources):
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
    located = locate(entry, folder, mirror)
    # A download without a checksum only stands in until a pinned source answers again.
    stand_in = entry.second_source and located == [folder / entry.name / entry.second_source.name]
    if located and (offline or not stand_in):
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
            if failure.wait is not None:
                # Another source would give other folds, only because this one is busy.
                advice = f"Or set offline to use {located[0]}." if located else ""
                raise InputError(
                    f"{failure}. Try {entry.name} again later. {advice}".strip()
                ) from None
            failures.append(str(failure))
        except OSError as error:
            raise InputError(f"{folder}: cannot store {entry.name} ({error.strerror}).") from None
        else:
            return [path for file in files if (path := local_file(entry, file, folder, mirror))]
    raise InputError(f"Download failed ({'; '.join(failures)}). {missing_message(entry, folder)}")
