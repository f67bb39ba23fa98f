"""Carrying on in a results folder, or a report, that format version 1 or 2 left."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError
from mlreduce.experiment.datasets import Source
from mlreduce.experiment.point import Point
from mlreduce.experiment.store import Store
from mlreduce.files import LEDGER, atomic, remember, write_output
from mlreduce.migrations.jobs import OldJob, candidates, is_current, methods_of, on
from mlreduce.migrations.points import sources_of
from mlreduce.results.folder import SCORE_FILES, Folder
from mlreduce.results.records import Record
from mlreduce.results.storage import as_json, load_json
from mlreduce.results.tables import COSTS, FILES, REQUIRED, write_table

_NEWER = ("points", "entries")
_JOB_FOLDERS = ("methods", "rankings", "curves", "grids", "readings")
# What a benchmark's report held before folders listed their files.
UNLISTED_ARTICLE = (
    *("tests", "by_dataset", "critical_difference", "size_curve"),
    *("article", "references", "index"),
)
# Each report's front page holds one of these.
_SIGNATURES = (" · mlreduce: ", "Beside this page, article.tex and references.bib hold all this")
# The notebooks ran beside the drawing, and may have ended so much later.
_NOTEBOOK_SECONDS = 600


def _version(folder: Path) -> int:
    with suppress(OSError, InputError):
        return load_json(folder / "study.json", "study")["format_version"]
    return 0


def left_by_earlier_versions(results: Path) -> list[Path]:
    """The folders of scores in it, the newest first."""
    asides = [results / f"version-{number}" for number in (2, 1)]
    return [results] * (_version(results) in (1, 2)) + list(filter(_version, asides))


def adopt_score_files(folder: Path) -> None:
    """Earlier versions kept no ledger. The tables of a folder that is whole are theirs."""
    if _version(folder) in (1, 2):
        found = Folder(folder)
        for name in FILES.keys() - _NEWER:
            if name in REQUIRED or FILES[name] in found.facts.get("rows", {}):
                found.rows(name)
                if (folder / FILES[name]).is_file():
                    remember(folder / FILES[name])
        remember(folder / "study.json")


def upgrade(folder: Path) -> None:
    """Add today's two tables to a folder of scores. Its other tables stay as they are."""
    adopt_score_files(folder)
    old = Folder(folder)
    counts = {file: len(old.rows(name)) for name, file in FILES.items()}
    for name in _NEWER:
        write_table(folder, name, old.rows(name))
    facts = {
        key: one for key, one in old.facts.items() if key not in ("jobs", "incomplete", "usage")
    }
    write_output(folder / "study.json", as_json("study", facts | {"rows": counts}))


def _copy_records(store: Store, job: OldJob) -> None:
    for index, point in enumerate(job.points):
        prefix = f"point-{index}-" if job.stage in ("curve", "grid") else ""
        folders = {"predictions": (job.folder, prefix)} if is_current(*point.methods) else {}
        if point.reducer and is_current(
            *point.methods[: len(point.methods) - bool(point.classifier)]
        ):
            folders["reduction"] = (job.reductions(index * (job.stage != "ranking")), "")
        step: Any
        for step, (folder, start) in folders.items():
            for old in Path(store.folder, folder).glob(f"{start}fold-*.npz"):
                new = store.path(step, point, fold := int(old.stem.rpartition("-")[2]))
                with suppress(InputError, FileNotFoundError):
                    if not new.exists():
                        record = _as_one_point(Record.load(old, step), index)
                        if (
                            step != "reduction"
                            and point.classifier
                            and not job.methods[0].classifier
                        ):
                            _count_kept_rows(record, store, point, fold)
                        record.save(new, step)


def _count_kept_rows(record: Record, store: Store, point: Point, fold: int) -> None:
    """A selector that trained its own classifier counted all training rows as kept."""
    from mlreduce.experiment.folds import load_folds
    from mlreduce.sizes import training_bytes

    if point.reducer:
        point = replace(
            point, protocol=replace(point.protocol, repeats=fold // point.protocol.folds + 1)
        )
        path = store.folds(point)
        X, Y, _ = load_folds(point.source, point.protocol, path)[fold].parts()
        kept = record.arrays["selection"][:, 0]
        record.facts |= {
            "kept_rows": int(kept.sum()),
            "kept_bytes": training_bytes(X[kept], Y[kept]),
        }


def _as_one_point(record: Record, index: int) -> Record:
    """A ranking's record held the answers and costs of every percentage."""
    if record.facts.pop("percents", None):
        record.facts |= {name: record.facts[name][index] for name in COSTS}
        record.facts["seconds"] = record.facts["fit_seconds"] + record.facts["predict_seconds"]
        record.facts |= {"reduction": 0.0, "row_reduction": 0.0, "evaluations": 0}
        record.arrays |= {
            name: record.arrays[name][index] for name in ("predictions", "confidences")
        }
    return record


def _adopt_records(store: Store, config: Mapping[str, Any], sources: Iterable[Source]) -> None:
    """Copy the folds that these settings gave, of unfinished jobs too, to their points."""
    jobs, results = candidates(config, methods_of(config, {})).values(), Path(store.folder)
    for job in (on(source, job) for source in sources for job in jobs):
        marks = [results / folder for folder in (job.folder, job.reductions(0))]
        if any(map(Path.is_dir, marks)) and not (marks[0] / "converted").exists():
            _copy_records(store, job)
            if marks[0].is_dir():
                (marks[0] / "converted").touch()


def carry_on(store: Store, config: Mapping[str, Any], sources: Iterable[Source]) -> None:
    """Copy an earlier version's tables aside before a run replaces them, and take its folds."""
    results = Path(store.folder)
    if (version := _version(results)) in (1, 2):
        old = Folder(results)
        adopt_score_files(results)
        for name in (name for name in SCORE_FILES if (results / name).is_file()):
            with atomic(results / f"version-{version}" / name) as scratch:
                shutil.copyfile(results / name, scratch)
        upgrade(results / f"version-{version}")
        if version == 2:
            names = old.facts["provenance"]["checksums"]
            converted = Path(config["data_folder"], "converted").as_posix()
            then = (source for name in names for source in sources_of(old.facts, name))
            then = (replace(source, folder=converted) for source in then)
            _adopt_records(store, old.facts["config"], then)
    if any((results / top).is_dir() for top in _JOB_FOLDERS) or any(
        results.glob("reductions/*/*/")
    ):
        _adopt_records(store, config, sources)


def adopt_report(folder: Path, names: Iterable[str]) -> None:
    """Its front page was written last, so any of these files that is newer has been edited."""
    page = folder / "index.html"
    if not page.is_file() or (folder / LEDGER).exists():
        return
    if any(signature.encode() in page.read_bytes() for signature in _SIGNATURES):
        for file in filter(Path.is_file, (folder / name for name in names)):
            slack = _NOTEBOOK_SECONDS * (file.suffix == ".ipynb")
            if file.stat().st_mtime <= page.stat().st_mtime + slack:
                remember(file)
