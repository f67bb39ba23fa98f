"""`mlreduce.benchmark`: experiments on the newcomers and their rivals, run in this process."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlreduce.benchmarking.lineup import USUAL_CLASSIFIER, line_up
from mlreduce.benchmarking.newcomers import Methods, entries
from mlreduce.benchmarking.result import Benchmark, kept_shares
from mlreduce.catalogue import DECLARED
from mlreduce.catalogue.configured import configured
from mlreduce.catalogue.method import as_share
from mlreduce.datasets.fetch import default_data_folder
from mlreduce.errors import InputError
from mlreduce.experiment.config import Config, resolve
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.running import run
from mlreduce.experiment.store import Store
from mlreduce.experiment.terminal import say
from mlreduce.paths import REFERENCE
from mlreduce.report.study import load_study
from mlreduce.results.folder import Folder

# What the reference's scores depend on, and the lists that the defaults come from.
_INHERITED = (
    *("study", "seed", "folds", "repeats", "label_noise", "stratified", "drop_unlabelled"),
    *("evaluations", "base_learner", "small_datasets", "ranking", "grid"),
)


def benchmark(
    methods: Methods,
    datasets: Iterable[str] | Mapping[str, Mapping[str, Any]] | None = None,
    against: Iterable[str] | None = None,
    mirror: str | Path | None = None,
    offline: bool = False,
    *,
    keep: float | None = None,
    classifier: str = USUAL_CLASSIFIER,
    folder: str | Path = "results/benchmark",
    reference: str | Path | None = None,
    folds: int | None = None,
    seed: int | None = None,
    fill_holes: bool = False,
    threads: int = 1,
    quiet: bool = False,
) -> Benchmark:
    """Cross-validate your methods on the reference's folds, beside its stored scores.

    Only what the reference lacks is fitted. A call that was stopped resumes, and a change to a
    method's arguments, its code or the files that it reads fits it again. See docs/benchmark.md.

    Parameters
    ----------
    methods : dict of estimators by name, or `Method` objects
        Classifiers, reducers with `fit_resample`, or rankers whose `fit` sets `scores_`. A reducer
        with an argument `keep` also runs at each size of the grid.
    datasets : names, "available", or {name: {"path": file, option: value}} for your own
        By default the eight small datasets; for a ranker, those of the ranking study.
    against : ids of built-in methods
        By default, rivals of the same kind and the strongest simple baseline.
    mirror : a folder that holds the datasets' files
    offline : never download
    keep : the share of rows or features at which all are compared; by default your method's own
    classifier : the id of the one that follows every reducer or ranker
    folder : where predictions and scores are kept
    reference : another folder of scores, in place of the committed one
    folds, seed : by default the reference's. With others, the rivals are fitted too
    fill_holes : refit the rivals whose stored scores lack some metrics
    threads : folds that are fitted at once, on threads of this process
    quiet : print nothing

    Returns
    -------
    Benchmark
        With `scores`, a DataFrame like `mlreduce.reference()`, and `report(out)`.

    Examples
    --------
    >>> import tempfile
    >>> import mlreduce as mr
    >>> with tempfile.TemporaryDirectory() as scratch:
    ...     result = mr.benchmark({"mine": mr.MLkNN(k=3)}, ["generated-dense"], ["ml-knn"],
    ...                           offline=True, folder=scratch, quiet=True)
    >>> result.scores.groupby("method").size().to_dict()
    {'mine': 10, 'ml-knn': 10}
    """
    stored, results = Path(reference or REFERENCE).expanduser(), Path(folder).expanduser()
    facts = Folder(stored).facts
    if results.resolve() == stored.resolve():
        raise InputError(f"{results} is the reference, whose scores would be replaced.")
    keep = keep if keep is None else as_share(keep)
    config = _inherited(facts["config"]) | {
        "name": "benchmark",
        "own_methods": entries(methods, keep, classifier),
        "mirror": mirror and str(mirror),
        "offline": offline,
        "data_folder": str(default_data_folder()),
        "reuse": str(stored),
        "fill_holes": fill_holes,
        "threads": threads,
    }
    config |= {key: value for key, value in (("folds", folds), ("seed", seed)) if value is not None}
    whole, rivals = resolve(config), None if against is None else _listed(against)
    lineup = line_up(configured(whole), whole, rivals, classifier, keep)
    usual = whole["ranking"]["datasets"] if lineup.ranks_features else whole["small_datasets"]
    own = list(datasets.items()) if isinstance(datasets, Mapping) else []
    config["own_datasets"] = {name: {**one, "path": str(one.get("path"))} for name, one in own}
    config["datasets"] = _listed(usual if datasets is None else datasets)
    config["methods"] = [one.id for one in (*lineup.newcomers, *lineup.rivals)]
    plan = Plan(config, ["scores"], Store(results.as_posix()), lineup.experiments())
    if lacked := [why for name, why in plan.missing.items() if name in plan.config["datasets"]]:
        raise InputError("\n".join(lacked))
    if not quiet:
        say(plan.summary())
    run(plan, shown=not quiet)
    study = load_study(results)
    measured = lineup.at_sizes(kept_shares(study, lineup))
    if measured != lineup:
        run(Plan(config, ["scores"], plan.store, measured.experiments()), shown=not quiet)
        study = load_study(results)
    return Benchmark(study, measured)


def _inherited(theirs: Config) -> Config:
    config = {key: theirs[key] for key in _INHERITED if key in theirs}
    for key in ("settings", "large_folds"):
        config[key] = {name: one for name, one in theirs.get(key, {}).items() if name in DECLARED}
    return config | {"curves": None, "development_datasets": []}


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
