"""A newcomer with other arguments: the values of a sweep, its ablations, and its untuned self."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from mlreduce.benchmarking.given import with_arguments
from mlreduce.benchmarking.newcomers import made
from mlreduce.catalogue import Method
from mlreduce.errors import InputError

Values = Mapping[str, Iterable[Any]]


class Variant(NamedTuple):
    """`of` is the id of the full method."""

    method: Method
    of: str
    kind: Literal["sweep", "ablation"]
    settings: Mapping[str, Any]


def listed_values(name: str, values: Values | None) -> dict[str, list[Any]]:
    shape = f'`{name}` takes values by argument, such as {{"k": [3, 5, 7]}}.'
    if not isinstance(values or {}, Mapping):
        raise InputError(shape)
    lists = {}
    for key, each in (values or {}).items():
        is_many = isinstance(each, Iterable) and not isinstance(each, str)
        # NumPy's numbers become Python's, which JSON can hold.
        lists[key] = (
            [getattr(one, "item", lambda one=one: one)() for one in each] if is_many else []
        )
        if not lists[key]:
            raise InputError(shape)
    return lists


def _variant(full: Method, kind: Any, name: str, change: Any) -> Variant:
    settings = change if isinstance(change, Mapping) else {}
    estimator = with_arguments(made(full.estimator), change) if change is settings else change
    # What is set here is not chosen again.
    tune = {key: values for key, values in (full.tune or {}).items() if key not in settings}
    names: Any = {"id": f"{full.id}, {name}", "label": f"{full.label}, {name}"}
    method = replace(full, **names, estimator=estimator, tune=tune if settings else None)
    return Variant(method, full.id, kind, settings)


def variants(full: Method, sweep: Values, ablations: Mapping[str, Any]) -> Iterator[Variant]:
    """A sweep changes one argument at a time. An ablation is some arguments, or an estimator."""
    for argument, values in sweep.items():
        for value in values:
            yield _variant(full, "sweep", f"{argument}={value}", {argument: value})
    for name, change in ablations.items():
        yield _variant(full, "ablation", name, change)
    if full.tune:
        yield _variant(full, "ablation", "untuned", {})
