"""Numbers with a decimal point or a decimal comma, without guessing at 1,234."""

import re

from mlreduce.datasets.readers.cells import number
from mlreduce.datasets.readers.faults import Fault, shown

_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?"),
}
_ADVICE = "Set decimal to '.' or ','; thousands may then be grouped."


class NumberReader:
    """Reads one file's numbers, and remembers which marks they used."""

    def __init__(self, decimal: str | None, separator: str) -> None:
        self._decimal = decimal
        self._first_use: dict[str, tuple[str, int]] = {}
        # Semicolons come from places where 1.234 is a whole number.
        self._surely_decimal = set() if separator == ";" else {"."}

    def read(self, text: str, line: int) -> float | None:
        text = text.replace("\N{MINUS SIGN}", "-")
        if self._decimal:
            return self._read_declared(text, self._decimal)
        value = number(text.replace(",", "."))
        mark = "," if "," in text else "." if "." in text else None
        if mark and value is not None:
            if mark not in self._first_use:
                self._first_use[mark] = text, line
            if mark not in self._surely_decimal and not _MAYBE_THOUSANDS.fullmatch(text):
                self._surely_decimal.add(mark)
        return value

    @staticmethod
    def _read_declared(text: str, decimal: str) -> float | None:
        if _GROUPED[decimal].fullmatch(text):
            text = re.sub(rf"[^\d+\-{decimal}]", "", text)
        elif decimal == "," and "." in text:
            return None
        return number(text.replace(decimal, "."))

    def check_unambiguous(self) -> None:
        uses = list(self._first_use.values())
        if len(uses) > 1:
            (first, first_line), (second, line) = uses
            raise Fault(
                f"{shown(second)} and {shown(first)} (line {first_line}) use different marks. "
                f"{_ADVICE}",
                line,
            )
        if self._first_use.keys() - self._surely_decimal:
            text, line = uses[0]
            raise Fault(f"{shown(text)} may have decimals or thousands. {_ADVICE}", line)
