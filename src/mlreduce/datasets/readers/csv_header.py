"""Finding the separator and the header of a CSV file, below any title lines."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mlreduce.datasets.options import Options
from mlreduce.datasets.quoting import unguarded
from mlreduce.datasets.readers.cells import are_positions, is_missing, loose, truth
from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.limits import LIMITS, check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.roles import Roles, assign_roles
from mlreduce.datasets.readers.table import check_names
from mlreduce.datasets.readers.text import text_lines

Record = tuple[int, list[str]]  # its first line, and its cells
Candidate = tuple[tuple[bool, int], str, Record]  # how well a separator fits, it, and the header
# Of two that fit equally, the comma loses: it also occurs in numbers and lists of tags.
_SEPARATORS = "\t;|,"
SAMPLE_RECORDS = 30
_SAMPLE_CELLS = 2_000_000


class _BadQuote(Fault):
    pass


@contextmanager
def long_cells() -> Iterator[None]:
    """A cell may be a whole document. The limit is the whole process's, so it is restored."""
    before = csv.field_size_limit(LIMITS["bytes in a line"])
    try:
        yield
    finally:
        csv.field_size_limit(before)


def csv_reader(lines: Iterable[str], separator: str, quotes: bool) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )


def bad_quote(error: csv.Error, line: int) -> Fault:
    if "field limit" in str(error):
        cause = f"a cell has over {csv.field_size_limit():,} characters, or an open quote."
        return _BadQuote(cause, line)
    advice = "If quotes are only text here, set quotes to false."
    return _BadQuote(f"a quote is misplaced or never closed ({error}). {advice}", line)


def _records(path: Path, options: Options, separator: str) -> Iterator[Record]:
    """The rows that hold anything."""
    lines = islice(text_lines(path, options), options.skip_lines, None)
    reader = csv_reader(lines, separator, options.quotes is not False)
    line = options.skip_lines + 1
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            if any(stripped) or cells == [""]:  # as "", the empty cell of a single column
                yield line, stripped
            line = options.skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise bad_quote(error, line) from None


def _sample(path: Path, options: Options, separator: str) -> list[Record]:
    sample: list[Record] = []
    try:
        for line, cells in islice(_records(path, options, separator), SAMPLE_RECORDS):
            check_limit("columns", len(cells), line)
            sample.append((line, cells))
            if len(cells) * len(sample) > _SAMPLE_CELLS:
                break
    except _BadQuote:  # as under any wrong separator; a real fault recurs when the rows are read
        if separator == "\t" and options.quotes is None:
            literal = _sample(path, replace(options, quotes=False), separator)
            return sample[:1] + literal[len(sample[:1]) :]
    return sample


def line_after(lines: list[str], header: int, separator: str, options: Options) -> int:
    """A quoted name may take several lines."""
    reader = csv_reader(islice(lines, header - 1, None), separator, options.quotes is not False)
    try:
        next(reader)
    except csv.Error:
        return header + 1
    return header + reader.line_num


def saved_names(path: Path, options: Options) -> list[str]:
    """The header, if the file is as `save` writes it: names in quotes, above bare numbers."""
    lines = text_lines(path, options)
    if not (first := next(lines, "")).startswith('"'):
        return []
    separator = "\t" if '"\t"' in first else ","
    with suppress(csv.Error):
        names = next(csv_reader(chain([first], lines), separator, quotes=True))
        if not any('"' in row or (separator == "\t" and "," in row) for row in lines):
            return list(map(unguarded, names))
    return []


def _usual_width(sample: list[Record]) -> tuple[int, int]:
    """How many rows have the commonest number of cells above one, and that number."""
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def names_what_is_wanted(cells: Iterable[str], request: Request) -> bool:
    names = set(map(loose, cells))
    wanted = list(request.tags) or request.labels
    if (layout := request.layout) and request.part != "labels":
        wanted = [column.name for column in layout.inputs]
    elif request.part == "features":
        wanted = [*request.text, *request.nominal]
    if isinstance(wanted, str) and wanted.endswith("*"):
        return any(name.startswith(loose(wanted[:-1])) for name in names)
    listed = [wanted] if isinstance(wanted, str) else wanted if isinstance(wanted, list) else []
    return bool(listed) and names.issuperset(map(loose, listed))


