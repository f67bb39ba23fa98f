"""ARFF's tokens and declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.table import Column, check_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BARE = r"""[^\s,{}%'"][^\s,{}%]*"""
_TOKEN = re.compile(rf"{_QUOTED}|{_BARE}|%.*|\S")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_LABEL_COUNT = re.compile(r"(?:^|[\s:])-[Cc]\s+(-?\d{1,9})")


@dataclass
class Header:
    columns: list[Column] = field(default_factory=list)
    text_columns: set[int] = field(default_factory=set)
    label_count: int | None = None  # MEKA's -C


def tokens(text: str, line: int) -> list[str]:
    """Values, still in their quotes, and the marks , { }. A comment ends the line."""
    found = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "%":
            break
        if token in ("'", '"'):
            raise Fault("a quote is never closed.", line)
        found.append(token)
    return found


def unquote(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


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
            count = _LABEL_COUNT.search(" ".join(map(unquote, words)))
            header.label_count = int(count[1]) if count else None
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
