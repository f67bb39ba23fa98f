"""An entry under `own_methods` as a method: a user's class, or a reducer and a classifier."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlreduce.catalogue.classifiers import ML_KNN
from mlreduce.catalogue.method import Kind, Method
from mlreduce.catalogue.specs import build, spec, with_settings
from mlreduce.errors import InputError, unknown

# What an estimator of each kind has, in the order in which they are tried.
NEEDS: dict[Kind, str] = {
    "classifier": "predict",
    "row-selector": "fit_resample",
    "feature-selector": "transform",
    "ranker": "fit",
}
NEEDED = "`fit` and `predict`, `fit_resample`, or a `fit` that sets `scores_`"


def _trains_its_own(estimator: Any) -> bool:
    from mlreduce.estimator import is_ours
    from mlreduce.reducers.classifying import ClassifyingReducer

    return is_ours(estimator) and isinstance(estimator, ClassifyingReducer)


def kind_of(estimator: Any, reduces: bool = False) -> Kind:
    """What its methods make of it. One that `reduces` is no classifier, though it may predict."""
    if _trains_its_own(estimator):
        return "row-selector" if hasattr(estimator, "fit_resample") else "cell-selector"
    for kind, needed in list(NEEDS.items())[reduces:]:
        if hasattr(estimator, needed) and not (kind == "ranker" and hasattr(estimator, "predict")):
            return kind
    if reduces:
        raise InputError(f"{type(estimator).__name__} has no method fit_resample or transform.")
    raise InputError(f"{estimator!r} is no method. One needs {NEEDED}.")


def _takes_one_label(estimator: Any) -> bool:
    from sklearn.utils import get_tags

    if not type(estimator).__module__.startswith("sklearn."):
        return False
    tags = get_tags(estimator)
    return bool(tags.classifier_tags) and not (
        tags.classifier_tags.multi_label or tags.target_tags.multi_output
    )


def _from_class(name: str, entry: Mapping[str, Any], settings: Mapping[str, Any]) -> Method:
    estimator = with_settings(spec(entry["class"], **entry.get("args", {})), settings)
    made = build(estimator)
    kind = entry.get("kind") or kind_of(made, "classifier" in entry or "keep" in entry)
    if not hasattr(made, NEEDS.get(kind, "fit")):
        raise InputError(f"{entry['class']} has no method {NEEDS[kind]}.")
    if kind == "classifier" and _takes_one_label(made):
        estimator = spec("BinaryRelevance", estimator=estimator)
    trains_its_own = _trains_its_own(made) and "kind" not in entry
    follows = kind in ("row-selector", "feature-selector") and not trains_its_own
    size = "keep" if "keep" in inspect.signature(type(made)).parameters else None
    in_bytes = size and hasattr(made, "size") and getattr(made, "keep", 1) is None
    fields: Any = {"size": "size" if in_bytes else size, "in_bytes": bool(in_bytes)}
    fields |= {"cost": "foreign", "classifier": ML_KNN if follows else None}
    return Method(name, name, estimator, kind, entry.get("version", 1), **fields)


def own_method(
    name: str, entry: Mapping[str, Any], settings: Mapping[str, Any], methods: Mapping[str, Method]
) -> Method:
    if ("class" in entry) == ("reducer" in entry):
        raise InputError(f"Own method {name!r} needs either `class` or `reducer`.")
    for key in ("reducer", "classifier"):
        if key in entry and entry[key] not in methods:
            raise unknown(key, entry[key], methods)
    if "class" in entry:
        later = {key: value for key, value in settings.items() if key.startswith("classifier__")}
        method = _from_class(name, entry, {k: v for k, v in settings.items() if k not in later})
        settings = later
    elif misplaced := entry.keys() & {"args", "kind", "version"}:
        raise InputError(f"Own method {name!r}: `{min(misplaced)}` goes with `class`.")
    else:
        first = methods[entry["reducer"]]
        method = replace(first, reducer=first.reducer or first.id, look=None, runs_on="all")
    is_renamed = "reducer" in entry and method.kind != "cell-selector"
    if is_renamed or entry.keys() & {"classifier", "keep"}:
        method = method.before(methods.get(entry.get("classifier", ""), ML_KNN), entry.get("keep"))
    described = {"label": entry.get("label", name), "citation": entry.get("citation", "")}
    if tune := entry.get("tune"):
        if method.size in tune:
            raise InputError(f"Own method {name!r}: tuning `{method.size}` would undo the size.")
        described["tune"] = tune
    return replace(method, id=name, role="own", **described).with_settings(settings)
