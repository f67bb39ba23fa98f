"""Mulan's XML files, which name the labels of a data file."""

import zipfile
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from mlreduce.datasets.options import Options
from mlreduce.datasets.readers.faults import Fault, reading
from mlreduce.datasets.readers.limits import LIMITS, check_limit
from mlreduce.datasets.readers.text import open_member, zip_members
from mlreduce.datasets.source_files import label_file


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


def mulan_labels(path: Path, options: Options) -> list[str] | None:
    if xml := label_file(path, options):
        with reading(xml), xml.open("rb") as stream:
            return xml_names(stream)
    if options.labels is None and path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            if len(members := zip_members(archive, (".xml",))) == 1:
                with open_member(archive, members[0]) as packed:
                    return xml_names(packed)
    return None
