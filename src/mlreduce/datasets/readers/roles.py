"""Which columns are labels, tags, nominal, text or left out."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from mlreduce.datasets.layout import Input, Layout
from mlreduce.datasets.options import Options, label_file
from mlreduce.datasets.readers.cells import folded
from mlreduce.datasets.readers.faults import Fault, notify, reading, shown, some
from mlreduce.datasets.readers.limits import LIMITS, check_limit
from mlreduce.datasets.readers.request import Request
from mlreduce.datasets.readers.text import open_member, zip_members
from mlreduce.errors import unknown


@dataclass
class Roles:
    """Column numbers. `labels` is empty if the labels are `tags`, or are not in this file."""

    labels: list[int] = field(default_factory=list)
    tags: int | None = None
    features: list[int] = field(default_factory=list)
    nominal: set[int] = field(default_factory=set)
    text: set[int] = field(default_factory=set)
    keys: list[int] = field(default_factory=list)  # may identify the rows of two files
    like: dict[int, Input] = field(default_factory=dict)  # how a first file's columns were coded

    @property
    def used(self) -> set[int]:
        return {
            *self.features,
            *self.labels,
            *self.keys,
            *([] if self.tags is None else [self.tags]),
        }


def loose(name: str) -> str:
    """A name without what programs and people change: case, spacing and escapes."""
    return folded(name.replace("\\", ""))


def find_columns(
    wanted: Iterable[str], names: Sequence[str], purpose: str, line: int | None
) -> list[int]:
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


def are_positions(names: Iterable[str]) -> bool:
    """Whether the columns are only numbered, as pandas does it for an array."""
    return all(name == str(index) for index, name in enumerate(filter(None, names)))


def has_column(name: str, names: Iterable[str]) -> bool:
    return loose(name) in map(loose, names)


def _present(wanted: Iterable[str], names: Sequence[str]) -> list[str]:
    at_hand = set(map(loose, names))
    return [name for name in wanted if loose(name) in at_hand]


def xml_names(stream: IO[bytes]) -> list[str]:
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
            return xml_names(stream)
    if options.labels is None and path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            if len(members := zip_members(archive, (".xml",))) == 1:
                with open_member(archive, members[0]) as packed:
                    return xml_names(packed)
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
        return sorted(find_columns(listed, names, "a label of the XML file", line))
    if isinstance(wanted, int):
        return _counted(wanted, kept, line)
    if isinstance(wanted, str) and wanted.endswith("*"):
        prefix = wanted[:-1].casefold()
        if matches := [index for index in kept if names[index].casefold().startswith(prefix)]:
            return matches
        raise Fault(f"no column name starts with {shown(wanted[:-1])}.", line)
    is_file = isinstance(wanted, str) and any(map(os.path.isfile, (wanted, path.parent / wanted)))
    if is_file and not has_column(wanted := str(wanted), names):
        raise Fault(
            f"{shown(wanted)} is a file, but its suffix names no format. Rename it, as to .csv."
        )
    return find_columns(
        [wanted] if isinstance(wanted, str) else wanted or [], names, "a label", line
    )


def _stated(labels: Sequence[int] | int | Fault, width: int) -> list[int]:
    if isinstance(labels, Fault):
        raise labels
    return _counted(labels, range(width), None) if isinstance(labels, int) else list(labels)


def _features_like(roles: Roles, request: Request, names: Sequence[str], line: int | None) -> None:
    layout = request.layout
    assert request.template and layout
    for option, kinds in (
        ("text", ["words"]),
        ("nominal", ["categories", "exact categories", "yes/no"]),
    ):
        others = [each.name for each in layout.inputs if each.kind not in kinds]
        for name in _present(getattr(request, option), others):
            raise Fault(f"{shown(name)} is not {option} in the dataset that like names.")
    inputs, encoded = layout.inputs, request.template.feature_names
    if not {each.name for each in inputs} <= {*names} and {*encoded} <= {*names}:
        inputs = Layout.of_numbers(encoded).inputs  # as `save` writes them
    wanted = [each.name for each in inputs]
    roles.features = find_columns(wanted, names, "a feature of the first dataset", line)
    if len(roles.features) < len(inputs):
        raise Fault("two features of the first dataset have one column here.", line)
    roles.like = dict(zip(roles.features, inputs, strict=True))
    roles.text = {index for index, each in roles.like.items() if each.kind == "words"}
    roles.nominal = {index for index, each in roles.like.items() if each.kind != "number"}
    roles.nominal -= roles.text


def _labels_like(roles: Roles, request: Request, names: Sequence[str], line: int | None) -> None:
    """The column of tags, or every label's column, or nothing: the labels may be absent."""
    layout = request.layout
    assert request.template and layout
    wanted, taken = request.template.label_names, set(roles.features)
    found = _present(wanted, [name for index, name in enumerate(names) if index not in taken])
    new_name = request.tags != layout.options.get("tags")
    if request.tags and (new_name or has_column(request.tags, names)):
        roles.tags = find_columns([request.tags], names, "tags", line)[0]
    elif len(found) == len(wanted) or (found and not request.tags):
        roles.labels = find_columns(wanted, names, "a label of the first dataset", line)


