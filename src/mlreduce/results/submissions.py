"""Entries that others have made for the leaderboard, in `submissions/` of a folder of scores."""

from pathlib import Path
from typing import Any

import fastjsonschema

from mlreduce.errors import InputError
from mlreduce.results.storage import load_json

# Scores compare only where these keys of the config agree.
PROTOCOL = ("seed", "folds", "repeats", "label_noise", "stratified", "drop_unlabelled")


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "required": list(properties), "properties": properties}


_TEXT, _NUMBER = {"type": "string"}, {"type": ["number", "null"]}
_ROW = _object(dataset=_TEXT, fold={"type": "integer"}) | {"additionalProperties": _NUMBER}
# A mapping among the values could name a class, which `verify` would then run unread.
_VALUES = {"type": "array", "items": {"type": ["number", "string", "boolean", "null"]}}
_TUNE = {"type": ["object", "null"], "additionalProperties": _VALUES}
_SCHEMA = _object(
    method=_object(id=_TEXT, label=_TEXT),
    source=_object(file=_TEXT, sha256=_TEXT),
    options=_object(keep=_NUMBER, classifier=_TEXT, tune=_TUNE),
    classifier=_TEXT,
    # `verify` hands these to a config, so no other key may pass.
    protocol=_object(**dict.fromkeys(PROTOCOL, True)) | {"additionalProperties": False},
    scores={"type": "array", "minItems": 1, "items": _ROW},
)


def read_submission(path: Path) -> dict[str, Any]:
    try:
        return fastjsonschema.validate(_SCHEMA, load_json(path, "entry"))
    except fastjsonschema.JsonSchemaValueException as error:
        raise InputError(f"{path}: {error.message.removeprefix('data.')}.") from None


def submissions_in(folder: Path, config: dict[str, Any]) -> list[dict[str, Any]]:
    found = []
    for path in sorted(folder.glob("submissions/*.json")):
        found.append(entry := read_submission(path))
        for name in (name for name in PROTOCOL if entry["protocol"][name] != config.get(name)):
            raise InputError(f"{path}: its `{name}` is not the study's, so it does not compare.")
    return found
