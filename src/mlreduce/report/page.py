"""Tables and figures as an HTML page that needs no other file."""

import base64
import gzip
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from mlreduce.report.chapter import SUFFIXES
from mlreduce.report.figures.style import Plot
from mlreduce.report.notes import Budgets
from mlreduce.report.table import Table

Items = Mapping[str, Table | Plot]


class Caveats(NamedTuple):
    """`shared` stand at the foot of the page. By item: its `own`, and the `numbers` of the rest."""

    shared: list[str]
    own: dict[str, list[str]]
    numbers: dict[str, list[int]]


def _with_budgets_merged(by_item: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Items name different searches, and one note can name them all unless a budget differs."""
    agreed, merged = dict[str, int](), set()
    for note in (note for notes in by_item.values() for note in notes):
        if isinstance(note, Budgets) and note.by_label | agreed == agreed | note.by_label:
            agreed |= note.by_label
            merged.add(note)
    return {
        name: list(dict.fromkeys(Budgets.of(agreed) if note in merged else note for note in notes))
        for name, notes in by_item.items()
    }


def gather(by_item: Mapping[str, Sequence[str]]) -> Caveats:
    held = _with_budgets_merged(by_item)
    uses = Counter(note for notes in held.values() for note in notes)
    shared = [note for note, count in uses.items() if count > 1]
    own = {name: [note for note in notes if uses[note] == 1] for name, notes in held.items()}
    numbers = {
        name: [number for number, note in enumerate(shared, start=1) if note in notes]
        for name, notes in held.items()
    }
    return Caveats(shared, own, numbers)


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} hours" if seconds >= 3600 else f"{seconds / 60:.1f} minutes"


def _as_yaml(value: Any) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _as_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


@lru_cache(maxsize=2)
def _packed(text: str) -> str:
    """For `unpack` in leaderboard.js."""
    return _as_base64(gzip.compress(text.encode(), compresslevel=6, mtime=0))


def is_available(item: Table | Plot) -> bool:
    return not item.body.empty if isinstance(item, Table) else item.figure is not None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("mlreduce.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"yaml": _as_yaml, "duration": _duration, "base64": _as_base64}
    environment.filters["packed"] = _packed
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.tests |= {"available": is_available, "table": lambda item: isinstance(item, Table)}
    return environment


def render(template: str, items: Items, **values: Any) -> str:
    """A template that shows `items`, with each of their notes once."""
    notes = {
        name: item.footnotes if isinstance(item, Table) else item.notes
        for name, item in items.items()
    }
    shown = {"items": items, "caveats": gather(notes), "suffixes": SUFFIXES, "linked": True}
    return _environment().get_template(template).render(shown | values)


def single_page(title: str, introduction: str, items: Items, linked: bool = False) -> str:
    """The HTML of a page that stands alone. All text is escaped.

    `items` are tables and figures with their titles, by name. With `linked`, each links to the
    files that `build.write_files` writes beside the page.
    """
    warning = " ".join(dict.fromkeys(item.warning for item in items.values() if item.warning))
    return render(
        "single.html", items, title=title, introduction=introduction, warning=warning, linked=linked
    )
