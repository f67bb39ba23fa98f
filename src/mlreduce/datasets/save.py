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
from mlreduce.datasets.dataset import Dataset, save_dataset, without_words
from mlreduce.datasets.formats import suffix_format
from mlreduce.datasets.readers.faults import Fault, reading, shown
from mlreduce.datasets.readers.limits import LIMITS
from mlreduce.datasets.readers.mulan import xml_names
from mlreduce.datasets.source_files import xml_candidates
from mlreduce.errors import InputError
from mlreduce.files import atomic

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".arff", *_SEPARATORS, ".svm", ".svmlight", ".libsvm", ".npz")
_UNWRITABLE = re.compile(r"\A\Z|[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def possible_files(path: Path) -> list[Path]:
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


def _would_read(arff: Path, xml: Path) -> bool:
    """Whether that file takes its labels from this XML file, once it exists."""
    if suffix_format(arff) != "arff" and arff.suffix.lower() != ".zip":
        return False
    return (
        next((each for each in xml_candidates(arff) if each == xml or each.is_file()), None) == xml
    )


def _names_in(xml: Path) -> list[str]:
    try:
        with xml.open("rb") as stream:
            return xml_names(stream)
    except Fault:
        return []


def written_files(data: Dataset, path: Path) -> list[Path]:
    """The files that `save` writes. An XML file never changes how another file is read."""
    files = possible_files(path)
    if len(files) == 1:
        return files
    xml = files[1]
    present = next(filter(Path.is_file, xml_candidates(path)), None)
    names = _names_in(present) if present else []
    fits = {*names} == {*data.label_names}
    others = [file for file in path.parent.glob("*") if file != path and _would_read(file, xml)]
    if (fits and xml.exists()) or (others and (fits or not present)):
        return [path]  # its @relation names the labels too
    if others:
        cause = f"would change those of {others[0]}"
    elif not xml.exists() or (path.exists() and _is_as_saved(xml, names)):
        return files
    else:
        cause = f"would overwrite {xml}, which was not saved with it"
    raise InputError(f"{path}: its labels {cause}. Choose another name.")


def _is_as_saved(xml: Path, names: list[str]) -> bool:
    return not xml.is_symlink() and xml.read_bytes() == writers.mulan_xml(names).encode()


@contextmanager
def _text_file(path: Path) -> Iterator[TextIO]:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def _save_arff(data: Dataset, path: Path, sparse: bool) -> None:
    with ExitStack() as files:
        for xml in written_files(data, path)[1:]:
            labels = files.enter_context(_text_file(xml))
            labels.write(writers.mulan_xml(data.label_names))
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
    file = possible_files(Path(path).expanduser())[0]
    suffix = file.suffix
    with reading(file):
        _check_content(data)
        data = without_words(data, data.dropped_words)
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
