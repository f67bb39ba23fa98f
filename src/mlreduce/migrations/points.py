"""The tables `points` and `entries`, from the five score tables of format versions 1 and 2."""

import json
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.generated import GENERATED
from mlreduce.experiment.datasets import Source
from mlreduce.experiment.identity import digest
from mlreduce.experiment.point import Point, Protocol
from mlreduce.migrations import version_1
from mlreduce.migrations.jobs import OldJob, candidates, is_current, methods_of, on
from mlreduce.migrations.version_1 import TABLE_OF, job_of
from mlreduce.results.tables import EMPTY_AS_ONE, MEASURED, Row, as_cell

if TYPE_CHECKING:
    from mlreduce.results.folder import Folder

_NAMES = (
    "curve",
    "reading",
    "method",
    "protocol",
    "percent",
    "value",
    "reducer",
    "keep",
    "classifier",
)
_NUMBERS = ("percent", "value", "keep")


def sources_of(facts: dict[str, Any], name: str) -> list[Source]:
    """The dataset under each key that it may have had."""
    own, checksums = facts["config"]["own_datasets"], facts["provenance"]["checksums"][name]
    parts: list[list[Any]] = [[1 if name in GENERATED else list(checksums.values())]]
    if name in own:
        parts[0].append(options := {key: one for key, one in own[name].items() if key != "path"})
        parts[0] += [2] * ("tags" in options and facts["format_version"] == 2)
    elif name in catalogue() and facts["format_version"] == 2:
        parts.append([[file.sha256 or file.git_sha1 for file in catalogue()[name].files]])
    return [Source(name, "", digest([name, *each]), "") for each in parts]


def _measured(row: Row, stage: str) -> Row:
    found = {name: row.get(name, "") for name in MEASURED}
    if stage == "ranking":
        found |= {column: found[name] for name, column in EMPTY_AS_ONE.items()}
        found |= dict.fromkeys(EMPTY_AS_ONE, "")
        if found["fit_seconds"]:
            found["seconds"] = str(
                as_cell(float(row["fit_seconds"]) + float(row["predict_seconds"]))
            )
    return found


def _axes(job: OldJob | None, place: tuple[str, ...], names: Row) -> tuple[Row, bool]:
    """The columns of the point, and whether today's code would give the same scores."""
    if job:
        value = next((names[key] for key in _NUMBERS if key in names), None)
        index = [as_cell(each) for each in job.values].index(value) if job.values else 0
        point = job.points[index]
        if is_current(*point.methods):
            return point.columns, True
    else:
        unknown = Point(Source(place[1], "", "", ""), Protocol("", 0, 0), None, None, None)
    columns = point.columns if job else dict.fromkeys(unknown.columns, "") | {"dataset": place[1]}
    return columns | {"point": f"old-{digest([place, names])}"}, False


def as_points(folder: "Folder") -> dict[str, list[Row]]:
    facts, is_first = folder.facts, folder.facts["format_version"] == 1
    config = facts["config"]
    jobs: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for stage, table in TABLE_OF.items():
        for row in folder.rows(table):
            jobs[stage, *job_of(row)].append(row)
    known = {}
    if "seed" in config:
        known = candidates(
            config, methods_of(config, version_1.estimators(facts) if is_first else {})
        )
    points: dict[tuple[str, str], Row] = {}
    entries = []
    for place, rows in jobs.items():
        stage, dataset, *names = place
        found = known.get((stage, *names))
        tried = [on(source, found) for source in sources_of(facts, dataset)] if found else []
        job = next((each for each in tried if is_first or each.key in facts["jobs"]), None)
        by_name = defaultdict(list)
        for row in rows:
            named = {key: row[key] for key in _NAMES if key in row}
            named |= {key: json.loads(named[key] or "null") for key in _NUMBERS if key in named}
            by_name[json.dumps(named)].append(row)
        for text, folds in by_name.items():
            axes, holds = _axes(job, place, json.loads(text))
            axes = {name: "" if one is None else str(as_cell(one)) for name, one in axes.items()}
            has_holes = job and (is_first or job.key in facts["incomplete"])
            state = "unverified" if not holds else "incomplete" if has_holes else ""
            for row in folds:
                new = axes | {"fold": row["fold"]} | _measured(row, stage) | {"state": state}
                # Of two rows of one point, each may have columns that the other lacks.
                old = points.setdefault((axes["point"], row["fold"]), new)
                old |= {name: new[name] for name in MEASURED if old[name] == ""}
                old["state"] = old["state"] and state
            entry = {"table": TABLE_OF[stage], "dataset": dataset, "names": text}
            entries.append(entry | {"point": axes["point"], "folds": len(folds)})
    return {"points": list(points.values()), "entries": entries}
