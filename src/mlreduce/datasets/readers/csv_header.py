"""Finding the separator and the header of a CSV file, below any title lines."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.cells import is_missing, truth
from mlreduce.datasets.readers.faults import Fault
from mlreduce.datasets.readers.limits import check_limit
from mlreduce.datasets.readers.roles import loose
from mlreduce.datasets.readers.table import check_names
from mlreduce.datasets.readers.text import text_lines

Record = tuple[int, list[str]]  # its first line, and its cells
# Of two that fit equally, the comma loses: it also occurs in numbers and lists of tags.
_SEPARATORS = "\t;|,"
_SAMPLE_RECORDS = 30
_SAMPLE_CELLS = 2_000_000


class _BadQuote(Fault):
    pass


def records(path: Path, options: Options, separator: str) -> Iterator[Record]:
    """The rows that hold anything."""
    lines = islice(text_lines(path, options), options.skip_lines, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = options.skip_lines + 1
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield line, stripped
            line = options.skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise _BadQuote(f"a quote is misplaced or never closed ({error}).", line) from None


def _sample(path: Path, options: Options, separator: str) -> list[Record]:
    sample: list[Record] = []
    try:
        for line, cells in islice(records(path, options, separator), _SAMPLE_RECORDS):
            check_limit("columns", len(cells), line)
            sample.append((line, cells))
            if len(cells) * len(sample) > _SAMPLE_CELLS:
                break
    except _BadQuote:
        pass  # as under any wrong separator; a real fault recurs when the rows are read
    return sample


def _usual_width(sample: list[Record]) -> tuple[int, int]:
    """How many rows have the commonest number of cells above one, and that number."""
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _names_a_label(cells: Iterable[str], options: Options) -> bool:
    wanted = options.tags or options.labels
    names = set(map(loose, cells))
    if isinstance(wanted, str) and wanted.endswith("*"):
        return any(name.startswith(loose(wanted[:-1])) for name in names)
    listed = [wanted] if isinstance(wanted, str) else wanted if isinstance(wanted, list) else []
    return bool(listed) and names.issuperset(map(loose, listed))


def _header_record(sample: list[Record], options: Options) -> tuple[bool, Record]:
    """The first row that names the labels, or else that is too full to be a title."""
    _, width = _usual_width(sample)
    full = [row for row in sample if sum(map(bool, row[1])) > 1 and 2 * len(row[1]) > width]
    naming = [row for row in full if _names_a_label(row[1], options)]
    if naming and options.header:
        return True, naming[0]
    return False, (full if full and options.header else sample)[0]


def find_header(path: Path, options: Options) -> tuple[str, int, list[str]]:
    """The separator, the line of the header (or of the first row, if none), and the names."""
    candidates = []
    for separator in options.separator or _SEPARATORS:
        sample = _sample(path, options, separator)
        regular_rows, _ = _usual_width(sample)
        if regular_rows:
            names_labels, record = _header_record(sample, options)
            candidates.append(((names_labels, regular_rows), separator, record))
    if not candidates:
        if next(records(path, options, options.separator or ","), None) is None:
            raise Fault("the file is empty.")
        raise Fault("found only one column. Set separator to the character between the values.")
    (names_labels, _), separator, (line, names) = max(candidates, key=lambda found: found[0])
    if not options.header:
        return separator, line, [f"column{index + 1}" for index in range(len(names))]
    if not names_labels and _looks_like_data(names, options):
        raise Fault("this looks like data, not column names. If so, set header to false.", line)
    check_names(names, [line] * len(names))
    return separator, line, names


def _looks_like_data(cells: list[str], options: Options) -> bool:
    """Names may be numbers, so this asks whether the label columns hold 0/1 or yes/no."""
    count = options.labels
    if not isinstance(count, int):
        return all(is_missing(cell) or truth(cell) is not None for cell in cells)
    filled = [cell for cell in cells if cell]
    label_cells = filled[:count] if count > 0 else filled[count:]
    # The letters y, n, t and f are likelier names than values.
    return all(truth(cell) in (0, 1, -1) and cell.lower() not in "yntf" for cell in label_cells)
