"""Carrying on from the results of format version 1, whose keys digest our source text."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlreduce.datasets.generated import GENERATED
from mlreduce.errors import InputError
from mlreduce.methods.specs import spec, with_settings
from mlreduce.results.folder import FILES
from mlreduce.results.migrations import seconds_of_version_1
from mlreduce.results.storage import load_json
from mlreduce.results.tables import Row
from mlreduce.study.config import resolve
from mlreduce.study.datasets import Source, own_options
from mlreduce.study.design import Design
from mlreduce.study.identity import digest, raised_versions, users_packages
from mlreduce.study.job import METRIC_VERSIONS, Job
from mlreduce.study.registry import registry

# Where a results folder keeps its score files of that version.
_ASIDE = "version-1"
# The estimators of the ranking study, which study.json left out.
_UNRECORDED = {
    **{
        f"{measure}-{by}": spec("FeatureRanker", measure=measure, transformation=by)
        for measure in ("acc2", "ig", "relieff")
        for by in ("br", "lp")
    },
    "ig-lp": spec("FeatureRanker", measure="ig", transformation="lp", discretisation="presence"),
    "random-ranking": spec("FeatureRanker", measure="random"),
    "all-features": spec("FeatureRanker", measure="random", percent=100),
    "ml-knn": spec("MLkNN"),
}


def _planned_again(facts: dict[str, Any]) -> list[Job]:
    config = facts["config"]
    own, settings = config["own_methods"], config["settings"]
    # Users' modules may be gone by now.
    lost = {name for name in own if users_packages([own[name], settings.get(name)])}
    methods = [name for name in (*facts["methods"], *facts["rankers"]) if name not in lost]
    own, settings = ({n: each[n] for n in each if n not in lost} for each in (own, settings))
    config = resolve(config | {"own_methods": own, "settings": settings}) | {"methods": methods}
    sources = {}
    for name, checksums in facts["provenance"]["checksums"].items():
        content = 1 if name in GENERATED else list(checksums.values())
        options = own_options(name, config)[1:] if name in config["own_datasets"] else []
        sources[name] = Source(name, "", digest([name, content, *options]), "")
    # Declarations may have changed since.
    then = {name: with_settings(one, settings.get(name, {})) for name, one in _UNRECORDED.items()}
    then |= {name: entry["settings"] for name, entry in facts["methods"].items() if name not in own}
    declared = {
        name: replace(method, estimator=then.get(name, method.estimator))
        for name, method in registry(config).items()
    }
    return list(Design(config, declared, sources).jobs())


def _is_unchanged(job: Job) -> bool:
    """All methods were then at version 1, and what users' modules held is not known."""
    steps = [step for point in job.points for step in (point, point.classifier) if step]
    same = not any(raised_versions(step) or users_packages(step.estimator) for step in steps)
    return same and (not job.sized_like or _is_unchanged(job.sized_like))


def migrated(facts: dict[str, Any], tables: dict[str, list[Row]]) -> dict[str, Any]:
    """Its study.json with today's keys, from the config and the checksums that it records."""
    times = seconds_of_version_1(facts, tables)
    jobs = {
        job.key: times[place]
        for job in filter(_is_unchanged, _planned_again(facts))
        if (place := (job.dataset, job.method, job.variant)) in times
    }
    return facts | {
        "jobs": jobs,
        "incomplete": list(jobs),
        "metrics": dict.fromkeys(METRIC_VERSIONS, 1),
    }


def _is_first_version(folder: Path) -> bool:
    with suppress(OSError, InputError):
        return load_json(folder / "study.json", "study")["format_version"] == 1
    return False


def left_by_first_version(results: Path) -> list[Path]:
    return list(filter(_is_first_version, (results, results / _ASIDE)))


def unusable_results(results: Path) -> bool:
    """Whether that version left jobs here without the study.json that says what they are."""
    has_jobs = any(results.glob("methods/*/*/scores.??????.json"))
    return has_jobs and not left_by_first_version(results)


def keep_first_version(results: Path) -> None:
    """Copy such score files aside, before a run replaces them."""
    if _is_first_version(results):
        (results / _ASIDE).mkdir(exist_ok=True)
        for name in (name for name in FILES if (results / name).is_file()):
            shutil.copyfile(results / name, results / _ASIDE / name)
