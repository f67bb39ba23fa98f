"""An entry under `own_methods` as a method: a user's class, or a reducer and a classifier."""

import inspect
from dataclasses import replace
from typing import Any

from mlreduce.errors import InputError, unknown
from mlreduce.methods import DECLARED, Method
from mlreduce.methods.specs import build, is_ours, spec, with_settings
from mlreduce.study.config import Config

_NEEDS = {"classifier": "predict", "row-selector": "fit_resample", "feature-selector": "transform"}


def _takes_one_label(estimator: Any) -> bool:
    from sklearn.utils import get_tags

    if not type(estimator).__module__.startswith("sklearn."):
        return False
    tags = get_tags(estimator)
    return bool(tags.classifier_tags) and not (
        tags.classifier_tags.multi_label or tags.target_tags.multi_output
    )


def _from_class(name: str, entry: Config, settings: Config) -> Method:
    """A user's estimator, whose methods tell its kind."""
    from mlreduce.reducers.classifying import Selector
    from mlreduce.reducers.rows.base import RowSelector

    own = {key: value for key, value in settings.items() if not key.startswith("classifier__")}
    estimator = with_settings(spec(entry["class"], **entry.get("args", {})), own)
    made = build(estimator)
    kind: Any = entry.get("kind")
    if kind != "ranker":
        reduces = "classifier" in entry or "keep" in entry
        kinds = [kind] if kind else list(_NEEDS)[reduces:]
        kind = next((each for each in kinds if hasattr(made, _NEEDS[each])), None)
        if kind is None:
            needed = " or ".join(_NEEDS[each] for each in kinds)
            raise InputError(f"{entry['class']} has no method {needed}.")
    follows = DECLARED["ml-knn"] if kind in ("row-selector", "feature-selector") else None
    if kind == "classifier" and isinstance(made, Selector) and is_ours(made):
        kind = "row-selector" if isinstance(made, RowSelector) else "cell-selector"
    elif kind == "classifier" and _takes_one_label(made):
        estimator = spec("BinaryRelevance", estimator=estimator)
    size = "keep" if "keep" in inspect.signature(type(made)).parameters else None
    fields: Config = {"size": size, "cost": "foreign", "classifier": follows}
    return Method(name, name, estimator, kind, entry.get("version", 1), **fields)


def _searching_with(wrapper: Method, classifier: Method) -> Method:
    from sklearn.utils.validation import has_fit_parameter

    if not has_fit_parameter(build(classifier.estimator), "selection"):
        raise InputError(f"{wrapper.id} selects cells, and {classifier.id} takes no selection.")
    # The sum rises with either version.
    both = replace(wrapper, version=wrapper.version + classifier.version - 1, cost="foreign")
    return both.with_settings({"estimator": classifier.estimator})


def check_follows(method: Method) -> None:
    if method.classifier or method.kind == "ranker":
        raise InputError(f"{method.id} is a reducer, and cannot be the classifier of another.")


def _paired(first: Method, entry: Config, methods: dict[str, Method]) -> Method:
    """The method with the entry's size, in front of the entry's classifier."""
    name = entry.get("classifier")
    if name and name not in methods:
        raise unknown("classifier", name, methods)
    classifier = methods[name] if name else DECLARED["ml-knn"]
    check_follows(classifier)
    if first.kind == "cell-selector" and "keep" not in entry:
        return _searching_with(first, classifier) if name else first
    if first.kind == "classifier" and hasattr(build(first.estimator), "fit_resample"):
        first = replace(first, kind="row-selector")
    if first.kind == "ranker" and not (first.percent or "keep" in entry):
        raise InputError(f"The ranker {first.id} needs `keep` in front of a classifier.")
    return replace(first.as_reducer(entry.get("keep")), classifier=classifier)


def own_method(name: str, entry: Config, settings: Config, methods: dict[str, Method]) -> Method:
    if ("class" in entry) == ("reducer" in entry):
        raise InputError(f"Own method {name!r} needs either `class` or `reducer`.")
    if "class" in entry:
        method = _from_class(name, entry, settings)
        settings = {key: value for key, value in settings.items() if key.startswith("classifier__")}
    elif entry["reducer"] not in methods:
        raise unknown("reducer", entry["reducer"], methods)
    elif misplaced := entry.keys() & {"args", "kind", "version"}:
        raise InputError(f"Own method {name!r}: `{min(misplaced)}` goes with `class`.")
    else:
        first = methods[entry["reducer"]]
        method = replace(first, reducer=first.reducer or first.id, look=None, runs_on="all")
    if entry.keys() & {"reducer", "classifier", "keep"}:
        method = _paired(method, entry, methods)
    described = {"label": entry.get("label", name), "citation": entry.get("citation", "")}
    return replace(method, id=name, role="own", **described).with_settings(settings)
