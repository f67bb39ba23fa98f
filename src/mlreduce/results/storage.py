"""Stored files: written whole or not at all, with a format version and without pickles."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mlreduce.errors import InputError
from mlreduce.files import atomic

FORMAT_VERSION = 3


def _stamped(kind: str, content: Mapping[str, Any]) -> dict[str, Any]:
    stamp = {"format": kind, "format_version": FORMAT_VERSION}
    return {**stamp, **content, **stamp}


def _checked(path: Path, kind: str, content: Any) -> dict[str, Any]:
    if not isinstance(content, dict) or content.get("format") != kind:
        raise InputError(f"{path}: not an mlreduce {kind} file.")
    if content["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path}: format version {content['format_version']} needs a newer mlreduce."
        )
    return content


def as_json(kind: str, content: Mapping[str, Any]) -> str:
    return json.dumps(_stamped(kind, content), indent=1, ensure_ascii=False) + "\n"


def save_json(path: Path, kind: str, content: Mapping[str, Any]) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(as_json(kind, content).encode())


def load_json(path: Path, kind: str) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise InputError(f"{path}: damaged ({error}). Delete it to have it rebuilt.") from error
    return _checked(path, kind, content)


def save_arrays(
    path: Path, kind: str, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write an .npz whose entry `header` is JSON text."""
    text = np.frombuffer(json.dumps(_stamped(kind, header)).encode(), dtype=np.uint8)
    with atomic(path) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, header=text, **arrays)


def load_arrays(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").tobytes())
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: damaged ({error}). Delete it to have it rebuilt.") from error
    return _checked(path, kind, header), arrays
