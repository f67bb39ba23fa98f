"""What the text of one cell means."""

import re
import unicodedata

_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "t"), 1.0),
    **dict.fromkeys(("no", "n", "false", "f"), 0.0),
}
_MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"))
# Amounts, percentages, dates and times: digits with nothing but signs around them.
_FIGURES = re.compile(r"[\W_]*\d[\W\d_]*(?:T[\W\d]+Z?)?")


def as_text(value: object) -> str:
    """A typed cell as a CSV file would hold it. 10.0 is 10, as pandas makes it beside a gap."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def folded(text: str) -> str:
    """Equal for texts that differ only in case, spacing or how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_missing(text: str) -> bool:
    return text.strip().casefold() in _MISSING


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
