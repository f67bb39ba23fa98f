"""One look for all figures: type, a colour and a marker for each method, notes and files."""

import io
import textwrap
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import is_color_like
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator
from matplotlib.transforms import Bbox
from PIL import Image

from mlreduce.report.study import Study

WIDTH = 7.2
GREY, FAINT = "#555555", "#dddddd"
_WARNING = "#b3261e"
_LONGEST_LABEL = 34
_NOTE_CHARACTERS_AN_INCH, _NOTE_LINE_HEIGHT = 19.5, 0.125
_WARNING_CHARACTERS_AN_INCH = 14
_RC = {
    "figure.dpi": 150,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titley": 1,  # or else each pass of the layout measures all tick labels to place it
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "text.parse_math": False,  # a dollar sign in a name is no formula
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
# For methods that declare no look; from Paul Tol's palettes.
SPARE_COLOURS = ("#004488", "#CC6677", "#228833", "#CCBB44", "#4477AA", "#994455", "#666633")
_SPARE_MARKERS = "<>dhp"


class Picture(NamedTuple):
    """A figure as PNG, with its size in pixels."""

    png: bytes
    width: int
    height_above_notes: int


@dataclass
class Plot:
    """`notes` are drawn under the figure. One without a figure has its reason as the caption."""

    caption: str
    figure: Figure | None = None
    notes: Sequence[str] = ()
    title: str = ""
    warning: str = ""

    @cached_property
    def _with_foot(self) -> tuple[Figure, float]:
        return _add_foot(self)

    @cached_property
    def picture(self) -> Picture:
        with styled():
            figure, foot = self._with_foot
            width, height = (figure.get_size_inches() - (0, foot)) * figure.dpi
            return Picture(as_png(figure), int(width), int(height))


def styled() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _RC])


def look(study: Study, method: str) -> dict[str, Any]:
    code = zlib.crc32(method.encode())
    spare = SPARE_COLOURS[code % len(SPARE_COLOURS)], _SPARE_MARKERS[code % len(_SPARE_MARKERS)]
    colour, marker = study.look(method) or spare
    # A slip in a user's look should not cost the report of a finished study.
    return {
        "color": colour if is_color_like(colour) else spare[0],
        "marker": marker if marker in Line2D.markers else spare[1],
    }


def short(label: str, longest: int = _LONGEST_LABEL) -> str:
    text = " ".join(label.split())
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def panels(count: int, columns: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    """`count` axes in rows of `columns`, each row `height` inches high."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, rows * height), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def legend(
    study: Study, figure: Figure, labels: Mapping[str, str], line: Literal["-", ""] = "-"
) -> None:
    """A legend above the panels, from method ids to their labels."""
    handles = [Line2D([], [], linestyle=line, **look(study, method)) for method in labels]
    legend_of(figure, handles, labels.values())


def legend_of(figure: Figure, handles: Sequence[Any], labels: Iterable[str]) -> None:
    texts = [short(label) for label in labels]
    columns = min(len(texts), 118 // (max(map(len, texts)) + 7))
    rows = -(-len(texts) // columns)
    figure.legend(handles, texts, loc="outside upper center", ncols=-(-len(texts) // rows))
    figure.set_figheight(figure.get_figheight() + 0.16 * rows + 0.1)


def log_axis(axes: Axes, which: str = "x") -> None:
    """Call after plotting: a short range gets ticks between the powers of ten."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    subs = (1,) if high > 60 * low else (1, 3) if high > 8 * low else (1, 2, 3, 5, 7)
    axis.set_major_locator(LogLocator(subs=subs, numticks=6))
    axis.set_major_formatter(lambda value, _: f"{value:,g}")
    axis.set_minor_locator(NullLocator())


def annotated(plot: Plot) -> Figure:
    """The plot's figure, made taller to hold the warning and the notes."""
    return plot._with_foot[0]


def _add_foot(plot: Plot) -> tuple[Figure, float]:
    figure, notes = plot.figure, list(plot.notes)
    if figure is None:
        figure = Figure(figsize=(WIDTH, 0.05))
        notes = [f"{plot.title}. {plot.caption}"]
    width = int(figure.get_figwidth() * _NOTE_CHARACTERS_AN_INCH)
    lines = [line for note in notes for line in textwrap.wrap(note, width, break_on_hyphens=False)]
    notes_height = _NOTE_LINE_HEIGHT * len(lines) + 0.06
    warning = textwrap.wrap(plot.warning, int(figure.get_figwidth() * _WARNING_CHARACTERS_AN_INCH))
    added = notes_height + 0.04 + 0.16 * len(warning)
    height = figure.get_figheight() + added
    figure.set_figheight(height)
    figure.set_layout_engine(
        ConstrainedLayoutEngine(rect=(0, added / height, 1, 1 - added / height))
    )
    figure.text(0.008, 0.04 / height, "\n".join(lines), size=6.5, color=GREY, va="bottom")
    figure.text(
        0.008, notes_height / height, "\n".join(warning), color=_WARNING, weight="bold", va="bottom"
    )
    return figure, added


def as_png(figure: Figure) -> bytes:
    """A palette image, at a third of the size. The layout is then kept for the PDF."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    # With any engine, even "none", saving would draw the figure twice.
    figure.set_layout_engine(None)
    # The layout's last bits differ from run to run, and would show in the PDF.
    for axes in figure.axes:
        axes.set_position(Bbox(axes.get_position(original=True).get_points().round(8)))
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    image = Image.fromarray(pixels).quantize(128, Image.Quantize.FASTOCTREE)
    # Quantising averages the white ground with its neighbours.
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) > 250] = 255
    image.putpalette(palette.astype(np.uint8).tobytes())
    stream = io.BytesIO()
    image.save(stream, "png", dpi=(figure.dpi, figure.dpi))
    return stream.getvalue()


def as_pdf(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="pdf", metadata={"CreationDate": None})
    return stream.getvalue()