def _roles_like(
    path: Path, request: Request, names: Sequence[str], kept: list[int], line: int | None
) -> Roles:
    layout = request.layout
    assert layout
    roles = Roles()
    if request.part != "labels":
        _features_like(roles, request, names, line)
    if request.part != "features":
        _labels_like(roles, request, names, line)
    known, used = set(map(loose, (*layout.left_out, *request.keys))), roles.used
    if new := [
        names[index] for index in kept if index not in used and loose(names[index]) not in known
    ]:
        notify(path, f"columns that the first dataset lacks are left out: {some(new)}.")
    return roles


def labels_by_position(request: Request, names: Iterable[str]) -> bool:
    unnamed = not request.header or are_positions(names)
    return request.part == "labels" and unnamed and not request.tags


def assign_roles(
    path: Path,
    request: Request,
    names: Sequence[str],
    stated_labels: Sequence[int] | int | Fault = (),
    ignored: Iterable[int] = (),
    line: int | None = None,
) -> Roles:
    """`like` comes first, then the options, an XML file, and the labels that the file states."""
    alone = request.part == "both" and request.template is None
    drop = find_columns(
        request.drop if alone else _present(request.drop, names), names, "drop", line
    )
    dropped = {*ignored, *drop}
    kept = [index for index in range(len(names)) if index not in dropped]
    by_position = labels_by_position(request, names)
    if request.template and not by_position:
        roles = _roles_like(path, request, names, kept, line)
    else:
        roles = Roles()
        if request.tags and request.part != "features":
            roles.tags = find_columns([request.tags], names, "tags", line)[0]
        elif request.part == "labels":
            roles.labels = kept
        elif request.part == "both":
            labels = _label_columns(path, request, names, kept, line)
            labels = labels or _stated(stated_labels, len(names))
            roles.labels = [index for index in labels if index not in dropped]
            if not roles.labels:
                raise Fault(
                    "nothing says which columns are labels. Set labels to their names, a prefix "
                    "such as 'tag_*', a count or a file; or set tags to a column of tags."
                )
        if request.part != "labels":
            _choose_features(roles, request, names, kept, line)
    if request.part == "labels":
        used = roles.used
        roles.keys = [index for index, name in enumerate(names) if name and index not in used]
    else:
        roles.keys = find_columns(_present(request.keys, names), names, "the rows' names", line)
    return roles


def _choose_features(
    roles: Roles, request: Request, names: Sequence[str], kept: list[int], line: int | None
) -> None:
    roles.nominal = set(find_columns(request.nominal, names, "nominal", line))
    roles.text = set(find_columns(request.text, names, "text", line))
    keys = find_columns(_present(request.keys, names), names, "the rows' names", line)
    taken = roles.used | ({*keys} - roles.text - roles.nominal)
    roles.features = [index for index in kept if index not in taken]
    for index in roles.text - ({*roles.features} - roles.nominal):
        raise Fault(f"{shown(names[index])} is listed under text, and has another role too.", line)
