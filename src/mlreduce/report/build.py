"""Make the outputs of a study, and write them."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlreduce.errors import unknown
from mlreduce.files import require_replaceable, write_output
from mlreduce.migrations.folders import adopt_report
from mlreduce.report import notes, site
from mlreduce.report.figures import style
from mlreduce.report.figures.style import Plot
from mlreduce.report.formats import as_csv, as_markdown
from mlreduce.report.latex import as_latex
from mlreduce.report.outputs import FILES, OUTPUTS, PAGE, WITH_NOTEBOOKS
from mlreduce.report.printed import printed_study
from mlreduce.report.study import NotApplicable, Study, load_study
from mlreduce.report.table import Table


class Made(NamedTuple):
    """An output, and the content of its files by suffix."""

    item: Table | Plot
    files: dict[str, bytes]


def made(
    study: Study, title: str, kind: type[Table | Plot], maker: Callable[[], Table | Plot]
) -> Table | Plot:
    """What `maker` gives, with its title. If it does not apply, its caption says why."""
    try:
        with style.styled():
            item = maker()
    except NotApplicable as reason:
        item = kind(f"Not available. {reason}")
    caption = notes.captioned(item.caption, item.notes)
    return replace(item, title=title, caption=caption, warning=notes.origin(study))


def make(study: Study, name: str) -> Table | Plot:
    """One output of `outputs.OUTPUTS`."""
    if name not in OUTPUTS:
        raise unknown("output", name, OUTPUTS)
    output = OUTPUTS[name]
    kind = Table if output.kind == "tables" else Plot
    return made(study, output.title, kind, lambda: output.make(study))


def write_files(name: str, item: Table | Plot, out: Path) -> Made:
    """Write a table to `out`/tables/, or a figure to `out`/figures/, in each of its formats."""
    if isinstance(item, Table):
        texts = {"csv": as_csv(item), "md": as_markdown(item), "tex": as_latex(item, f"tab:{name}")}
        kind, files = "tables", {suffix: text.encode() for suffix, text in texts.items()}
    else:
        with style.styled():
            files = {"png": item.picture.png, "pdf": style.as_pdf(style.annotated(item))}
        kind = "figures"
    for suffix, content in files.items():
        write_output(out / kind / f"{name}.{suffix}", content)
    return Made(item, files)


def write_item(study: Study, name: str, out: Path) -> Made:
    return write_files(name, make(study, name), out)


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Figures are millions of objects that all live to the end, so searching them is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting_garbage()
def write_report(study: Study, out: Path) -> Path:
    """Write all of `outputs.FILES` under `out`, the front page last, and return its path."""
    adopt_report(out, WITH_NOTEBOOKS)
    require_replaceable(out / name for name in FILES)
    items = {name: write_item(study, name, out).item for name in OUTPUTS}
    for file, html in site.pages(study, items).items():
        write_output(out / file, html)
    return out / PAGE


def build_report(scores: Path, out: Path) -> Path:
    """The report on a folder of scores."""
    return write_report(load_study(Path(scores)), Path(out))


def build_printed_report(out: Path) -> Path:
    """The same report, from the numbers printed in the papers alone."""
    return write_report(printed_study(), Path(out))
