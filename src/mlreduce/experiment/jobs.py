"""Dealing the folds of all points out to jobs, so that each is fitted by one job alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mlreduce.experiment.axes import Entry
from mlreduce.experiment.identity import digest
from mlreduce.experiment.point import Point
from mlreduce.experiment.store import Step

Run = tuple[Point, int]


@dataclass(eq=False)
class Job:
    """One step of some folds, of one dataset and protocol, that the same targets ask for."""

    step: Step
    rule: str
    method: str
    targets: frozenset[str]
    runs: list[Run] = field(default_factory=list)
    needs: set["Job"] = field(default_factory=set)

    @property
    def point(self) -> Point:
        return self.runs[0][0]

    @cached_property
    def key(self) -> str:
        return digest([self.step, [_name(self.step, run) for run in self.runs]])


def rule_of(entry: Entry, step: Step) -> str:
    """The rule that takes this step, unless an earlier entry has asked for the same."""
    method = entry.method
    name = f"own_{method.id}" if method.role == "own" else method.id
    name = f"reduce_{method.reducer or method.id}" if step == "reduction" else name
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def _name(step: Step, run: Run) -> tuple[Step, str, int]:
    return step, run[0].reduction_key if step == "reduction" else run[0].key, run[1]


def _steps(point: Point) -> Iterator[tuple[Step, Point]]:
    """In their order. Each needs the one before."""
    for each in (point.size, point):
        if isinstance(each, Point) and each.reducer:
            yield "reduction", each
    yield "predictions", point


def deal(wanted: Iterable[tuple[Entry, int]]) -> list[Job]:
    """The jobs for these folds of these entries."""
    first: dict[tuple, tuple[Entry, Run, tuple | None]] = {}
    targets: dict[tuple, set[str]] = {}
    for entry, fold in wanted:
        before = None
        for step, point in _steps(entry.point):
            name = _name(step, (point, fold))
            first.setdefault(name, (entry, (point, fold), before))
            targets.setdefault(before := name, set()).add(entry.target)
    jobs: dict[tuple, Job] = {}
    job_of: dict[tuple, Job] = {}
    for name, (entry, run, before) in first.items():
        step, point, method = name[0], run[0], entry.method
        job = Job(step, rule_of(entry, step), method.id, frozenset(targets[name]))
        follower = step != "reduction" and point.classifier and point.classifier.id
        place = (step, job.rule, job.method, follower, job.targets, point is entry.point)
        job = job_of[name] = jobs.setdefault((*place, point.source.key, point.protocol), job)
        job.runs.append(run)
        job.needs |= {job_of[before]} if before else set()
    return list(jobs.values())
