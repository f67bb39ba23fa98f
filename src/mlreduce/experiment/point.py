"""A point: a dataset, a protocol, a reducer with its size, and a classifier.

Its key is a digest of those alone, so that all who ask for a point share it.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from mlreduce.catalogue import Method
from mlreduce.catalogue.classifiers import ML_KNN, ON_KEPT_ROWS
from mlreduce.catalogue.specs import as_text
from mlreduce.experiment.datasets import Source
from mlreduce.experiment.identity import digest, identity, is_users_code

# Raise it when the steps themselves change answers: by their seeds, or how they prepare a fold.
STEPS_VERSION = 1


@dataclass(frozen=True)
class Protocol:
    """How the folds are made. Each field is a key of the config and of an experiment."""

    split: str  # "cv", "holdout", or "inner": a hold-out of the first fold's training rows
    folds: int
    seed: int
    stratified: bool = False
    drop_unlabelled: bool = False
    label_noise: float = 0
    repeats: int = 1

    @cached_property
    def key(self) -> str:
        """A field at its default is left out, so that a new one renames no result."""
        defaults = {each.name: each.default for each in fields(self)}
        given = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        # Repeats add folds, and change none.
        return digest(given | {"repeats": None})

    @property
    def fold_count(self) -> int:
        return 1 if self.split == "inner" else self.repeats * self.folds


@dataclass(frozen=True, eq=False)
class Point:
    """Of each method, only the estimator counts. Without a classifier, the reducer trains its own.

    `size` is a share, or the point whose number of rows it takes. None leaves it to the reducer.
    """

    source: Source
    protocol: Protocol
    reducer: Method | None
    size: "float | Point | None"
    classifier: Method | None

    @classmethod
    def of(cls, source: Source, protocol: Protocol, method: Method, like: Method | None) -> Self:
        """The point that a method names, at the size of `like` if that is given."""
        if method.kind == "classifier":
            return cls(source, protocol, None, None, method)
        args, classifier = dict(method.estimator["args"]), method.classifier
        size = method.keep if method.kind == "ranker" else args.pop(method.size, None)
        if like:
            size = cls.of(source, protocol, like, None)
        if (
            not classifier
            and method.kind == "row-selector"
            and args.get("estimator") == ON_KEPT_ROWS
        ):
            # Counting among the selected rows is the same as training on them alone.
            classifier = ML_KNN
        reducer = replace(method, estimator=method.estimator | {"args": args})
        return cls(source, protocol, reducer, size, classifier)

    @cached_property
    def reduction_key(self) -> str:
        """It is shared by every classifier, and a ranking by every size too."""
        reducer, size = self.reducer, self.size
        made = reducer and [identity(reducer), reducer.kind == "ranker"]
        if reducer and reducer.kind != "ranker":
            made = [made, size.reduction_key if isinstance(size, Point) else size]
            made += ["bytes"] * self.in_bytes
        if reducer and reducer.tune:
            # Its settings are chosen by the score that follows.
            made = [made, size, self.classifier and identity(self.classifier)]
        return digest([STEPS_VERSION, self.source.key, self.protocol.key, made])

    @cached_property
    def key(self) -> str:
        share = round(float(self.size), 11) if isinstance(self.size, int | float) else None
        size = [share, "bytes"] if self.in_bytes else share
        return digest([self.reduction_key, size, self.classifier and identity(self.classifier)])

    @property
    def in_bytes(self) -> bool:
        return bool(self.reducer and self.reducer.in_bytes)

    @property
    def methods(self) -> list[Method]:
        """All whose code it runs."""
        like = self.size.methods[:1] if isinstance(self.size, Point) else []
        return [each for each in (self.reducer, *like, self.classifier) if each]

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """The point whose first method has these arguments, and is not tuned."""
        place = "reducer" if self.reducer else "classifier"
        first: Any = {place: replace(self.methods[0].with_settings(settings), tune=None)}
        return replace(self, **first)

    @property
    def columns(self) -> dict[str, Any]:
        """Its axes, as the long table shows them."""
        reducer, like = self.reducer, self.size if isinstance(self.size, Point) else None
        return {
            "point": self.key,
            "dataset": self.source.name,
            **{name: value for name, value in asdict(self.protocol).items() if name != "repeats"},
            "reducer": as_text(reducer.estimator) if reducer else "",
            "size": like.size if like else self.size,
            "in_bytes": self.in_bytes,
            "sized_like": like.columns["reducer"] if like else "",
            "classifier": as_text(self.classifier.estimator) if self.classifier else "",
        }

    @cached_property
    def runs_users_code(self) -> bool:
        return any(map(is_users_code, self.methods))
