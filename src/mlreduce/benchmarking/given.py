"""Estimators that are handed over as objects. A study takes plain data, so they wait here."""

import dis
import hashlib
import io
import pickletools
import re
import sys
import uuid
import warnings
from collections.abc import Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from sklearn.base import clone

from mlreduce.catalogue.specs import Spec, spec
from mlreduce.errors import InputError, hint
from mlreduce.experiment.identity import GIVEN, LIBRARIES
from mlreduce.experiment.watching import may_name_an_input

_BY_FINGERPRINT: dict[str, Any] = {}
# cloudpickle and numba tag classes and functions with an id that is new in every process.
_RANDOM_ID = re.compile(rb"[0-9a-f]{8}(-?)[0-9a-f]{4}\1[14][0-9a-f]{3}\1[89ab][0-9a-f]{3}\1\w{12}")


class _CodePickler(cloudpickle.Pickler):
    """Writes out the user's code as it is in memory, which a file may no longer match."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.packages: set[str] = set()
        self.written_out: set[ModuleType] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            steps = dis.get_instructions(value)
            self.packages |= {step.argval for step in steps if step.opname == "IMPORT_NAME"}
            # `importlib.import_module` takes a text.
            self.packages |= sys.modules.keys() & {c for c in value.co_consts if type(c) is str}
        name = value.__module__ if isinstance(value, type | FunctionType) else None
        name = value.__name__ if isinstance(value, ModuleType) else name
        if name in sys.modules and name.partition(".")[0] not in {*LIBRARIES, "cloudpickle"}:
            self.packages.add(name)
            is_installed = "site-packages" in (getattr(sys.modules[name], "__file__", "") or "")
            if not is_installed and name not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.written_out.add(sys.modules[name])
        return super().reducer_override(value)


def as_spec(estimator: Any) -> Spec:
    """A spec that changes whenever the estimator's arguments or code do."""
    try:
        estimator = clone(estimator, safe=False)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise InputError(
            f"Cannot copy {type(estimator).__name__} for each fold: {error}"
        ) from error
    pickler = _CodePickler(stream := io.BytesIO())
    try:
        pickler.dump(estimator)
        fingerprint = hashlib.sha256(_RANDOM_ID.sub(b"", stream.getvalue())).hexdigest()[:16]
        texts = {text for _, text, _ in pickletools.genops(stream.getvalue()) if type(text) is str}
    except Exception as error:  # Pickling runs the user's code, which may raise anything.
        name, fingerprint, texts = type(estimator).__name__, uuid.uuid4().hex, set()
        warnings.warn(f"{name} cannot be pickled ({error}), so it will not resume.", stacklevel=2)
    finally:
        for module in pickler.written_out:
            cloudpickle.unregister_pickle_by_value(module)
    _BY_FINGERPRINT[fingerprint] = estimator
    # Whatever a spec names is watched, as with any own method.
    packages = {name.partition(".")[0] for name in pickler.packages} - LIBRARIES - {""}
    watched = [{"module": name} for name in sorted(packages)]
    mentions = sorted(filter(may_name_an_input, texts))
    return spec(GIVEN, fingerprint=fingerprint, watched=watched, mentions=mentions)


def _arguments(estimator: Any) -> dict[str, Any]:
    return estimator.get_params(deep=True) if hasattr(estimator, "set_params") else vars(estimator)


def with_arguments(estimator: Any, settings: Mapping[str, Any]) -> Any:
    """A copy, in which these are changed."""
    estimator = clone(estimator, safe=False)
    for name in settings.keys() - _arguments(estimator).keys():
        raise InputError(
            f"{type(estimator).__name__} must store its argument as self.{name}."
            + hint(name, _arguments(estimator))
        )
    if hasattr(estimator, "set_params"):
        return estimator.set_params(**settings)
    vars(estimator).update(settings)
    return estimator


def copy_of(
    fingerprint: str, watched: Any, mentions: Any, random_state: int = 0, **settings: Any
) -> Any:
    """A fresh estimator. Every `random_state` that the user left open takes the fold's seed."""
    estimator = _BY_FINGERPRINT[fingerprint]
    held = _arguments(estimator)
    seeds = [name for name in held if name.rpartition("__")[2] == "random_state"]
    return with_arguments(estimator, settings | {n: random_state for n in seeds if held[n] is None})
