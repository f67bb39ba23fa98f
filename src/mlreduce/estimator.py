"""What every estimator shares, whether it classifies or ranks."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from mlreduce.validation import check_integer

Method = TypeVar("Method", bound=Callable[..., Any])


def takes_y(method: Method) -> Method:
    """Let a method's `Y` also be passed as `y`, which is scikit-learn's name for it."""

    @wraps(method)
    def either(self: Any, *arguments: Any, **named: Any) -> Any:
        if "y" in named and "Y" not in named:
            named["Y"] = named.pop("y")
        return method(self, *arguments, **named)

    return cast(Method, either)


class Estimator(BaseEstimator):
    def check_settings(self) -> None:
        """Raise ValueError for an argument that no data could make right. Compiles nothing."""
        check_random_state(getattr(self, "random_state", None))
        if (n_jobs := getattr(self, "n_jobs", None)) is not None:
            check_integer("n_jobs", n_jobs, -(2**15))
            if n_jobs == 0:
                raise ValueError("n_jobs must be a number of threads, or -1 for all, not 0.")
        inner = getattr(self, "estimator", None)
        if inner is not None and (isinstance(inner, type) or not hasattr(inner, "fit")):
            raise ValueError(f"estimator must be an estimator object or None, not {inner!r}.")
        if hasattr(inner, "check_settings"):
            inner.check_settings()  # type: ignore[union-attr]

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An argument that is younger than a pickle takes its default.
        arguments = signature(type(self)).parameters.values()
        defaults = {each.name: each.default for each in arguments if each.default is not each.empty}
        super().__setstate__(defaults | state)
