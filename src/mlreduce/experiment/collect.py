"""Gathering finished points into a folder of scores, which is all that the report reads."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlreduce.datasets.catalogue import catalogue, missing_message
from mlreduce.errors import InputError
from mlreduce.experiment.axes import Entry
from mlreduce.experiment.checkout import DIRTY, commit
from mlreduce.experiment.datasets import downloads_folder
from mlreduce.experiment.facts import declared, provenance
from mlreduce.experiment.jobs import Run
from mlreduce.experiment.plan import USUAL_TARGETS, Plan
from mlreduce.experiment.store import Store
from mlreduce.files import require_replaceable, write_output
from mlreduce.migrations.folders import adopt_score_files
from mlreduce.results.folder import SCORE_FILES, Folder
from mlreduce.results.storage import as_json, load_json
from mlreduce.results.tables import FILES, VIEWS, Row, view, write_table


def scores_of(runs: Iterable[Run], store: Store) -> dict[tuple[str, int], dict[str, Any]]:
    """By key and fold, the scores of those of one dataset's runs that are finished."""
    from mlreduce.experiment.folds import load_folds
    from mlreduce.experiment.scoring import score

    found, folds_of, described = {}, lru_cache(load_folds), lru_cache(load_json)
    for point, fold in runs:
        if (point.key, fold) not in found and store.has("predictions", point, fold):
            content = described(Path(point.source.description), "description").get("content", "")
            place = (point.source, point.protocol, store.folds(point))
            path = store.path("predictions", point, fold)
            found[point.key, fold] = score(path, content, lambda: folds_of(*place)[fold])  # noqa: B023
    return found


def _gather(plan: Plan, entries: list[Entry], tables: dict[str, list[Row]]) -> list[Entry]:
    """Add the rows of one dataset's entries to the tables, and return those that are unfinished."""
    own = scores_of(((one.point, fold) for one in entries for fold in range(one.folds)), plan.store)
    points, unfinished = dict[tuple[str, int], Row](), []
    for entry in entries:
        key, dataset = entry.point.key, {"dataset": entry.point.source.name}
        folds = range(entry.folds)
        rows = [own[key, n]["row"] if (key, n) in own else plan.reused.row(entry, n) for n in folds]
        if not all(rows):
            unfinished.append(entry)
            continue
        axes = entry.point.columns
        points |= {(key, n): axes | {"fold": n} | row for n, row in enumerate(rows) if row}
        names = {"table": entry.table, **dataset, "names": json.dumps(entry.names)}
        tables["entries"].append(names | {"point": key, "folds": entry.folds})
        details = ("fitness", "selections")[: 1 + entry.method.lists_cells]
        for table in details if entry.table == "scores" else ():
            found = own[key, 0][table] if (key, 0) in own else plan.reused.details(entry, table)
            tables[table] += [row | dataset | entry.names for row in found]
    tables["points"] += points.values()
    return unfinished


def _begun(plan: Plan) -> set[str]:
    """The targets whose tables are written: not those that only share points with `scores`."""
    entries = (entry for entry in plan.entries if entry.target == "scores")
    shared = {entry.point.key for entry in entries}
    return {"scores", *plan.targets} | {
        entry.target
        for entry in plan.entries
        if entry.point.key not in shared
        and (plan.reused.row(entry, 0) or plan.store.has("predictions", entry.point, 0))
    }


def collect(plan: Plan) -> None:
    """Write all files from whatever has finished."""
    folder, begun = Path(plan.store.folder), _begun(plan)
    tables: dict[str, list[Row]] = {name: [] for name in FILES}
    checksums, missing, unfinished = {}, dict(plan.missing), []
    for name, source in plan.sources.items():
        if not Path(source.description).is_file():
            missing[name] = f"{name} is not converted. If that failed, its log says why."
            if name in catalogue():
                missing[name] += (
                    f" {missing_message(catalogue()[name], downloads_folder(plan.config))}"
                )
            continue
        described = load_json(Path(source.description), "description")
        checksums[name] = described["checksums"]
        family = catalogue()[name].family if source.kind == "catalogue" else name
        tables["datasets"].append(described["characteristics"] | {"family": family})
        tables["labels"] += [
            {"dataset": name, "label": label, "positives": count}
            for label, count in enumerate(described["positives"])
        ]
        entries = [entry for entry in plan.entries if entry.point.source is source]
        unfinished += _gather(plan, [entry for entry in entries if entry.target in begun], tables)
        unfinished += [entry for entry in entries if entry.target not in begun]
    expected = (entry for entry in unfinished if entry.target in (*USUAL_TARGETS, *plan.targets))
    holes = sorted({(one.table, one.point.source.name, one.method.id) for one in expected})
    tables |= {table: view(table, tables["entries"], tables["points"]) for table in VIEWS}
    seconds = round(sum(float(row["seconds"] or 0) for row in tables["points"]))
    facts = declared(plan) | {
        "missing_datasets": missing,
        "unfinished": [
            dict(zip(("table", "dataset", "method"), one, strict=True)) for one in holes
        ],
        "provenance": provenance(plan) | {"checksums": checksums, "seconds": seconds},
    }
    require_replaceable(folder / name for name in SCORE_FILES)
    # It describes the other files, so it goes first and is written last.
    (folder / "study.json").unlink(missing_ok=True)
    facts["rows"] = {FILES[name]: write_table(folder, name, rows) for name, rows in tables.items()}
    write_output(folder / "study.json", as_json("study", facts))


def publish(results: str, reference: str) -> None:
    """Copy a study's scores to a folder that is committed."""
    folder = Folder(Path(results))
    if folder.facts["generated"]:
        raise InputError(f"{results} holds scores on generated data, which are no reference.")
    if commit().endswith(DIRTY) or folder.facts["provenance"]["commit"].endswith(DIRTY):
        raise InputError("The source has uncommitted changes. Commit them, and publish again.")
    if keys := {row["point"] for row in folder.rows("points") if row.get("uncommitted") == "1"}:
        raise InputError(
            f"{len(keys)} point(s) were fitted by uncommitted source. They are "
            f"marked in {results}/points.csv.gz. Run the study under another `name`, or delete "
            "its folders points/ and reductions/."
        )
    adopt_score_files(Path(reference))
    require_replaceable(Path(reference, name) for name in SCORE_FILES)
    for name in SCORE_FILES:
        write_output(Path(reference, name), Path(results, name).read_bytes())
