"""ARFF's tokens and declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.table import Column, check_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# For Weka, white space is the characters up to the space: Ctrl-Z, but no no-break space.
_BARE = r"""[^\0- ,{}%'"][^\0- ,{}%]*"""
_TOKEN = re.compile(rf"{_QUOTED}|{_BARE}|%.*|[^\0- ]")
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


@dataclass
class Header:
    columns: list[Column] = field(default_factory=list)
    text_columns: set[int] = field(default_factory=set)
    label_count: int | Fault | None = None  # MEKA's -C; a fault only if nothing else names labels


def tokens(text: str, line: int) -> list[str]:
    """Values, still in their quotes, and the marks , { }. A comment ends the line."""
    found = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "%":
            break
        if token in ("'", '"'):
            raise Fault("a quote is never closed.", line)
        if not token.isspace():
            found.append(token)
    return found


def unquote(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return _ESCAPE.sub(
        lambda found: chr(int(found[1], 8)) if found[1] else _ESCAPES.get(found[2], found[2]),
        token[1:-1],
    )


def _label_count(relation: str, line: int) -> int | Fault | None:
    """As MEKA: the options follow the first colon, and -C comes before -c."""
    words = re.findall(rf"{_QUOTED}|\S+", relation.split(":", 1)[-1])
    flag = next((flag for flag in ("-C", "-c") if flag in words[:-1]), None)
    if flag is None:
        return None
    count = words[words.index(flag) + 1]
    if re.fullmatch(r"[+-]?\d{1,9}", count):
        return int(count)
    cause = f"{flag} in @relation is {shown(count)}, not a whole number of labels. Set labels."
    return Fault(cause, line)


def _nominal_values(name: str, listed: list[str], line: int) -> list[str]:
    if listed[-1] != "}":
        raise Fault(f"the values of {shown(name)} do not end with '}}'.", line)
    values = [unquote(token) for token in listed[1:-1] if token != ","]
    if "," in listed and len(values) > listed.count(",") + 1:
        raise Fault(f"a value of {shown(name)} holds a space or a brace, so it needs quotes.", line)
    if len(set(values)) < len(values):
        raise Fault(f"{shown(name)} declares a value twice.", line)
    return values


def _declare(header: Header, words: list[str], line: int) -> None:
    if len(words) < 2:
        raise Fault("an @attribute needs a name and a type.", line)
    column = Column(unquote(words[0]))
    kind = words[1].lower().partition("[")[0]
    if kind == "{":
        column.values, column.declared = _nominal_values(column.name, words[1:], line), True
    elif kind in ("string", "date"):
        column.dates = kind == "date"
        header.text_columns.add(len(header.columns))
    elif kind not in ("numeric", "real", "integer"):
        raise Fault(
            f"{shown(column.name)} has the type {shown(words[1])}, but only numeric, nominal, "
            "string and date attributes are read. A name with spaces needs quotes.",
            line,
        )
    header.columns.append(column)
    check_limit("columns", len(header.columns), line)


def read_header(lines: Iterator[tuple[int, str]]) -> Header:
    """Consume the lines up to @data."""
    header = Header()
    declared_at: list[int] = []
    line = None
    for line, text in lines:
        keyword, *words = tokens(text, line) or [""]
        keyword = keyword.lower()
        if keyword == "@relation":
            header.label_count = _label_count(" ".join(map(unquote, words)), line)
        elif keyword == "@attribute":
            _declare(header, words, line)
            declared_at.append(line)
        elif keyword == "@data":
            if words or not header.columns:
                raise Fault("@data belongs on a line of its own, after the attributes.", line)
            check_names([column.name for column in header.columns], declared_at)
            return header
        elif keyword:
            raise Fault(
                f"expected @relation, @attribute or @data, not {shown(text.strip())}.", line
            )
    raise Fault("the file ends before @data: it is empty or truncated.", line)
