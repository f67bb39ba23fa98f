"""BibTeX for the citations of methods and datasets.

A citation is one of three things:

- keys of references.bib, with spaces between them;
- one or more whole BibTeX entries, which are kept as they are;
- any other text, which becomes the note of a `@misc` entry.
"""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from mlreduce.datasets.catalogue import catalogue

SOFTWARE = "mlreduce"
TESTS = "demsar2006comparisons benavoli2017bayesian"

_START = re.compile(r"@\w+\s*[{(]\s*([^\s,{}]+)\s*,")


@cache
def _known() -> dict[str, str]:
    listed = Path(__file__).with_name("references.bib").read_text(encoding="ascii")
    return {key: entry for entry, key in re.findall(r"(?ms)^(@\w+\{(\w+),.*?^\})", listed)}


def _ours(text: str) -> dict[str, str]:
    return {key: _known()[key] for key in text.split()} if {*text.split()} <= {*_known()} else {}


def _pasted(text: str) -> dict[str, str]:
    entries = {}
    for entry in re.split(r"(?<=[})])\s*(?=@\w+\s*[{(])", text):
        start = _START.match(entry)
        # An entry that is left open would swallow those that follow it.
        if not start or entry.count("{") != entry.count("}"):
            return {}
        entries[start[1]] = entry
    return entries


def _note(text: str) -> dict[str, str]:
    from mlreduce.report.latex import latex_text  # imports pandas

    # BibTeX counts even an escaped brace.
    note = latex_text(text).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
    key = f"note{sha256(note.encode()).hexdigest()[:8]}"
    # Without an author, styles sort and label an entry by its field `key`.
    return {key: f"@misc{{{key},\n  key = {{{key}}},\n  note = {{{note}}},\n}}"}


def _entries(citation: str) -> dict[str, str]:
    text = citation.strip()
    return (_ours(text) or _pasted(text) or _note(text)) if text else {}


def keys(citation: str) -> list[str]:
    """The keys under which `bibtex` lists this citation. An empty one has none."""
    return list(_entries(citation))


def as_text(citation: str) -> list[str]:
    """Our entries as a list of references would print them. Any other citation stays as it is."""
    from pybtex.database import parse_string
    from pybtex.style.formatting.plain import Style

    ours = parse_string("\n".join(_ours(citation).values()), "bibtex")
    lines = [entry.text.render_as("text") for entry in Style().format_bibliography(ours)]
    return lines or [citation] * bool(citation)


def dataset_citation(name: str) -> str:
    """The citation of a catalogued dataset, or "" for own and generated data."""
    entry = catalogue().get(name)
    return entry.citation if entry else ""


def bibtex(citations: Iterable[str]) -> str:
    """The text of a .bib file that has each entry once, in the order of first mention."""
    found: dict[str, str] = {}
    for citation in citations:
        for key, entry in _entries(citation).items():
            # BibTeX takes keys that differ only in case for the same.
            if found.setdefault(key.lower(), entry) != entry:
                warnings.warn(f"Two citations have the key {key}; the first is kept.", stacklevel=2)
    return "\n".join(f"{entry}\n" for entry in found.values())
