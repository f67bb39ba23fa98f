"""Write a dataset, whole or not at all, in the format that the file's suffix names."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np
from scipy.sparse import issparse

from mlreduce.datasets import writers
from mlreduce.datasets.dataset import Dataset, save_dataset
from mlreduce.datasets.readers.faults import Fault, reading, shown
from mlreduce.datasets.readers.limits import LIMITS
from mlreduce.datasets.readers.mulan import xml_names
from mlreduce.errors import InputError
from mlreduce.files import atomic

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".arff", *_SEPARATORS, ".svm", ".svmlight", ".libsvm", ".npz")
_UNWRITABLE = re.compile(r"\A\Z|[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def written_files(path: Path) -> list[Path]:
    """The files that `save` may write for this name. Refuses a name that it cannot take."""
    if path.suffix not in _SUFFIXES:
        raise InputError(f"{path}: the suffix must be one of {', '.join(_SUFFIXES)}.")
    if path.is_dir():
        raise InputError(f"{path}: is a folder.")
    return [path, path.with_suffix(".xml")] if path.suffix == ".arff" else [path]


def _check_content(data: Dataset) -> None:
    rows, names = data.X.shape[0], (len(data.feature_names), len(data.label_names))
    if data.X.shape != (rows, names[0]) or data.Y.shape not in ((rows, names[1]), (rows, 0)):
        raise Fault(
            f"X of shape {data.X.shape} and Y of shape {data.Y.shape} do not fit "
            f"{names[0]} feature names and {names[1]} label names."
        )
    if not np.isin(data.Y, (0, 1)).all():
        raise Fault("Y must hold only 0 and 1.")


def _check_column_names(data: Dataset) -> None:
    for name, count in Counter([*data.feature_names, *data.label_names]).items():
        if count > 1:
            raise Fault(f"two columns would be named {shown(name)}. Rename one, or save as .npz.")
        if _UNWRITABLE.search(name):
            raise Fault(f"this format cannot hold the name {shown(name)}. Save as .npz.")


def _needs_xml(data: Dataset, arff: Path, xml: Path) -> bool:
    """An XML file that is there already may serve other files, such as a training part."""
    if not xml.exists():
        return True
    try:
        with xml.open("rb") as stream:
            if set(xml_names(stream)) == set(data.label_names):
                return False
        if arff.exists():
            return True
    except Fault:
        pass
    raise Fault(f"its labels would overwrite {xml}, which is another file's. Choose another name.")


@contextmanager
def _text_file(path: Path) -> Iterator[TextIO]:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def _save_arff(data: Dataset, path: Path, sparse: bool) -> None:
    _, xml = written_files(path)
    with ExitStack() as files:
        if _needs_xml(data, path, xml):
            writers.write_mulan_xml(
                labels := files.enter_context(_text_file(xml)), data.label_names
            )
            labels.flush()  # a full disk must show before either file is replaced
        writers.write_arff(files.enter_context(_text_file(path)), data, path.stem, sparse)


def _save_csv(data: Dataset, path: Path) -> None:
    if 2 * len(data.Y) * (len(data.feature_names) + len(data.label_names)) > LIMITS["bytes"]:
        raise Fault("with every zero written out, it would be too large to load. Save as .arff.")
    with _text_file(path) as stream:
        writers.write_csv(stream, data, _SEPARATORS[path.suffix])


def save(data: Dataset, path: str | Path, *, sparse: bool | None = None) -> None:
    """Write a dataset to a file, with the labels after the features.

    Parameters
    ----------
    data : Dataset
        What to write.
    path : str or Path
        Its suffix chooses the format: .arff (with a Mulan .xml beside it), .csv, .tsv, .svm or
        .npz. Only .npz keeps what `load(like=...)` needs to read raw categories and texts.
    sparse : bool, optional
        For ARFF only: whether rows leave out their zeros. By default they do if `data.X` is sparse.

    Raises
    ------
    InputError
        If the format cannot hold the dataset, or the file cannot be written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import mlreduce as mr
    >>> with TemporaryDirectory() as folder:
    ...     mr.save(mr.fetch("generated-dense"), f"{folder}/copy.arff")
    ...     mr.load(f"{folder}/copy.arff")
    Dataset(150 rows, 12 inputs, 4 labels)
    """
    if not isinstance(data, Dataset):
        raise InputError(f"save takes a Dataset and then a path, not a {type(data).__name__}.")
    file = written_files(Path(path).expanduser())[0]
    suffix = file.suffix
    with reading(file):
        _check_content(data)
        if sparse is not None and suffix != ".arff":
            raise Fault("sparse applies only to ARFF files.")
        if suffix == ".npz":
            save_dataset(file, data)
        elif suffix == ".arff":
            _check_column_names(data)
            _save_arff(data, file, issparse(data.X) if sparse is None else sparse)
        elif suffix in _SEPARATORS:
            _check_column_names(data)
            _save_csv(data, file)
        elif data.labelled:
            with _text_file(file) as stream:
                writers.write_svmlight(stream, data)
        else:
            raise Fault("svmlight cannot say that the labels are unknown. Save as .arff.")
