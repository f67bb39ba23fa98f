"""What the text of a cell means, and which column a name means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from mlreduce.datasets.readers.faults import Fault, shown
from mlreduce.errors import unknown

EXACT_INTEGERS = 2**53  # a float holds every whole number below this
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "t"), 1.0),
    **dict.fromkeys(("no", "n", "false", "f"), 0.0),
}
MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"))
# Amounts, percentages, dates and times: digits with nothing but signs around them.
_FIGURES = re.compile(r"[\W_]*\d[\W\d_]*(?:T[\W\d]+Z?)?")


def as_text(value: object) -> str:
    """A typed cell as a CSV file would hold it. 10.0 is 10, as pandas makes it beside a gap."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def folded(text: str) -> str:
    """Equal for texts that differ only in case, spacing or how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def value_key(text: str) -> str:
    """Equal for the spellings of one tag or category, which may also end with a full stop."""
    return folded(text).removesuffix(".") or "."


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def number(text: str) -> float | None:
    try:
        # Python alone reads 1_0 as ten.
        return None if "_" in text else float(text)
    except ValueError:
        return None


def truth(text: str) -> float | None:
    """1 or 0 for yes and no in their usual spellings; the value of any number."""
    return _TRUTH.get(text.strip().casefold(), number(re.sub(",(0{1,2})$", r".\1", text)))


def looks_numeric(text: str) -> bool:
    return number(text) is not None or _FIGURES.fullmatch(text) is not None


def check_exact(name: str, categories: np.ndarray) -> None:
    if (abs(categories[np.isfinite(categories)]) >= EXACT_INTEGERS).any():
        raise Fault(
            f"the column {shown(name)} holds floating-point numbers too large to tell categories "
            "apart. Store them as text or as integers."
        )


def loose(name: str) -> str:
    """A name without what programs and people change: case, spacing and escapes."""
    return folded(name.replace("\\", ""))


def find_columns(
    wanted: Iterable[str], names: Sequence[str], purpose: str, line: int | None
) -> list[int]:
    exact = {name: index for index, name in enumerate(names)}
    similar: dict[str, list[int]] = defaultdict(list)
    found = []
    for name in wanted:
        if name not in exact and not similar:
            for index, candidate in enumerate(names):
                similar[loose(candidate)].append(index)
        matches = [exact[name]] if name in exact else similar[loose(name)]
        if len(matches) != 1:
            raise Fault(f"no column for {purpose}. {unknown('column', name, names)}", line)
        found.append(matches[0])
    return list(dict.fromkeys(found))


def are_positions(names: Iterable[str]) -> bool:
    """Whether the columns are only numbered, as pandas does it for an array."""
    return all(name == str(index) for index, name in enumerate(filter(None, names)))


def has_column(name: str, names: Iterable[str]) -> bool:
    return loose(name) in map(loose, names)


def present(wanted: Iterable[str], names: Sequence[str]) -> list[str]:
    at_hand = set(map(loose, names))
    return [name for name in wanted if loose(name) in at_hand]
