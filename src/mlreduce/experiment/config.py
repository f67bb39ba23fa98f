"""A study's config: the defaults, the study's own file and the user's keys, merged and checked."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import fastjsonschema
import yaml

from mlreduce.errors import InputError, unknown
from mlreduce.paths import PROJECT

Config = dict[str, Any]

_WORDS = {"true": True, "yes": True, "false": False, "no": False}
# Any other empty section changes nothing.
_OFF_IF_NULL = ("curves", "large_folds")


def _read(path: str) -> Config:
    return yaml.safe_load((PROJECT / path).read_text(encoding="utf-8"))


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Config:
    result = dict(base)
    for key, value in changes.items():
        if isinstance(result.get(key), Mapping) and isinstance(value, Mapping | None):
            is_off = value is None and key in _OFF_IF_NULL
            value = {} if is_off else _merged(result[key], value or {})
        result[key] = value
    return result


def _from_text(text: str, kinds: list[str]) -> Any:
    """Snakemake hands much of `--config` over as text; the schema says what it should be."""
    word = text.strip().lower()
    if "boolean" in kinds and word in _WORDS:
        return _WORDS[word]
    if ("null" in kinds or kinds == ["object"]) and word in ("null", "none", "~"):
        return None
    for kind, convert in (("integer", int), ("number", float)):
        try:
            if kind in kinds:
                return convert(text)
        except ValueError:
            continue
    if kinds == ["array"]:
        return [name.strip() for name in text.split(",") if name.strip()]
    return text


def _typed(value: Any, schema: Mapping[str, Any], where: str) -> Any:
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if type(value) in (int, float) and kinds in (["string"], ["array"]):
        value = str(value)
    if isinstance(value, str):
        value = _from_text(value, kinds)
    if isinstance(value, float) and kinds == ["integer"] and value.is_integer():
        value = int(value)
    # An argument may hold further arguments, at any depth.
    inner = schema if {"array", "object"} <= set(kinds) else {}
    if isinstance(value, list):
        return [_typed(item, schema.get("items", inner), where) for item in value]
    if not isinstance(value, Mapping):
        return value
    known, others = schema.get("properties", {}), schema.get("additionalProperties", inner)
    for key in value:
        if others is False and key not in known:
            raise unknown(f"config key{f' under {where[1:]}' if where else ''}", key, known)
    return {
        str(key): _typed(item, known.get(key, others), f"{where}.{key}")
        for key, item in value.items()
    }


def _path(text: str) -> str:
    return Path(text).expanduser().as_posix()


def resolve(user: Mapping[str, Any]) -> Config:
    defaults = _read("config/config.yaml")
    study = user.get("study", defaults["study"])
    studies = sorted(path.stem for path in (PROJECT / "config" / "studies").glob("*.yaml"))
    if study not in studies:
        raise unknown("study", study, studies)
    schema = _read("workflow/schemas/config.schema.yaml")
    base = _merged(defaults, _read(f"config/studies/{study}.yaml"))
    merged = _merged(base, _typed(user, schema, ""))
    config = _typed({"name": study, **merged}, schema, "")
    try:
        (validate := fastjsonschema.compile(schema))(config)
        options = schema["properties"]["experiments"]["additionalProperties"]["properties"]
        for name, experiment in config["experiments"].items():
            for axis, values in experiment.get("axes", {}).items():
                for value in values if axis in options and isinstance(values, list) else []:
                    validate({"experiments": {name: {axis: value}}})
    except fastjsonschema.JsonSchemaValueException as error:
        raise InputError(f"Config key {error.message.removeprefix('data.')}.") from None
    name = config["name"]
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII) or name in ("printed", "reference"):
        raise InputError(
            f"A study cannot be called {name!r}. Use ASCII letters, digits, - and _, "
            "and neither 'printed' nor 'reference'."
        )
    for key in ("mirror", "data_folder", "publish_to"):
        config[key] = config[key] and _path(config[key])
    reuse = config["reuse"] or []
    config["reuse"] = [*map(_path, [reuse] if isinstance(reuse, str) else reuse)]
    return config
