"""The tags in a cell: a;b, <a><b>, a list as programs print it, or an annotation tool's object."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mlreduce.datasets.readers.cells import folded, number
from mlreduce.datasets.readers.faults import Fault, shown

# Each separator, with its forms in other scripts.
_SEPARATORS = (",，﹐،", ";；﹔؛", "|｜", "、､")
_NO_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError)
_WRAPPERS = ("choices", "labels", "cats")  # the keys of Label Studio and spaCy
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_WHOLE_STRING = re.compile(rf"(?<![^\s,;|]){_STRING}(?![^\s,;|])", re.S)
_NUMPY_SCALAR = re.compile(rf"\bnp\.\w+\(({_STRING}|[^()]*)\)")
_LIST = re.compile(
    r"\[(.*)\]|\{(.*)\}|c\((.*)\)|\((\s*|\s*u?['\"].*|.*,\s*)\)|(?:set|frozenset)\(\{?(.*?)\}?\)"
    r"|array\(\[(.*)\](?:,\s*dtype=[^()]*)?\)|character\(0()\)",
    re.S,
)
_ANGLED = re.compile(r"(?:<[^<>]+>[\s,;|]*)+")
_LIKELY_SEVERAL = re.compile(r"[\s/／\\·•]|.[+#＃]\w|::|^[01]{3,}$")
_HYPHENS = set("-_.'’")
# In a tag without quotes: a piece of something else, or a container that is not known here.
_DEBRIS = re.compile(
    r"""><|^<[^\W\d][^>]*$|\)\(|\]\[|\n|^[,;|]|[,;|]$|&(?:amp|lt|gt|quot|#\w+)$|^[\w.]+\([\[{'"]"""
)
_DEBRIS_IN_LIST = re.compile(r"""[\[\]{}]|^[ub]?['"“‘„«]|^\(.*\)$|^\.\.\.$|=>|[:=]\s*[\d'".]""")


@dataclass(frozen=True)
class Cell:
    content: str  # without the container's brackets
    listed: bool = False
    annotated: bool = False  # an annotation tool's object


@dataclass(frozen=True)
class Tag:
    text: str
    quoted: bool = False


def _chosen(value: Any) -> list[str] | None:
    """The tags of {"a": 1.0, "b": 0.0}, or of {"choices": ["a", "b"]}."""
    if not isinstance(value, dict):
        return None
    if all(flag in (0, 1, None) for flag in value.values()):  # Parquet fills absent keys with null
        return [str(tag) for tag, flag in value.items() if flag]
    (key, inner), *others = value.items()
    if others or key not in _WRAPPERS:
        return None
    is_names = isinstance(inner, list) and all(isinstance(tag, str) for tag in inner)
    return inner if is_names else _chosen(inner)


def _of_names(names: Sequence[str], annotated: bool = False) -> Cell:
    return Cell(json.dumps(names)[1:-1], listed=True, annotated=annotated)


def _opened(text: str, all_round: bool) -> Cell:
    if text.startswith("{") and ":" in text:
        with suppress(*_NO_LITERAL):
            if (names := _chosen(_literal(text))) is not None:
                return _of_names(names, annotated=True)
    if _ANGLED.fullmatch(text) and not re.fullmatch("<[^<>]*[,;|][^<>]*>", text):
        return _of_names(re.findall("<([^<>]+)>", text))
    if found := _LIST.fullmatch(text):
        return Cell(_NUMPY_SCALAR.sub(r"\1", found[found.lastindex or 0]).strip(), listed=True)
    return Cell(text[1:-1].strip(), listed=True) if all_round else Cell(text)


def open_cells(texts: Sequence[str]) -> list[Cell]:
    # Among plain tags, one in round brackets is a name, such as "(no genres listed)".
    all_round = all(text[0] == "(" and text[-1] == ")" for text in texts if text)
    cells = [_opened(text, all_round) for text in texts]
    if any(cell.annotated for cell in cells):  # Label Studio writes a single choice bare
        bare = (not (cell.listed or cell.content.startswith(("{", "["))) for cell in cells)
        return [
            _of_names([cell.content]) if is_bare else cell
            for cell, is_bare in zip(cells, bare, strict=True)
        ]
    return cells


def _spaced_numbers(cell: Cell) -> bool:
    return cell.listed and all(number(word) is not None for word in cell.content.split())


def _joins_tags(text: str, tags: set[str]) -> bool:
    """Whether a mark in this text stands between what are tags elsewhere."""
    for mark in {mark for mark in text if unicodedata.category(mark)[0] not in "LMN"}:
        pieces = [folded(piece) in tags for piece in text.split(mark) if piece.strip()]
        if len(pieces) > 1 and (all if mark in _HYPHENS or mark.isspace() else any)(pieces):
            return True
    return False


def find_separator(cells: Iterable[Cell], known: set[str], one_tag_is_usual: bool) -> str:
    """`known` holds the folded tags of a first dataset."""
    bare = [
        _WHOLE_STRING.sub("", cell.content).strip() for cell in cells if not _spaced_numbers(cell)
    ]
    marks = set().union(*bare)
    used = [forms[0] for forms in _SEPARATORS if marks.intersection(forms)]
    if len(used) > 1:
        raise Fault(f"the tags hold both {used[0]!r} and {used[1]!r}. Set tag_separator.")
    separator = used[0] if used else ","
    pieces = [piece.strip() for text in bare for piece in re.split(_any_form(separator), text)]
    tags = known or set(map(folded, pieces))
    for piece in () if one_tag_is_usual else dict.fromkeys(pieces):
        # Beside a separator, a slash or a space is part of a name, and so is the # of c#-4.0.
        if folded(piece) in known or (used and not re.search(r"\w#[^\W\d]", piece)):
            continue
        if (not (used or known) and _LIKELY_SEVERAL.search(piece)) or _joins_tags(piece, tags):
            raise Fault(
                f"{shown(piece)} may be one tag or several. "
                f"Set tag_separator to what separates them, or to {separator!r} if it is one tag."
            )
    return separator


def _any_form(separator: str) -> str:
    forms = next((forms for forms in _SEPARATORS if separator in [*forms]), None)
    return f"[{forms}]" if forms else re.escape(separator)


def _literal(text: str) -> Any:
    try:
        return json.loads(text)  # unlike Python, it writes an emoji as two escapes
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)


