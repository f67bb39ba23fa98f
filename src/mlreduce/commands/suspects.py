"""`mlreduce suspects`: list the rows whose labels are likeliest to be wrong."""

import argparse
import textwrap

import pandas as pd

from mlreduce.commands.source import DatasetArgument, without_gaps
from mlreduce.errors import InputError
from mlreduce.files import require_replaceable, write_output
from mlreduce.results.tables import as_text_cell
from mlreduce.suspects import suspect_rows

_SHOWN = 20


def _shortened(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    return textwrap.shorten(printable, 60, placeholder=" …")


def run(arguments: argparse.Namespace) -> None:
    source, top = DatasetArgument.of(arguments, arguments.file), arguments.top
    if output := arguments.output and arguments.output.expanduser():
        if output.suffix != ".csv":
            raise InputError(f"{output}: the suffix must be .csv.")
        source.check_outputs([output])
        require_replaceable([output])
    if top is not None and top < 1:
        raise InputError(f"--top is a number of rows, and cannot be {top}.")
    data, originals = source.load_table()
    try:
        found = suspect_rows(without_gaps(data.X), data.Y_frame, arguments.seed)
    except ValueError as error:
        raise InputError(f"{source.path}: {error}") from None
    found = found.head(top or (len(found) if output else _SHOWN))
    rows, labels = found["row"], pd.Index(data.label_names).get_indexer(found["label"])
    found.insert(2, "problem", ["wrong?" if has else "missing?" for has in data.Y[rows, labels]])
    if originals and (lines := originals.table.lines):
        found.insert(1, "line", [lines[row] for row in rows])
    if originals and (texts := originals.texts()):
        found["text"] = [texts[row] for row in rows]
    texts_in = found.columns.intersection(["label", "text"])
    shown = found.head(top or _SHOWN).copy()
    shown[texts_in] = shown[texts_in].map(_shortened)
    print(shown.to_string(index=False, float_format="{:.3f}".format))
    if output:
        found[texts_in] = found[texts_in].map(as_text_cell)
        write_output(output, found.round(6).to_csv(index=False))
        print(f"Wrote {output}.")
