"""The rule for words of release 0.1.0. A dataset that was stored under it keeps it."""

import re
import unicodedata
from typing import Any


def first_words(text: str) -> list[str]:
    return re.findall(r"\w\w+", unicodedata.normalize("NFC", text).lower())


def with_word_rule(layout: dict[str, Any]) -> dict[str, Any]:
    """The fields of a stored layout. One that names no rule was made under the first."""
    return {"word_rule": 1} | layout
