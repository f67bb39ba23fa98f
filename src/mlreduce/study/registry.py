"""The methods of a study: the declared ones and the user's, with the config applied."""

import inspect
from dataclasses import replace
from typing import Any

from mlreduce.errors import InputError, unknown
from mlreduce.methods import DECLARED, Method
from mlreduce.methods.classifiers import TREE
from mlreduce.methods.specs import build, replaced, spec, with_settings
from mlreduce.study.config import Config

_NEEDS = {"classifier": "predict", "row-selector": "fit_resample", "feature-selector": "transform"}


def _declared(method: Method, config: Config) -> Method:
    method = replace(method, estimator=replaced(method.estimator, TREE, config["base_learner"]))
    if method.evaluations:
        return method.with_settings({"max_evaluations": config["evaluations"][method.evaluations]})
    return method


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
    from mlreduce.selection.base import RowSelector, Selector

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
    if (
        kind == "classifier"
        and isinstance(made, Selector)
        and made.__module__.startswith("mlreduce.")
    ):
        kind = "row-selector" if isinstance(made, RowSelector) else "cell-selector"
    elif kind == "classifier" and _takes_one_label(made):
        estimator = spec("BinaryRelevance", estimator=estimator)
    size = "keep" if "keep" in inspect.signature(type(made)).parameters else None
    version = entry.get("version", 1)
    return Method(
        name, name, estimator, kind, version, size=size, cost="foreign", classifier=follows
    )


def _paired(first: Method, entry: Config, methods: dict[str, Method]) -> Method:
    """The method with the entry's size, in front of the entry's classifier."""
    name = entry.get("classifier", "ml-knn")
    if name not in methods:
        raise unknown("classifier", name, methods)
    classifier = methods[name]
    if classifier.classifier or classifier.kind == "ranker":
        raise InputError(f"{name} is a reducer, and cannot be the classifier of another.")
    if first.kind == "cell-selector" and "keep" not in entry:
        # It searches with its classifier, so its reduction serves no other.
        wrapper = first.with_settings({"estimator": classifier.estimator})
        return replace(wrapper, cost="foreign") if "classifier" in entry else first
    if first.kind == "ranker" and not (first.percent or "keep" in entry):
        raise InputError(f"The ranker {first.id} needs `keep` in front of a classifier.")
    return replace(first.as_reducer(entry.get("keep")), classifier=classifier)


def _own(name: str, entry: Config, settings: Config, methods: dict[str, Method]) -> Method:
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


def registry(config: Config) -> dict[str, Method]:
    """All methods by id."""
    own, settings = config["own_methods"], config["settings"]
    # A config may be older than a baseline, so a user's method of the same id replaces that.
    reserved = {"all", *(name for name, each in DECLARED.items() if each.role != "baseline")}
    for name in own.keys() & reserved:
        raise InputError(f"Own method {name!r} has a built-in name. Give it another.")
    for key in ("settings", "large_folds"):
        for name in sorted(config[key].keys() - DECLARED.keys() - own.keys()):
            raise unknown(f"method under {key}", name, [*DECLARED, *own])
    methods = {
        name: _declared(method, config).with_settings(settings.get(name, {}))
        for name, method in DECLARED.items()
        if name not in own
    }
    # An entry that names others is made after them.
    for name in sorted(own, key=lambda name: len(own[name].keys() & {"reducer", "classifier"})):
        methods[name] = _own(name, own[name], settings.get(name, {}), methods)
    return methods


def check(method: Method) -> None:
    """Refuse arguments that would fail in a job."""
    from mlreduce.estimator import Estimator

    made = build(method.estimator)
    nested = made.get_params(deep=True).values() if hasattr(made, "get_params") else []
    try:
        for part in (made, *nested):
            if isinstance(part, Estimator):
                part.check_settings()
            elif type(part).__module__.startswith("sklearn.") and hasattr(
                part, "_parameter_constraints"
            ):
                # scikit-learn has no public way to check arguments without data.
                part._validate_params()
    except (TypeError, ValueError) as error:
        raise InputError(f"{method.id}: {error}") from error
    if method.classifier:
        check(method.classifier)
