"""`mlreduce.benchmark`: experiments on the newcomers and their rivals, run in this process."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from mlreduce.benchmarking.contest import Contest, kept_shares, tuned_choices
from mlreduce.benchmarking.lineup import USUAL_CLASSIFIER, USUAL_DATASETS, Lineup, line_up
from mlreduce.benchmarking.newcomers import Methods, entry_of, made, named
from mlreduce.benchmarking.result import Benchmark
from mlreduce.benchmarking.variants import Values, listed_values, variants
from mlreduce.catalogue import DECLARED, Method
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
    classifier: Any = USUAL_CLASSIFIER,
    sweep: Values | None = None,
    ablations: Mapping[str, Any] | None = None,
    tune: Values | None = None,
    folder: str | Path = "results/benchmark",
    reference: str | Path | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int | Sequence[int] | None = None,
    label_noise: float | Sequence[float] | None = None,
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
        By default eight small datasets; for a ranker, those of the ranking study.
    against : ids of built-in methods
        By default, rivals of the same kind, the strongest simple baseline and the trivial ones.
    mirror : a folder that holds the datasets' files
    offline : never download
    keep : the share of rows or features at which all are compared; by default your method's own
    classifier : what follows every reducer or ranker: an id, an estimator, or a list of them
    sweep : values by argument, such as {"k": [3, 5]}. Each is one more method in `scores`
    ablations : by name, other arguments or another estimator; tested against the full method alone
    tune : values by argument, among which each fold chooses on three folds of its training rows
    folder : where predictions and scores are kept
    reference : another folder of scores, in place of the committed one
    folds, repeats, seed, label_noise : by default the reference's. With others, the rivals are
        fitted too. `seed` and `label_noise` may be lists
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
    config = inherited(stored, mirror, offline) | {"fill_holes": fill_holes, "threads": threads}
    if results.resolve() == stored.resolve():
        raise InputError(f"{results} is the reference, whose scores would be replaced.")
    config |= {key: one for key, one in (("folds", folds), ("repeats", repeats)) if one is not None}
    keep = keep if keep is None else as_share(keep)
    tuned, swept = listed_values("tune", tune), listed_values("sweep", sweep)
    full = [replace(one, tune=tuned or one.tune) for one in named(methods)]
    changed = [each for one in full for each in variants(one, swept, ablations or {})]
    if len({one.id for one in full} | {each.method.id for each in changed}) < len(full + changed):
        raise InputError("Two of the methods, sweep values or ablations have the same name.")
    classifiers = _classifiers(classifier, {one.id for one in full})
    conditions = {
        "classifier": list(classifiers),
        "seed": _listed(config.get("seed", 0) if seed is None else seed),
        "label_noise": _listed(
            config.get("label_noise", 0) if label_noise is None else label_noise
        ),
    }
    for name in (name for name, values in conditions.items() if not values):
        raise InputError(f"`{name}` is an empty list.")
    rivals, contests = None if against is None else _listed(against), list[Contest]()
    # The first goes last, so that the folder's files hold its scores.
    for follower, one_seed, noise in reversed(list(product(*conditions.values()))):
        own = classifiers[follower] | {one.id: entry_of(one, keep, follower) for one in full}
        for method, _, _, settings in changed:
            own[method.id] = entry_of(method, None if "keep" in settings else keep, follower)
        part = config | {"own_methods": own, "seed": one_seed, "label_noise": noise}
        whole = resolve(part)
        lineup = line_up(configured(whole), whole, rivals, follower, keep, changed)
        usual = whole["small_datasets"] if reference else USUAL_DATASETS
        usual = whole["ranking"]["datasets"] if lineup.ranks_features else usual
        contests.insert(0, _contest(part | _data(datasets, usual), lineup, results, quiet))
    return Benchmark(contests, stored)


def inherited(reference: Path, mirror: str | Path | None, offline: bool) -> Config:
    """The config under which points are those of the reference."""
    theirs = Folder(reference).facts["config"]
    config = {key: theirs[key] for key in _INHERITED if key in theirs}
    for key in ("settings", "large_folds"):
        config[key] = {name: one for name, one in theirs.get(key, {}).items() if name in DECLARED}
    config |= {"name": "benchmark", "curves": None, "development_datasets": []}
    config |= {"mirror": mirror and str(mirror), "offline": offline, "reuse": str(reference)}
    return config | {"data_folder": str(default_data_folder())}


def _classifiers(given: Any, taken: set[str]) -> dict[str, dict[str, Config]]:
    """By its id, the entry under `own_methods` that each classifier needs, if any."""
    found: dict[str, dict[str, Config]] = {}
    for one in _listed(given):
        if isinstance(one, str):
            found[one] = {}
            continue
        name = one.id if isinstance(one, Method) else type(made(one)).__name__
        name += f" {len(found) + 1}" * (name in {*found, *taken, *DECLARED})
        method = one if isinstance(one, Method) else Method(name, name, one)
        found[name] = {name: entry_of(method, None, USUAL_CLASSIFIER)}
    return found


def _data(datasets: Any, usual: Iterable[str]) -> Config:
    own = list(datasets.items()) if isinstance(datasets, Mapping) else []
    files = {name: {**one, "path": str(one.get("path"))} for name, one in own}
    return {"own_datasets": files, "datasets": _listed(usual if datasets is None else datasets)}


def _contest(config: Config, lineup: Lineup, results: Path, quiet: bool) -> Contest:
    config = config | {"methods": [one.id for one in lineup.everyone]}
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
    return Contest(study, measured, tuned_choices(plan))


def _listed(given: Any) -> list[Any]:
    # Some estimators, such as a forest, can be iterated over.
    is_many = isinstance(given, Iterable) and not (isinstance(given, str) or hasattr(given, "fit"))
    return list(given) if is_many else [given]
