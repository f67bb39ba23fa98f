"""Which columns are labels, tags, nominal, text or left out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlreduce.datasets.layout import Input, Layout, is_unnamed_word
from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.cells import are_positions, find_columns, has_column, loose, present
from mlreduce.datasets.readers.faults import Fault, notify, shown, some
from mlreduce.datasets.readers.matrices import encoded_features
from mlreduce.datasets.readers.mulan import mulan_labels
from mlreduce.datasets.readers.request import Request
from mlreduce.words import WORD_RULE

Stated = Sequence[int] | int | Fault  # the labels that a file names or counts, or why it fails to


@dataclass
class Roles:
    """Column numbers. `labels` is empty if the labels are `tags`, or are not in this file."""

    labels: list[int] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    nominal: set[int] = field(default_factory=set)
    text: set[int] = field(default_factory=set)
    keys: list[int] = field(default_factory=list)  # may identify the rows of two files
    like: dict[int, Input] = field(default_factory=dict)  # how a first file's columns were coded
    word_rule: int = WORD_RULE

    @property
    def used(self) -> set[int]:
        return {*self.features, *self.labels, *self.keys, *self.tags}


def _counted(count: int, columns: Sequence[int], line: int | None) -> list[int]:
    """The first columns, or the last if the count is negative, as in MEKA."""
    if not 0 < abs(count) < len(columns):
        raise Fault(f"cannot take {abs(count)} labels from {len(columns)} columns.", line)
    return list(columns[:count] if count > 0 else columns[count:])


def _label_columns(
    path: Path, options: Options, names: Sequence[str], kept: list[int], line: int | None
) -> list[int]:
    wanted = options.labels
    if listed := mulan_labels(path, options):
        return sorted(find_columns(listed, names, "a label of the XML file", line))
    if isinstance(wanted, int):
        return _counted(wanted, kept, line)
    if isinstance(wanted, str) and wanted.endswith("*"):
        prefix = wanted[:-1].casefold()
        if matches := [index for index in kept if names[index].casefold().startswith(prefix)]:
            return matches
        raise Fault(f"no column name starts with {shown(wanted[:-1])}.", line)
    if not isinstance(wanted, str):
        return find_columns(wanted or [], names, "a label", line)
    places = (wanted, str(path.parent / wanted))
    if not has_column(wanted, names) and any(map(os.path.isfile, places)):
        raise Fault(f"{shown(wanted)} is a file, but its suffix names no format, as .csv does.")
    return find_columns([wanted], names, "a label", line)


def _stated(labels: Stated, width: int) -> list[int]:
    if isinstance(labels, Fault):
        raise labels
    return _counted(labels, range(width), None) if isinstance(labels, int) else list(labels)


def _choose_labels(
    path: Path,
    options: Options,
    names: Sequence[str],
    stated: Stated,
    kept: list[int],
    line: int | None,
) -> list[int]:
    labels = _label_columns(path, options, names, kept, line) or _stated(stated, len(names))
    allowed = set(kept)
    if labels := [index for index in labels if index in allowed]:
        return labels
    raise Fault(
        "nothing says which columns are labels. Set labels to their names, a prefix "
        "such as 'tag_*', a count or a file; or set tags to a column of tags."
    )


def _choose_features(
    roles: Roles, request: Request, names: Sequence[str], kept: list[int], line: int | None
) -> None:
    roles.nominal = set(find_columns(request.nominal, names, "nominal", line))
    roles.text = set(find_columns(request.text, names, "text", line))
    keys = find_columns(present(request.keys, names), names, "the rows' names", line)
    taken = roles.used | ({*keys} - roles.text - roles.nominal)
    roles.features = [index for index in kept if index not in taken]
    for index in roles.text - ({*roles.features} - roles.nominal):
        raise Fault(f"{shown(names[index])} is listed under text, and has another role too.", line)


def _features_like(roles: Roles, request: Request, names: Sequence[str], line: int | None) -> None:
    layout = request.layout
    assert request.template and layout
    for option, kinds in (
        ("text", ["words"]),
        ("nominal", ["categories", "exact categories", "yes/no"]),
    ):
        others = [each.name for each in layout.inputs if each.kind not in kinds]
        for name in present(getattr(request, option), others):
            raise Fault(f"{shown(name)} is not {option} in the dataset that like names.")
    inputs, roles.word_rule = layout.inputs, layout.word_rule
    is_raw = {each.name for each in inputs} <= {*names}
    if not is_raw and (encoded := encoded_features(request.template, names)):
        inputs = Layout.of_numbers(encoded).inputs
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
    found = present(wanted, [name for index, name in enumerate(names) if index not in taken])
    new_names = request.tags != request.of_template.get("tags")
    if request.tags and (new_names or present(request.tags, names)):
        # A file needs only as many columns as its fullest row has tags.
        columns = request.tags if new_names else present(request.tags, names)
        roles.tags = find_columns(columns, names, "tags", line)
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
    unused = (names[index] for index in kept if index not in used)
    if new := [name for name in unused if loose(name) not in known and not is_unnamed_word(name)]:
        notify(path, f"columns that the first dataset lacks are left out: {some(new)}.")
    return roles


def labels_by_position(request: Request, names: Iterable[str]) -> bool:
    unnamed = not request.header or are_positions(names)
    return request.part == "labels" and unnamed and not request.tags


def assign_roles(
    path: Path,
    request: Request,
    names: Sequence[str],
    stated_labels: Stated = (),
    ignored: Iterable[int] = (),
    line: int | None = None,
) -> Roles:
    """`like` comes first, then the options, an XML file, and the labels that the file states."""
    alone = request.part == "both" and request.template is None
    drop = find_columns(
        request.drop if alone else present(request.drop, names), names, "drop", line
    )
    dropped = {*ignored, *drop}
    kept = [index for index in range(len(names)) if index not in dropped]
    by_position = labels_by_position(request, names)
    if request.template and not by_position:
        roles = _roles_like(path, request, names, kept, line)
    else:
        roles = Roles()
        if request.tags and request.part != "features":
            roles.tags = find_columns(request.tags, names, "tags", line)
        elif request.part == "labels":
            roles.labels = kept
        elif request.part == "both":
            roles.labels = _choose_labels(path, request, names, stated_labels, kept, line)
        if request.part != "labels":
            _choose_features(roles, request, names, kept, line)
    if request.part == "labels":
        used = roles.used
        roles.keys = [index for index, name in enumerate(names) if name and index not in used]
    else:
        roles.keys = find_columns(present(request.keys, names), names, "the rows' names", line)
    return roles
