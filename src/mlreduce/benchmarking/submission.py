"""The route onto the leaderboard: a file with a method's scores, and their check by a refit."""

import hashlib
import random
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlreduce.benchmarking.newcomers import declared_in, entry_of
from mlreduce.benchmarking.result import Benchmark
from mlreduce.benchmarking.run import inherited
from mlreduce.errors import InputError
from mlreduce.experiment.collect import scores_of
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.running import perform, prepare
from mlreduce.experiment.store import Store
from mlreduce.files import write_output
from mlreduce.metrics import METRICS
from mlreduce.results.storage import as_json
from mlreduce.results.submissions import PROTOCOL, read_submission
from mlreduce.results.tables import as_cell

# Another processor may round a confidence otherwise, and so swap two labels.
_TOLERANCE = 1e-3


def _checksum(source: Path) -> str:
    """Git may change a file's line ends."""
    return hashlib.sha256(b"\n".join(source.read_bytes().splitlines())).hexdigest()


def write_submission(result: Benchmark, source: Path, path: Path) -> None:
    contest = result.contests[0]
    lineup, study = contest.lineup, contest.study
    if lineup.ranks_features or len(lineup.newcomers) > 1:
        raise InputError("An entry holds one classifier or reducer, and no ranker.")
    (method,) = lineup.newcomers
    scores = study.scores[study.scores["method"] == method.id].drop(columns="method")
    content = {
        "method": {"id": method.id, "label": method.label, "citation": method.citation},
        "source": {"file": source.name, "sha256": _checksum(source)},
        "options": {"keep": lineup.keep, "classifier": lineup.classifier, "tune": method.tune},
        "classifier": study.label(lineup.classifier) if method.classifier else method.label,
        "protocol": {name: lineup.config[name] for name in PROTOCOL},
        "reference": result.reference,
        "scores": [{k: as_cell(v) for k, v in row.items()} for row in scores.to_dict("records")],
    }
    write_output(path, as_json("entry", content))


def _refitted(entry: dict[str, Any], source: Path, config: dict[str, Any], fold: int) -> Any:
    name, options = entry["method"]["id"], entry["options"]
    method = replace(declared_in(source)[0], tune=options["tune"])
    own = {name: entry_of(method, options["keep"], options["classifier"])}
    config = config | entry["protocol"] | {"own_methods": own, "methods": [name], "reuse": None}
    with TemporaryDirectory() as scratch:
        plan = Plan(config, ["scores"], Store(scratch), [{"table": "scores", "method": name}])
        for why in plan.missing.values():
            raise InputError(why)
        prepare(plan)
        run = plan.entries[0].point, fold
        perform(replace(plan.jobs[-1], runs=[run]), plan.store)
        return scores_of([run], plan.store)[run[0].key, fold]["row"]


def verify(
    path: Path, source: Path, dataset: str | None, fold: int | None, **fetching: Any
) -> tuple[str, int]:
    """Refit one fold, by default a random one, and return it. Raise if the entry differs."""
    entry = read_submission(path)
    if _checksum(source) != entry["source"]["sha256"]:
        raise InputError(f"{source} is not the file that made {path}: its checksum differs.")
    rows = [row for row in entry["scores"] if dataset in (None, row["dataset"])]
    if not (rows := [row for row in rows if fold in (None, row["fold"])]):
        raise InputError(f"{path} has no such dataset and fold.")
    stated = random.SystemRandom().choice(rows)
    dataset, fold = stated["dataset"], int(stated["fold"])
    found = _refitted(entry, source, inherited(**fetching) | {"datasets": [dataset]}, fold)
    for name in (*METRICS, "reduction", "row_reduction"):
        theirs, ours = stated.get(name), found[name]
        if theirs != ours and (None in (theirs, ours) or abs(theirs - ours) > _TOLERANCE):
            raise InputError(
                f"{path}: on fold {fold} of {dataset}, {name} is {ours}, not {theirs}."
            )
    return dataset, fold
