"""The one store of points: where each fold's records lie, and whether they still hold."""

import uuid
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from filelock import FileLock, Timeout

from mlreduce.errors import InputError
from mlreduce.experiment import watching
from mlreduce.experiment.checkout import DIRTY, commit
from mlreduce.experiment.datasets import file_name
from mlreduce.experiment.identity import digest, is_users_code, mentioned
from mlreduce.experiment.point import Point
from mlreduce.results.records import Record

if TYPE_CHECKING:
    from mlreduce.experiment.folds import Fold

# The kind of record that each of the two steps that fit leaves.
Step = Literal["reduction", "predictions"]


@dataclass
class Store:
    """A results folder during one run."""

    folder: str
    run: str = field(default_factory=lambda: uuid.uuid4().hex)
    _states: dict[str, str] = field(default_factory=dict)

    def folds(self, point: Point) -> str:
        source, protocol = point.source, point.protocol
        key = digest([source.key, protocol.key, protocol.repeats])
        return f"{self.folder}/folds/{file_name(source.name)}.{protocol.split}.{key}.npz"

    def path(self, step: Step, point: Point, fold: int) -> Path:
        top, key = (
            ("points", point.key) if step != "reduction" else ("reductions", point.reduction_key)
        )
        return Path(f"{self.folder}/{top}/{file_name(point.source.name)}.{key}/fold-{fold}.npz")

    def has(self, step: Step, point: Point, fold: int) -> bool:
        path = self.path(step, point, fold)
        if not point.runs_users_code:
            return path.is_file()
        with suppress(FileNotFoundError, InputError):
            return self._is_current(Record.load(path, step).facts)
        return False

    def _is_current(self, facts: dict[str, Any]) -> bool:
        reads = {} if facts.get("run") == self.run else facts.get("reads", {})
        self._states |= {name: watching.state(name) for name in reads.keys() - self._states.keys()}
        return reads.items() <= self._states.items()

    def saved(self, step: Step, point: Point, fold: "Fold", make: Callable[[], Record]) -> Record:
        """The fold's record. It is made if it is absent, damaged, stale, or of other data."""
        path = self.path(step, point, fold.number)
        with suppress(FileNotFoundError, InputError):
            record = Record.load(path, step)
            if record.facts["content"] == fold.content and self._is_current(record.facts):
                return record
        with watched(point) as reads:
            record = make()
        if reads := reads | record.facts.pop("reads", {}):
            record.facts |= {"reads": reads, "run": self.run}
        record.facts |= {"labels": fold.data.Y.shape[1], "content": fold.content}
        if commit().endswith(DIRTY):
            record.facts["uncommitted"] = True
        record.save(path, step)
        return record

    def locked(self) -> Any:
        """A context. Unlike Snakemake's lock, this one ends with its process."""
        try:
            return FileLock(Path(self.folder, ".lock")).acquire(blocking=False)
        except Timeout as error:
            raise InputError(
                f"Another run is working in {self.folder}. Wait for it, or set another `name`. If "
                f"none is, this file system cannot free its locks: delete {error.lock_file}."
            ) from None


def watched(point: Point) -> Any:
    """A context that yields what the user's code in this point reads."""
    specs = [method.estimator for method in point.methods if is_users_code(method)]
    # Sizes and settings share a name, since a module may remember what it read for one of them.
    name = digest([spec["class"] for spec in specs] + [s["args"].get("fingerprint") for s in specs])
    return watching.watch(name, mentioned(specs)) if specs else nullcontext({})
