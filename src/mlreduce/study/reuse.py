"""Scores that another folder already holds."""

import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlreduce.datasets.generated import GENERATED
from mlreduce.errors import InputError
from mlreduce.paths import PROJECT
from mlreduce.results.folder import FILES, load_folder
from mlreduce.results.migrations import seconds_of_version_1
from mlreduce.results.storage import load_json
from mlreduce.results.tables import STAGE_TABLES, Row, job_of
from mlreduce.study.config import Config, resolve
from mlreduce.study.datasets import Source, own_options
from mlreduce.study.design import Design
from mlreduce.study.identity import digest, raised_versions, users_packages
from mlreduce.study.job import METRIC_VERSIONS, Job
from mlreduce.study.registry import registry

# Where a results folder keeps the score files that format version 1 left in it.
_FIRST_VERSION = "version-1"


class Earlier:
    """A folder of scores, which answers for the jobs that it holds."""

    def __init__(self, folder: Path) -> None:
        self.facts, tables = load_folder(folder)
        self._instances = {row["dataset"]: int(row["instances"]) for row in tables["datasets.csv"]}
        self._rows: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for name in (*STAGE_TABLES.values(), "fitness.csv", "selections.csv"):
            for row in tables[name]:
                self._rows[name, *job_of(row)].append(row)
        is_first = self.facts["format_version"] == 1
        self.seconds = self.facts["jobs"]
        if is_first:
            times = seconds_of_version_1(self.facts, tables)
            places = {
                job.key: (job.dataset, job.method, job.variant)
                for job in _jobs_of_version_1(self.facts)
            }
            self.seconds = {key: times[place] for key, place in places.items() if place in times}
        known = self.facts.get("metrics", dict.fromkeys(METRIC_VERSIONS, 1))
        self._outdated = [
            name for name in METRIC_VERSIONS if known.get(name) != METRIC_VERSIONS[name]
        ]
        self._incomplete = set(
            self.seconds if is_first or self._outdated else self.facts["incomplete"]
        )

    def holds(self, job: Job) -> bool:
        if job.key not in self.seconds:
            return False
        folds = {row["fold"] for row in self.rows(job, STAGE_TABLES[job.stage])}
        return len(folds) == job.fold_count(self._instances[job.dataset])

    def has_holes(self, job: Job) -> bool:
        return job.key in self._incomplete

    def rows(self, job: Job, table: str) -> list[Row]:
        folds = job.fold_count(self._instances[job.dataset])
        rows = self._rows.get((table, job.dataset, job.method, job.variant), [])
        holes = dict.fromkeys(self._outdated)
        return [row | holes for row in rows if int(row.get("fold", 0)) < folds]


def _jobs_of_version_1(facts: dict[str, Any]) -> list[Job]:
    """Its keys digest our source text, so its jobs are planned again from the config it records.

    All its methods were at version 1. Which code users' modules then held is not known.
    """
    config, known = facts["config"], [*facts["methods"], *facts["rankers"]]
    own = {name: each for name, each in config["own_methods"].items() if not users_packages(each)}
    lost = config["own_methods"].keys() - own.keys()
    lost |= {name for name in config["own_methods"] if users_packages(config["settings"].get(name))}
    kept = {
        key: {k: v for k, v in config[key].items() if k not in lost}
        for key in ("own_methods", "settings")
    }
    methods = [name for name in known if name not in lost] or ["ml-knn"]
    config = resolve(config | kept | {"methods": methods})
    sources = {}
    for name, checksums in facts["provenance"]["checksums"].items():
        content = [1] if name in GENERATED else [list(checksums.values())]
        options = own_options(name, config)[1:] if name in config["own_datasets"] else []
        sources[name] = Source(name, "", digest([name, *content, *options]), "")

    def is_unchanged(job: Job) -> bool:
        steps = [step for point in job.points for step in (point, point.classifier) if step]
        same = not any(raised_versions(step) or users_packages(step.estimator) for step in steps)
        return same and (not job.sized_like or is_unchanged(job.sized_like))

    return list(filter(is_unchanged, Design(config, registry(config), sources).jobs()))


def _is_first_version(folder: Path) -> bool:
    with suppress(OSError, InputError):
        return load_json(folder / "study.json", "study")["format_version"] == 1
    return False


def keep_first_version(results: Path) -> None:
    """Copy score files of format version 1 aside, before a run replaces them."""
    if _is_first_version(results):
        (results / _FIRST_VERSION).mkdir(exist_ok=True)
        for name in (name for name in FILES if (results / name).is_file()):
            shutil.copyfile(results / name, results / _FIRST_VERSION / name)


def earlier_folders(config: Config, results: Path) -> list[Earlier]:
    """The folder under `reuse`, and what format version 1 left in the study's own."""
    folders = []
    if reuse := config["reuse"] and Path(config["reuse"]):
        if reuse.resolve() == results.resolve():
            raise InputError(f"reuse: {results} is this study's own folder. Use a copy.")
        is_packaged = reuse == Path("data/reference") and not reuse.exists()
        folders.append(Earlier(PROJECT / reuse if is_packaged else reuse))
    for folder in filter(_is_first_version, (results, results / _FIRST_VERSION)):
        # A damaged one is of no use, and its jobs run again.
        with suppress(InputError):
            folders.append(Earlier(folder))
    return folders
