"""The tags in a cell: a;b, <a><b>, or a list as Python, NumPy, JSON, R or SQL prints it."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, shown

_SEPARATORS = ",;|"
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_WHOLE_STRING = re.compile(rf"(?<![^\s,;|]){_STRING}(?![^\s,;|])", re.S)
_NUMPY_SCALAR = re.compile(rf"\bnp\.\w+\(({_STRING}|[^()]*)\)")
_LIST = re.compile(
    r"\[(.*)\]|\{(.*)\}|c\((.*)\)|\((\s*|\s*u?['\"].*|.*,\s*)\)|(?:set|frozenset)\(\{?(.*?)\}?\)"
    r"|array\(\[(.*)\](?:,\s*dtype=[^()]*)?\)|character\(0()\)",
    re.S,
)
_ANGLED = re.compile(r"(?:<[^<>]+>[\s,;|]*)+")
_MAYBE_SEVERAL = re.compile(r"[\s/+\\，；、·•]|::|#.+#|^[01]{3,}$")
# In a tag without quotes: a piece of something else, or a container that is not known here.
_DEBRIS = re.compile(
    r"""><|^<[^\W\d][^>]*$|\)\(|\]\[|\n|^[,;|]|[,;|]$|&(?:amp|lt|gt|quot|#\w+)$|^[\w.]+\([\[{'"]"""
)
_DEBRIS_IN_LIST = re.compile(r"""[\[\]{}]|^[ub]?['"“‘„«]|^\(.*\)$|^\.\.\.$|=>|[:=]\s*[\d'".]""")


@dataclass(frozen=True)
class Cell:
    content: str  # without the container's brackets
    listed: bool = False


@dataclass(frozen=True)
class Tag:
    text: str
    quoted: bool = False


def _opened(text: str, all_round: bool) -> Cell:
    if _ANGLED.fullmatch(text) and not re.fullmatch("<[^<>]*[,;|][^<>]*>", text):
        return Cell(json.dumps(re.findall("<([^<>]+)>", text))[1:-1], listed=True)
    if found := _LIST.fullmatch(text):
        return Cell(_NUMPY_SCALAR.sub(r"\1", found[found.lastindex or 0]).strip(), listed=True)
    return Cell(text[1:-1].strip(), listed=True) if all_round else Cell(text)


def open_cells(texts: Sequence[str]) -> list[Cell]:
    # Among plain tags, one in round brackets is a name, such as "(no genres listed)".
    all_round = all(text[0] == "(" and text[-1] == ")" for text in texts if text)
    return [_opened(text, all_round) for text in texts]


def _spaced_numbers(cell: Cell) -> bool:
    return cell.listed and all(number(word) is not None for word in cell.content.split())


def find_separator(cells: Iterable[Cell], tags_are_known: bool) -> str:
    bare = [_WHOLE_STRING.sub("", cell.content) for cell in cells if not _spaced_numbers(cell)]
    used = [mark for mark in _SEPARATORS if any(mark in text for text in bare)]
    if len(used) > 1:
        raise Fault(f"the tags hold both {used[0]!r} and {used[1]!r}. Set tag_separator.")
    joined = next((text for text in bare if _MAYBE_SEVERAL.search(text.strip())), None)
    if joined and not used and not tags_are_known:
        raise Fault(
            f"{shown(joined)} may be one tag or several. "
            "Set tag_separator to what separates them, or to ',' if it is one tag."
        )
    return used[0] if used else ","


def _string(literal: str) -> str:
    if "\\" not in literal:
        return literal.removeprefix("u")[1:-1]
    try:
        return json.loads(literal)  # unlike Python, it writes an emoji as two escapes
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(literal)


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
    mark = re.escape(separator)
    item = rf"""\s*(?:({_STRING})(?:\s*(?:{mark}|,|$)|\s+(?=u?['"]))|(.*?)(?:{mark}|$))"""
    try:
        tags = [
            Tag(_string(quoted).strip(), quoted=True) if quoted else Tag(bare.strip())
            for quoted, bare in re.findall(item, cell.content, re.S)
        ]
    except (ValueError, SyntaxError):
        return None
    if not cell.listed and any(tag.quoted and _LIST.fullmatch(tag.text) for tag in tags):
        return None  # a list that was quoted once more
    strict = cell.listed or any(tag.quoted for tag in tags)
    if not all(tag.quoted or _is_whole(tag.text, strict) for tag in tags):
        return None
    return [tag for tag in tags if tag.text]
