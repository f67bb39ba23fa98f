"""The error for faults that the user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data or config. Commands print the message alone, without a traceback."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint}")
