"""Scores that other folders already hold."""

from contextlib import suppress
from pathlib import Path

from mlreduce.errors import InputError
from mlreduce.experiment.axes import Entry
from mlreduce.experiment.config import Config
from mlreduce.migrations.folders import left_by_earlier_versions
from mlreduce.paths import PROJECT
from mlreduce.results.folder import Folder
from mlreduce.results.tables import EMPTY_AS_ONE, MEASURED, Row, metric_versions, needed_by


class Reused:
    """The folders under `reuse`, and what earlier versions left in the study's own."""

    def __init__(self, config: Config, results: Path) -> None:
        self.folders: list[Folder] = []
        self._rows: dict[tuple[str, int], Row] = {}
        self._fills_holes = config["fill_holes"]
        for reuse in map(Path, config["reuse"]):
            if reuse.resolve() == results.resolve():
                raise InputError(f"reuse: {results} is this study's own folder. Use a copy.")
            is_packaged = reuse == Path("data/reference") and not reuse.exists()
            self._add(Folder(PROJECT / reuse if is_packaged else reuse))
        for path in left_by_earlier_versions(results):
            # A damaged one is of no use, and its points run again.
            with suppress(InputError):
                self._add(Folder(path))

    def _add(self, folder: Folder) -> None:
        outdated = dict(metric_versions().items() - folder.facts["metrics"].items())
        holes = dict.fromkeys(
            [*outdated, *(EMPTY_AS_ONE[m] for m in EMPTY_AS_ONE if m in outdated)]
        )
        for row in folder.rows("points"):
            if row["state"] != "unverified":
                changes = {**holes, "state": "incomplete"} if holes else {}
                self._rows.setdefault((row["point"], int(row["fold"])), row | changes)
        self.folders.append(folder)

    def row(self, entry: Entry, fold: int) -> Row | None:
        """The scores of that fold, if they have what the entry's table needs."""
        row = self._rows.get((entry.point.key, fold))
        if not row or row[needed_by(entry.table)] == "" or (row["state"] and self._fills_holes):
            return None
        return {name: row.get(name) for name in (*MEASURED, "state", "uncommitted")}

    def details(self, entry: Entry, table: str) -> list[Row]:
        """The rows of `fitness` or `selections`, under whichever name they are kept."""
        for folder in self.folders:
            for place in folder.methods_of.get(entry.point.key, []):
                if rows := folder.by_method(table).get(place):
                    return rows
        return []
