"""What a paper adds to the report. Rules import this, so code is named here and loaded later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

SUFFIXES = {"tables": ("csv", "md", "tex"), "figures": ("pdf", "png")}


class Output(NamedTuple):
    """`maker` names a function, which is called with a study and `arguments`."""

    name: str
    title: str
    kind: str
    maker: str
    arguments: tuple[Any, ...]
    chapter: "Chapter"

    @property
    def section(self) -> str:
        return self.name.partition("_")[0]

    def file(self, suffix: str) -> str:
        return f"{self.kind}/{self.name}.{suffix}"

    def make(self, study: Any) -> Any:
        return resolve_name(self.maker)(study.seen_by(self.chapter), *self.arguments)


@dataclass(eq=False)
class Chapter:
    """The outputs of one package, which may also hold three modules of fixed names.

    `claims.py` has `CLAIMS`, and `findings.py` has `FINDINGS`. `printed.py` has `datasets()`,
    those of the paper, and `numbers()`.

    place: chapters stand in the report in this order.
    sections: headings, by the first word of their outputs' names.
    notebooks: titles, by file name.
    introduction, link: the paper in one sentence, and its address.
    remarks: by method, what to say of it after its label, wherever it appears in this chapter.
    page: its page's file name without .html; by default the package's. Chapters may share one.
    question: what the front page asks of it. `ANSWERS` in its findings are tried in turn.
    title: its page's short title; by default the heading of its first section.
    """

    package: str
    place: int
    sections: Mapping[str, str]
    notebooks: Mapping[str, str] = field(default_factory=dict)
    introduction: str = ""
    link: str = ""
    remarks: Mapping[str, str] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list, repr=False)
    page: str = ""
    title: str = ""
    question: str = ""

    @property
    def file(self) -> str:
        return f"{self.page or self.package.rpartition('.')[2]}.html"

    def table(self, name: str, title: str, maker: str, *arguments: Any) -> None:
        """`maker` is "module:function" under report/tables/, or ".module:function" here."""
        self._add("tables", name, title, maker, arguments)

    def figure(self, name: str, title: str, maker: str, *arguments: Any) -> None:
        """`maker` is "module:function" under report/figures/, or ".module:function" here."""
        self._add("figures", name, title, maker, arguments)

    def _add(self, kind: str, name: str, title: str, maker: str, arguments: tuple) -> None:
        home = self.package if maker.startswith(".") else f"{__package__}.{kind}."
        self.outputs.append(Output(name, title, kind, home + maker, arguments, self))

    def module(self, name: str) -> ModuleType | None:
        path = f"{self.package}.{name}"
        return import_module(path) if self.package and find_spec(path) else None

    @property
    def datasets(self) -> Sequence[str]:
        printed = self.module("printed")
        return printed.datasets() if printed else ()
