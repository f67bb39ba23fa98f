"""`mlreduce tag`: a line of tags for each text."""

import argparse
import io
import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlreduce.commands.source import split_names
from mlreduce.datasets.formats import suffix_format
from mlreduce.errors import InputError
from mlreduce.tagging.reader import Tagger


def _of_table(path: Path, columns: list[str], encoding: str) -> list[str]:
    import pandas as pd

    from mlreduce.datasets.load import load, load_table

    # `like` is how a table without labels is read.
    example = pd.DataFrame({**dict.fromkeys(columns, ["a"]), "\0": [1]})
    options: dict[str, Any] = {"like": load(example, "\0", text=columns)}
    options |= {"encoding": encoding} if encoding != "utf-8-sig" else {}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(no known word|the first dataset lacks)")
        originals = load_table(path, **options)[1]
    if not originals:
        raise InputError(f"{path}: not a table of texts.")
    return originals.texts()


def _texts(arguments: argparse.Namespace, tagger: Tagger) -> Iterator[str]:
    path = arguments.file.expanduser() if str(arguments.file or "-") != "-" else None
    if path and (arguments.text or suffix_format(path)):
        columns = split_names(arguments.text or []) or tagger.settings.get("columns")
        if not columns:
            raise InputError(f"{path}: name its columns of texts with --text.")
        yield from _of_table(path, columns, arguments.encoding)
        return
    try:
        stream = path.open("rb") if path else sys.stdin.buffer
        with io.TextIOWrapper(stream, arguments.encoding) as lines:
            yield from lines
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path or 'The input'} cannot be read ({error}). Set --encoding."
        ) from None


def run(arguments: argparse.Namespace) -> None:
    if arguments.top is not None and arguments.top < 1:
        raise InputError(f"--top is a number of tags, and cannot be {arguments.top}.")
    try:
        tagger = Tagger.load(arguments.tagger.expanduser())
    except ValueError as error:
        raise InputError(str(error)) from None
    for text in _texts(arguments, tagger):
        tags = tagger.tag(text, arguments.top)
        if arguments.probabilities:
            chances = tagger.scores(text)
            line = json.dumps({tag: round(chances[tag], 4) for tag in tags}, ensure_ascii=False)
        else:
            line = "\t".join(tag if tag.isprintable() else json.dumps(tag) for tag in tags)
        print(line, flush=True)
