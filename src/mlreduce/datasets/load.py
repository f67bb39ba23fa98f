"""Read a dataset from a file of any supported format."""

from pathlib import Path
from typing import Any

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.options import Options, parse_options
from mlreduce.datasets.readers.arff import read_arff
from mlreduce.datasets.readers.delimited import read_delimited
from mlreduce.datasets.readers.faults import reading
from mlreduce.datasets.readers.matlab import read_matlab
from mlreduce.datasets.readers.svmlight import read_svmlight


def _read_r(path: Path, options: Options) -> Dataset:
    from mlreduce.datasets.readers.r_frames import read_r  # rdata takes a second to import

    return read_r(path, options)


_READERS = {
    "arff": read_arff,
    "csv": read_delimited,
    "svmlight": read_svmlight,
    "r": _read_r,
    "mat": read_matlab,
}


def load(path: str | Path, labels: Any = None, **options: Any) -> Dataset:
    """Read an ARFF, CSV, TSV, svmlight, R (.rda, .rds) or MATLAB file.

    `labels` is a list of column names, a prefix such as "tag_*", a count (the first n columns,
    or the last if negative) or a Mulan XML file. By default an ARFF file uses the XML file of
    the same stem, or else the -C in its @relation. docs/own-data.md has the other options.

    Missing feature values are NaN. Any fault in the file or the options raises InputError.
    """
    file = Path(path).expanduser()
    parsed = parse_options(file, {"labels": labels, **options})
    with reading(file):
        return _READERS[str(parsed.format)](file, parsed)