def header_record(sample: list[Record], request: Request) -> tuple[bool, Record]:
    """The first row that names the wanted columns, or else that is too full to be a title."""
    _, width = _usual_width(sample)
    # As ",text", a header of one name follows the unnamed column of row names.
    full = [
        (line, cells)
        for line, cells in sample
        if (sum(map(bool, cells)) > 1 and 2 * len(cells) > width)
        or (width == len(cells) == 2 and cells[1])
    ]
    naming = [row for row in full or sample if names_what_is_wanted(row[1], request)]
    if naming and request.header:
        return True, naming[0]
    return False, (full if full and request.header else sample)[0]


def _single_column(path: Path, request: Request, regular: bool) -> Candidate | None:
    """Texts to tag, or their tags, may be all that a file holds."""
    if request.part == "both" and request.template is None:
        return None
    separator = request.separator or ("\t" if {".tsv", ".tab"} & {*path.suffixes} else ",")
    for line, cells in _sample(path, request, separator)[:1]:
        named = names_what_is_wanted(cells, request)
        spaced = " " in cells[0] and not request.only_input  # may be several values
        if len(cells) == 1 and (named or not (regular or spaced)):
            return (named, 0), separator, (line, cells)
    return None


def _no_separator(path: Path, request: Request) -> Fault:
    if not any(line.strip(_SEPARATORS + " \n") for line in text_lines(path, request)):
        return Fault("the file is empty.")
    if not _usual_width(_sample(path, request, " "))[0] > 1:
        next(_records(path, request, request.separator or ","), None)  # may find a bad quote
    return Fault(
        "found only one column. Set separator to the character between the values, "
        "such as the space of R's write.table."
    )


def find_header(path: Path, request: Request) -> tuple[str, int, list[str]]:
    """The separator, the line of the header (or of the first row, if none), and the names."""
    candidates = []
    for separator in request.separator or _SEPARATORS:
        sample = _sample(path, request, separator)
        regular_rows, _ = _usual_width(sample)
        if regular_rows:
            named, record = header_record(sample, request)
            candidates.append(((named, regular_rows), separator, record))
    if single := _single_column(path, request, regular=bool(candidates)):
        candidates = [single]
    if not candidates:
        raise _no_separator(path, request)
    (named, _), separator, (line, cells) = max(candidates, key=lambda found: found[0])
    names = column_names(cells, line, named, request)
    if request.row_names:
        return separator, line, ["", *names] if request.header else ["", *names[:-1]]
    rows = [cells for start, cells in _sample(path, request, separator) if start > line]
    if {len(cells) for cells in rows} == {len(names) + 1} and any(cells[-1] for cells in rows):
        raise Fault(
            "the header is one name short. If the rows start with their names, as R's "
            "write.table writes them, set row_names to true. If not, look for a decimal comma.",
            line,
        )
    return separator, line, names


def column_names(cells: list[str], line: int, named: bool, request: Request) -> list[str]:
    """`named` says that the cells name the columns that are wanted."""
    if not request.header and len(cells) == 1 and request.only_input:
        return [request.only_input]
    if not request.header:
        return [f"column{index + 1}" for index in range(len(cells))]
    if not named and _looks_like_data(cells, request):
        raise Fault("this looks like data, not column names. If so, set header to false.", line)
    names = list(map(unguarded, cells))
    check_names(names, [line] * len(names))
    return names


def header_roles(path: Path, request: Request, names: list[str], line: int) -> Roles:
    unnamed = [index for index, name in enumerate(names) if not name]
    return assign_roles(path, request, names, ignored=unnamed, line=line)


def _looks_like_data(cells: list[str], request: Request) -> bool:
    """Names may be numbers, so this asks whether the label columns hold 0/1 or yes/no."""
    count, filled = request.labels, [cell for cell in cells if cell]
    if request.part != "both" and are_positions(filled):
        return False
    if not isinstance(count, int):
        # One column may well be called y.
        is_data = all(is_missing(cell) or truth(cell) is not None for cell in cells)
        return is_data and [cell.lower() for cell in cells] != ["y"]
    label_cells = filled[:count] if count > 0 else filled[count:]
    # The letters y, n, t and f are likelier names than values.
    return all(truth(cell) in (0, 1, -1) and cell.lower() not in "yntf" for cell in label_cells)
