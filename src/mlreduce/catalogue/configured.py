"""The methods of a study: the declared ones and the user's, with the config applied."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlreduce.catalogue import DECLARED, Method
from mlreduce.catalogue.classifiers import TREE
from mlreduce.catalogue.own import own_method
from mlreduce.catalogue.specs import build, replaced
from mlreduce.errors import InputError, unknown


def configured(config: Mapping[str, Any]) -> dict[str, Method]:
    """All methods by id."""
    own, settings = config["own_methods"], config["settings"]
    for name in own.keys() & {"all", *DECLARED}:
        raise InputError(f"Own method {name!r} has a built-in name. Give it another.")
    for key in ("settings", "large_folds"):
        for name in sorted(config[key].keys() - DECLARED.keys() - own.keys()):
            raise unknown(f"method under {key}", name, [*DECLARED, *own])
    methods = {}
    for name, method in DECLARED.items():
        method = replace(method, estimator=replaced(method.estimator, TREE, config["base_learner"]))
        method = method.at_budget(config["evaluations"].get(method.evaluations))
        methods[name] = method.with_settings(settings.get(name, {}))
    # An entry that names others is made after them.
    for name in sorted(own, key=lambda name: len(own[name].keys() & {"reducer", "classifier"})):
        methods[name] = own_method(name, own[name], settings.get(name, {}), methods)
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
            elif hasattr(part, "_parameter_constraints"):
                # scikit-learn has no public way to check arguments without data.
                part._validate_params()
    except (ImportError, TypeError, ValueError) as error:
        raise InputError(f"{method.id}: {error}") from error
    for name, values in (method.tune or {}).items():
        for value in values:
            check(replace(method.with_settings({name: value}), tune=None))
    if method.classifier:
        check(method.classifier)
