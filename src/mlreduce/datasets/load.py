"""Read a dataset from a file of any supported format, or from a DataFrame."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scipy import sparse

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.formats import in_memory, source_name
from mlreduce.datasets.options import FORMAT_OPTIONS, Options, labels_apart, parse_options
from mlreduce.datasets.readers.assemble import assemble
from mlreduce.datasets.readers.faults import reading
from mlreduce.datasets.readers.matrices import features_like, matrices_like
from mlreduce.datasets.readers.pairs import Parsed, read_pair
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.text import check_text_size
from mlreduce.datasets.source_files import like_file
from mlreduce.errors import InputError

if TYPE_CHECKING:
    from mlreduce.datasets.originals import Originals

# Imported on first use: rdata, pandas and openpyxl each take up to a second.
_READERS = {
    "arff": ("arff", "read_arff"),
    "csv": ("delimited", "read_delimited"),
    "fasttext": ("frames", "read_fasttext"),
    "svmlight": ("svmlight", "read_svmlight"),
    "r": ("r_frames", "read_r"),
    "mat": ("matlab", "read_matlab"),
    "parquet": ("frames", "read_parquet"),
    "excel": ("excel", "read_excel"),
    "jsonl": ("frames", "read_json"),
    "numpy": ("arrays", "read_numpy"),
    "DataFrame": ("frames", "read_frame"),
    "array": ("arrays", "read_matrix"),
}


def _parse(source: Any, request: Request) -> Parsed:
    if "encoding" in FORMAT_OPTIONS[str(request.format)]:
        check_text_size(source, request)
    module, function = _READERS[str(request.format)]
    read = getattr(import_module(f"mlreduce.datasets.readers.{module}"), function)
    return (
        read(source_name(source), request, source) if in_memory(source) else read(source, request)
    )


def _request(source: Any, options: Options, given: dict[str, Any]) -> Request:
    request = Request(**vars(options))
    template = options.like
    if first := like_file(source, options, given):
        template = load(first[0], **first[1])
    request = replace(request, template=template)
    # A reader takes the decimal mark only where its file allows it.
    inherited = {
        name: value
        for name, value in request.of_template.items()
        if given.get(name) is None and name != "decimal"
    }
    return replace(request, **inherited)


def _stored_like(data: Dataset, template: Dataset) -> Dataset:
    """A model that was fitted on an array may refuse a sparse matrix."""
    X = features_like(data, template)
    if sparse.issparse(X) != sparse.issparse(template.X):
        X = X.toarray() if isinstance(X, sparse.csr_matrix) else sparse.csr_matrix(X)
    return replace(template, X=X, Y=data.Y, dropped_words=None)


def load(path: Any, labels: Any = None, **options: Any) -> Dataset:
    """Read a DataFrame or a file: ARFF, CSV, Excel, Parquet, JSON lines, svmlight and others.

    Parameters
    ----------
    path : str, Path, DataFrame or matrix
        The data. A file's suffix tells its format, unless the option `format` does.
    labels : list of str, str, int, DataFrame or matrix, optional
        Column names, a prefix such as "tag_*", a count (the first n columns, or the last if
        negative), a Mulan XML file, or a second file or frame that holds the labels. By default an
        ARFF file uses the XML file of the same stem, or else the -C in its @relation.
    **options
        `tags` names one or more columns of label names, in place of `labels`. `text` lists columns
        whose words are counted. `like` is a dataset whose features, words and labels this one gets;
        its own labels may then be absent. docs/own-data.md has all options.

    Returns
    -------
    Dataset
        Missing feature values are NaN.

    Raises
    ------
    InputError
        For any fault in the file or the options.

    Examples
    --------
    >>> import pandas as pd
    >>> import mlreduce as mr
    >>> table = pd.DataFrame({"length": [120, 45, 300], "tags": ["news;sport", "sport", "news"]})
    >>> train = mr.load(table, tags="tags")
    >>> train.label_names, train.Y.tolist()
    (['news', 'sport'], [[1, 1], [0, 1], [1, 0]])
    >>> mr.load(pd.DataFrame({"length": [80, 95]}), like=train)
    Dataset(2 rows, 1 inputs, 2 labels, all unknown)
    """
    return _load(path, {"labels": labels, **options})[0]


def load_table(path: Path, **options: Any) -> tuple[Dataset, "Originals | None"]:
    """What `load` gives; and if the file is a table with its labels, its rows as they came."""
    from mlreduce.datasets.originals import Originals

    data, request, parsed = _load(path, {"labels": None, **options})
    if isinstance(parsed, tuple) and parsed[0].original:
        return data, Originals(path, request, *parsed)
    return data, None


def _load(path: Any, given: dict[str, Any]) -> tuple[Dataset, Request, Parsed | None]:
    try:
        source = path if in_memory(path) else Path(path).expanduser()
    except TypeError:
        raise InputError(f"Give a path or a DataFrame, not a {type(path).__name__}.") from None
    request, parsed = _request(source, parse_options(source, given), given), None
    if (apart := labels_apart(source, request)) is not None:
        data = read_pair(source, apart, request, _parse)
    else:
        with reading(name := source_name(source), request.format):
            parsed = _parse(source, request)
            if isinstance(parsed, Dataset):
                data = matrices_like(parsed, request.template)
            else:
                data = assemble(name, *parsed, request)
    return _stored_like(data, request.template) if request.template else data, request, parsed
