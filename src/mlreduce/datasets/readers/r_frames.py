"""R files that hold an mldr object or a data frame."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.r_stream import Packed, RObject, parse_r_file
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import Column, RawTable, TextCodes

_LATIN1_FLAG = 1 << 2


def _text(char: RObject) -> str:
    # Old files do not mark their encoding. Only names are at stake, so odd bytes are escaped.
    encoding = "latin-1" if char.info.gp & _LATIN1_FLAG else "utf-8"
    return "NA" if char.value is None else char.value.decode(encoding, "backslashreplace")


def _pairs(node: RObject | None) -> dict[str, RObject]:
    """A pairlist by name: the form of attributes, and of the objects in an .rda file."""
    found = {}
    while node is not None and node.info.type.name == "LIST" and node.tag is not None:
        symbol = node.tag.referenced_object or node.tag
        found[_text(symbol.value)], node = node.value
    return found


def _attribute(node: RObject, name: str) -> list[str]:
    texts = _pairs(node.attributes).get(name)
    return [_text(char) for char in texts.value] if texts else []


def _member(node: RObject, name: str) -> RObject:
    names = _attribute(node, "names")
    if name not in names:
        raise Fault(f"the mldr object lacks its {name!r}.")
    return node.value[names.index(name)]


def _numbers(value: Any) -> Packed:
    return value if isinstance(value, Packed) else Packed(value)


def _column(name: str, node: RObject) -> tuple[Column, Packed]:
    column, kind = Column(name), node.info.type.name
    if kind == "STR":
        codes = TextCodes(column)
        distinct = {id(char): char for char in node.value}  # the parser shares equal texts
        cell_of = {
            key: np.nan if char.value is None else codes[_text(char)]
            for key, char in distinct.items()
        }
        return column, Packed(np.array([cell_of[id(char)] for char in node.value], dtype=float))
    if kind not in ("REAL", "INT", "LGL") or "integer64" in _attribute(node, "class"):
        raise Fault(f"the column {shown(name)} holds neither plain numbers, factors nor text.")
    cells = _numbers(node.value)
    if "factor" in _attribute(node, "class"):
        column.values, column.declared = _attribute(node, "levels"), True
        cells = Packed(cells.unpacked() - 1)
    return column, cells


def _table(frame: RObject, used: set[int]) -> RawTable:
    names = _attribute(frame, "names")
    read = {index: _column(names[index], frame.value[index]) for index in used}
    lengths = {cells.length for _, cells in read.values()}
    if len(lengths) != 1:
        raise Fault("the columns differ in length. A matrix cannot be a column.")
    if lengths == {0}:
        raise Fault("there are no data rows.")
    nothing = Packed(np.zeros(0))
    pairs = [read.get(index) or (Column(name), nothing) for index, name in enumerate(names)]
    columns, packed = zip(*pairs, strict=True)
    parts = (
        np.concatenate([cells.values for cells in packed]),
        np.concatenate([cells.rows for cells in packed]),
        np.cumsum([0, *(len(cells.rows) for cells in packed)]),
    )
    return RawTable(list(columns), sparse.csc_matrix(parts, shape=(lengths.pop(), len(names))))


def _positions(node: RObject, width: int) -> list[int]:
    positions = _numbers(node.value).unpacked()
    if not ((positions >= 1) & (positions <= width)).all():
        raise Fault(f"an index of the mldr object is out of range: there are {width} columns.")
    return sorted(int(position) - 1 for position in positions)


def read_r(path: Path, request: Request) -> tuple[RawTable, Roles]:
    content = parse_r_file(path)
    objects = list(_pairs(content).values()) or [content]
    usable = [node for node in objects if {"mldr", "data.frame"} & {*_attribute(node, "class")}]
    if len(usable) != 1:
        raise Fault(f"holds {len(usable)} mldr objects or data frames. Save exactly one.")
    is_mldr = "mldr" in _attribute(usable[0], "class")
    frame = _member(usable[0], "dataset") if is_mldr else usable[0]
    names = _attribute(frame, "names")
    check_limit("columns", len(names))
    labels: list[int] = []
    derived: set[int] = set()
    if is_mldr:
        labels = _positions(_member(_member(usable[0], "labels"), "index"), len(names))
        inputs = _positions(_member(usable[0], "attributesIndexes"), len(names))
        derived = set(range(len(names))).difference(labels, inputs)
    roles = assign_roles(path, request, names, labels, derived)
    return _table(frame, roles.used), roles
