"""The catalogue's raw texts with their tags."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mlreduce.datasets.catalogue import Entry
from mlreduce.datasets.load import load_table


def read_texts(entry: Entry, files: Sequence[Path]) -> pd.DataFrame:
    """The columns `text`, and `tags` with lists of names. Files are joined in their order."""
    if entry.texts == "fasttext":
        originals = load_table(files[0])[1]
        assert originals and originals.table.original
        return originals.table.original()
    parts = (pd.read_csv(file, sep="\t", header=None, dtype=str, na_filter=False) for file in files)
    joined = pd.concat(parts, ignore_index=True)
    tags = [[entry.tag_names[int(number)] for number in cell.split(",")] for cell in joined[1]]
    return pd.DataFrame({"text": joined[0], "tags": tags})
