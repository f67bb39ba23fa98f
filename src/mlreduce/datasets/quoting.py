"""How names are written into files, where the writer and the reader must agree."""

import re

SVMLIGHT_NAMES = "#rows,features,labels="  # starts a comment of JSON

# A spreadsheet would run it as a formula, or a reader would trim it.
_AT_RISK = re.compile(r"(?P<guard>'*)(?:[=+\-@＝＋－＠\s].*|.*\s)(?P=guard)", re.S)


def guarded(name: str) -> str:
    """A name for a CSV file: between apostrophes, if it would not stay the text that it is."""
    return f"'{name}'" if _AT_RISK.fullmatch(name) else name


def unguarded(cell: str) -> str:
    return cell[1:-1] if cell[:1] == "'" == cell[-1:] and _AT_RISK.fullmatch(cell[1:-1]) else cell
