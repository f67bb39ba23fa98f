"""Which columns are labels, tags, nominal or left out."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from mlreduce.datasets.options import Options, label_file
from mlreduce.datasets.readers.cells import folded
from mlreduce.datasets.readers.faults import Fault, reading, shown
from mlreduce.datasets.readers.limits import LIMITS, check_limit
from mlreduce.datasets.readers.text import open_member, zip_members
from mlreduce.errors import unknown


@dataclass
class Roles:
    """Column numbers. `labels` is empty if the labels come from a column of `tags`."""

    labels: list[int]
    tags: int | None
    features: list[int]
    nominal: set[int]


def loose(name: str) -> str:
    """A name without what programs and people change: case, spacing and escapes."""
    return folded(name.replace("\\", ""))


def _find(wanted: Iterable[str], names: Sequence[str], purpose: str, line: int | None) -> list[int]:
    exact = {name: index for index, name in enumerate(names)}
    similar: dict[str, list[int]] = defaultdict(list)
    found = []
    for name in wanted:
        if name not in exact and not similar:
            for index, candidate in enumerate(names):
                similar[loose(candidate)].append(index)
        matches = [exact[name]] if name in exact else similar[loose(name)]
        if len(matches) != 1:
            raise Fault(f"no column for {purpose}. {unknown('column', name, names)}", line)
        found.append(matches[0])
    return list(dict.fromkeys(found))


def _xml_names(stream: IO[bytes]) -> list[str]:
    content = stream.read(LIMITS["bytes of XML"] + 1)
    check_limit("bytes of XML", len(content))
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise Fault(f"the label file is not valid XML ({error}).") from None
    names = [label.get("name", "") for label in root.iterfind(".//{*}label")]
    if not names or not all(names):
        raise Fault('the label file needs a <label name="…"> for each label.')
    return names


def _mulan_labels(path: Path, options: Options) -> list[str] | None:
    if xml := label_file(path, options):
        with reading(xml), xml.open("rb") as stream:
            return _xml_names(stream)
    if options.labels is None and path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            if len(members := zip_members(archive, (".xml",))) == 1:
                with open_member(archive, members[0]) as packed:
                    return _xml_names(packed)
    return None


def _counted(count: int, columns: Sequence[int], line: int | None) -> list[int]:
    """The first columns, or the last if the count is negative, as in MEKA."""
    if not 0 < abs(count) < len(columns):
        raise Fault(f"cannot take {abs(count)} labels from {len(columns)} columns.", line)
    return list(columns[:count] if count > 0 else columns[count:])


def _label_columns(
    path: Path, options: Options, names: Sequence[str], kept: list[int], line: int | None
) -> list[int]:
    wanted = options.labels
    if listed := _mulan_labels(path, options):
        return sorted(_find(listed, names, "a label of the XML file", line))
    if isinstance(wanted, int):
        return _counted(wanted, kept, line)
    if isinstance(wanted, str) and wanted.endswith("*"):
        prefix = wanted[:-1].casefold()
        if matches := [index for index in kept if names[index].casefold().startswith(prefix)]:
            return matches
        raise Fault(f"no column name starts with {shown(wanted[:-1])}.", line)
    return _find([wanted] if isinstance(wanted, str) else wanted or [], names, "a label", line)


def _stated(labels: Sequence[int] | int, width: int) -> list[int]:
    return _counted(labels, range(width), None) if isinstance(labels, int) else list(labels)


def assign_roles(
    path: Path,
    options: Options,
    names: Sequence[str],
    stated_labels: Sequence[int] | int = (),
    ignored: Iterable[int] = (),
    line: int | None = None,
) -> Roles:
    """The options come first, then an XML file, then the labels (or count) the file states."""
    dropped = {*ignored, *_find(options.drop, names, "drop", line)}
    kept = [index for index in range(len(names)) if index not in dropped]
    tags = _find([options.tags], names, "tags", line)[0] if options.tags else None
    labels: list[int] = []
    if tags is None:
        labels = _label_columns(path, options, names, kept, line)
        labels = labels or _stated(stated_labels, len(names))
        labels = [index for index in labels if index not in dropped]
        if not labels:
            raise Fault(
                "nothing says which columns are labels. Set labels to their names, a prefix "
                "such as 'tag_*', a count or a Mulan XML file; or set tags to a column of tags."
            )
    taken = {*labels, tags}
    features = [index for index in kept if index not in taken]
    return Roles(labels, tags, features, set(_find(options.nominal, names, "nominal", line)))