def _string(literal: str) -> str:
    return _literal(literal) if "\\" in literal else literal.removeprefix("u")[1:-1]


def _is_whole(tag: str, listed: bool) -> bool:
    if _DEBRIS.search(tag) or (listed and _DEBRIS_IN_LIST.search(tag)):
        return False
    # A lone round bracket may end "a)" or ":)".
    return (
        tag.count("(") <= tag.count(")")
        and all(tag.count(opening) == tag.count(closing) for opening, closing in ("[]", "{}", "«»"))
        and sum(map(tag.count, "„“”")) % 2 == 0
    )


def split(cell: Cell, separator: str) -> list[Tag] | None:
    """None if the cell is in no form that is understood."""
    if _spaced_numbers(cell):
        return [Tag(word) for word in cell.content.split()]
    mark = _any_form(separator)
    item = rf"""\s*(?:({_STRING})(?:\s*(?:{mark}|,|$)|\s+(?=u?['"]))|(.*?)(?:{mark}|$))"""
    try:
        tags = [
            Tag(_string(quoted).strip(), quoted=True) if quoted else Tag(bare.strip())
            for quoted, bare in re.findall(item, cell.content, re.S)
        ]
    except _NO_LITERAL:
        return None
    if not cell.listed and any(tag.quoted and _LIST.fullmatch(tag.text) for tag in tags):
        return None  # a list that was quoted once more
    strict = cell.listed or any(tag.quoted for tag in tags)
    if not all(tag.quoted or _is_whole(tag.text, strict) for tag in tags):
        return None
    return [tag for tag in tags if tag.text]
