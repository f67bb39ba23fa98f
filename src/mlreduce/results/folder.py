"""A folder of scores, of any format version: its study.json, and its tables if they are whole."""

import gzip
import hashlib
import json
import zlib
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from mlreduce.errors import InputError
from mlreduce.migrations import version_1
from mlreduce.results.storage import load_json
from mlreduce.results.tables import COLUMNS, FILES, REQUIRED, Row, read_rows

SCORE_FILES = (*FILES.values(), "study.json")
_FACTS = (
    *("study", "generated", "datasets", "missing_datasets", "unfinished", "methods", "rankers"),
    *("development_datasets", "config", "provenance"),
)


class Folder:
    def __init__(self, path: Path) -> None:
        for name in ("study.json", *(FILES[name] for name in REQUIRED)):
            if not (path / name).is_file():
                raise InputError(f"{path}: not a folder of scores, as it has no {name}.")
        self.path, self.facts = path, load_json(path / "study.json", "study")
        if absent := [key for key in _FACTS if key not in self.facts]:
            raise InputError(f"{path / 'study.json'}: lacks {absent[0]!r}.")
        self._tables: dict[str, list[Row]] = {}
        self._by_method: dict[str, dict[tuple[str, str], list[Row]]] = {}
        if self.facts["format_version"] < 3:
            self.facts = version_1.with_todays_facts(self.facts)
        if self.facts["format_version"] == 1:
            tables = {name: self.rows(name) for name in REQUIRED}
            self._require_whole(version_1.cut_table(self.facts, tables))

    def rows(self, table: str) -> list[Row]:
        """The cells of one of `FILES`, as text. Older tables lack some columns."""
        if table not in COLUMNS and table not in self._tables and self.facts["format_version"] < 3:
            from mlreduce.migrations.points import as_points

            self._tables |= as_points(self)
        if table not in self._tables:
            count = self.facts.get("rows", {}).get(FILES[table])
            rows = self._tables[table] = self._read(table) if table in REQUIRED or count else []
            self._require_whole(None if count in (None, len(rows)) else FILES[table])
        return self._tables[table]

    @property
    def digest(self) -> str:
        """Names these scores, however their files were compressed or their lines ended."""
        cells = [list(row.values()) for row in self.rows("points")]
        return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:12]

    @cached_property
    def methods_of(self) -> dict[str, list[tuple[str, str]]]:
        """By a point's key, the datasets and methods under which `scores` has it."""
        places = defaultdict(list)
        for entry in (entry for entry in self.rows("entries") if entry["table"] == "scores"):
            places[entry["point"]].append((entry["dataset"], json.loads(entry["names"])["method"]))
        return places

    def by_method(self, table: str) -> dict[tuple[str, str], list[Row]]:
        if table not in self._by_method:
            self._by_method[table] = defaultdict(list)
            for row in self.rows(table):
                self._by_method[table][row["dataset"], row["method"]].append(row)
        return self._by_method[table]

    def _require_whole(self, cut: str | None) -> None:
        if cut:
            raise InputError(
                f"{self.path / cut}: does not hold the rows that study.json describes. It was cut "
                "short or edited. Restore it, or delete it and run the study again."
            )

    def _read(self, table: str) -> list[Row]:
        path = self.path / FILES[table]
        if not path.is_file():
            raise InputError(f"{path}: study.json describes it, but it is not there.")
        # A file that was cut within its last number has as many rows and cells as a whole one.
        if path.suffix == ".csv" and not path.read_bytes().endswith((b"\n", b"\r")):
            raise InputError(f"{path}: its last line has no end, so the file may be cut short.")
        try:
            rows = read_rows(path)
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not UTF-8 text ({error.reason}).") from error
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{path}: damaged or cut short ({error}).") from error
        needed = REQUIRED.get(table, COLUMNS.get(table, ["point"])[:5])
        if absent := [column for column in needed if rows and column not in rows[0]]:
            raise InputError(f"{path}: lacks the column {absent[0]!r}.")
        return rows
