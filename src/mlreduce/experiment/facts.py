"""What study.json says: the study as it was declared, and where its scores came from."""

import platform
from csv import DictReader
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mlreduce.catalogue import Method
from mlreduce.experiment.checkout import commit
from mlreduce.experiment.plan import Plan
from mlreduce.results.tables import metric_versions

_PACKAGES = ("mlreduce", "numpy", "scipy", "scikit-learn", "numba", "pandas", "snakemake")
# These config keys only say where and how the study ran.
_INCIDENTAL = "mirror data_folder finished_only reuse fill_holes threads publish_to"


def _described(method: Method) -> dict[str, Any]:
    fields = ("label", "role", "budget", "note", "version", "citation", "look")
    steps = {"settings": method.estimator, "classifier": method.classifier and method.classifier.id}
    return {name: getattr(method, name) for name in (*fields, "kind", "in_bytes")} | steps


def declared(plan: Plan) -> dict[str, Any]:
    """The part of study.json that is known before anything has run."""
    chosen = {name: plan.methods[name] for name in plan.chosen}
    chosen |= {one.names["method"]: one.method for one in plan.entries if one.table == "scores"}
    named = (name for one in plan.entries if one.table == "grid" for name in one.names.values())
    in_grid = {name: plan.methods[name] for name in named if name in plan.methods}
    return {
        "study": plan.config["name"],
        "generated": any(source.kind == "generated" for source in plan.sources.values()),
        "datasets": [*plan.sources, *plan.missing],
        "methods": {
            name: _described(one) for name, one in chosen.items() if not one.ranks_features
        },
        "rankers": {name: _described(one) for name, one in chosen.items() if one.ranks_features},
        "grid_methods": {name: _described(one) for name, one in in_grid.items()},
        "metrics": metric_versions(),
        "development_datasets": plan.config["development_datasets"],
        "config": {key: one for key, one in plan.config.items() if key not in _INCIDENTAL.split()},
    }


def _usage(folder: Path) -> dict[str, float]:
    """What the jobs cost, by the records that Snakemake's `benchmark` directive leaves."""
    files = folder.glob("jobs/*/*.usage.tsv")
    jobs = [
        row for file in files for row in DictReader(file.read_text().splitlines(), delimiter="\t")
    ]
    peaks = [float(job["max_pss"]) for job in jobs if job["max_pss"][0].isdigit()]
    stored = (file for top in ("points", "reductions") for file in (folder / top).glob("*/*"))
    return {
        "jobs": len(jobs),
        "wall_seconds": round(sum(float(job["s"]) for job in jobs)),
        "peak_mb": round(max(peaks, default=0)),
        "disk_mb": round(sum(file.stat().st_size for file in stored) / 2**20),
    }


def provenance(plan: Plan) -> dict[str, Any]:
    earlier = [folder.facts["provenance"] for folder in plan.reused.folders]
    commits = {one for each in earlier for one in (each["commit"], *each.get("reused_commits", []))}
    return {
        "commit": commit(),
        "reused_commits": sorted(commits),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
        "machine": f"{platform.system()} {platform.machine()}",
        "usage": _usage(Path(plan.store.folder)),
    }
