"""The config's sections `methods`, `ranking`, `curves`, `grid` and `readings`, as experiments."""

from collections.abc import Callable, Iterator, Mapping

from mlreduce.catalogue import Method
from mlreduce.errors import InputError, unknown
from mlreduce.experiment.axes import Experiment, among
from mlreduce.experiment.config import Config
from mlreduce.results.tables import CONTROL_PREFIX, DEFAULT_READING, UNREDUCED

Methods = Mapping[str, Method]


def chosen_methods(config: Config, methods: Methods) -> list[str]:
    chosen = set(config["methods"])
    for name in sorted(chosen - {"all", *methods}):
        raise unknown("method", name, methods)
    if "all" in chosen:
        chosen = chosen - {"all"} | {name for name in methods if methods[name].runs_on != "request"}
    chosen |= {methods[name].sized_like or name for name in chosen}
    return [name for name in methods if name in chosen]


def _narrowed(names: list[str], config: Config, methods: Methods) -> list[str]:
    """Naming `methods` narrows every list of methods down."""
    for name in (name for name in names if name not in methods):
        raise unknown("method", name, methods)
    return [name for name in dict.fromkeys(names) if {"all", name} & {*config["methods"]}]


def cross_validation(method: Method, config: Config) -> Experiment:
    """The method as it is declared, on all folds but those that `large_folds` spares."""
    limits = [config["large_folds"].get(name) for name in (method.id, method.sized_like)]
    spared = min(filter(None, limits), default=None)
    return {"table": "scores", "axes": {"method": [method.id]}, "large_folds": spared}


def at_each_percent(ranker: Method, config: Config, **protocols: Experiment) -> Experiment:
    percents = [round(100 * ranker.keep)] if ranker.keep else config["ranking"]["percents"]
    sizes = {percent: {"keep": percent / 100} for percent in percents}
    axes = {"method": [ranker.id], "protocol": protocols, "percent": sizes}
    return {"table": "ranking_scores", "axes": axes}


def _scores(config: Config, methods: Methods) -> Iterator[Experiment]:
    ranking = config["ranking"]
    holdout = {"split": "holdout", "folds": ranking["holdout_repeats"], "repeats": 1}
    holdout |= {"stratified": False, "datasets": ranking["holdout_datasets"]}
    for method in (methods[name] for name in chosen_methods(config, methods)):
        # One that is asked for by name runs on all datasets.
        everywhere = ["all"] * (method.id in config["methods"])
        if method.ranks_features:
            cv = {"datasets": [*ranking["datasets"], *config["own_datasets"], *everywhere]}
            yield at_each_percent(method, config, cv=cv, holdout=holdout)
        else:
            yield cross_validation(method, config) | {"datasets": everywhere or [method.runs_on]}


def _curves(config: Config, methods: Methods) -> Iterator[Experiment]:
    for name, curve in config["curves"].items():
        values = {value: {"settings": {curve["parameter"]: value}} for value in curve["values"]}
        axes = {"method": _narrowed(curve["methods"], config, methods), "value": values}
        same = {key: curve[key] for key in ("settings", "split", "datasets") if key in curve}
        first = {"first_folds": curve["folds"]} if "folds" in curve else {}
        yield {"table": "curves", "names": {"curve": name}, "axes": axes, **same, **first}


def _axis_of(reducer: str, axis: str, grid: Config) -> list:
    """The grid's sizes or classifiers. A `narrow` reducer gets those of both lists, if any are."""
    shared = [value for value in grid[axis] if value in grid["narrow"][axis]]
    return shared if shared and reducer in grid["narrow"]["reducers"] else grid[axis]


def in_the_grid(
    reducer: Method | None, classifier: str, config: Config, controlled: bool = True
) -> Experiment:
    """A reducer at each of the grid's sizes. None is the classifier on all rows."""
    grid = config["grid"]
    line = {key: grid[key] for key in ("datasets", "large_folds", "also_large")}
    names = {
        "reducer": reducer.id if reducer else UNREDUCED,
        "keep": None,
        "classifier": classifier,
    }
    if not reducer:
        return line | {"table": "grid", "method": classifier, "names": names | {"keep": 1}}
    if reducer.id == UNREDUCED or reducer.id.startswith(CONTROL_PREFIX):
        raise InputError(f"The grid keeps the name {reducer.id!r} for a control. Take another.")
    if (kind := reducer.as_reducer().kind) == "feature-selector":
        raise InputError(f"The grid takes reducers of rows and rankers; {reducer.id} is neither.")
    line |= {"in_bytes": kind == "ranker"}
    axes: Experiment = {"reducer": {reducer.id: {}}}
    # The others keep the share that they are told to, so `random` itself is their control.
    if controlled and (not reducer.size or reducer.id in grid["inexact"]):
        axes["reducer"][CONTROL_PREFIX + reducer.id] = {"random_like": True}
    axes |= {"keep": _axis_of(reducer.id, "keep", grid)} if reducer.size else {}
    line |= {"method": reducer.id, "classifier": classifier, "evaluations": grid["evaluations"]}
    return line | {"table": "grid", "names": names, "axes": axes}


def _grid(config: Config, methods: Methods) -> Iterator[Experiment]:
    own = [name for name, entry in config["own_methods"].items() if "class" in entry]
    own = [name for name in own if methods[name].kind == "row-selector"]
    with_control = config | {"methods": [*config["methods"], "random"]}
    names = _narrowed([*config["grid"]["reducers"], *own], with_control, methods)
    for classifier in config["grid"]["classifiers"] if names else []:
        before = (
            one for one in names if classifier in _axis_of(one, "classifiers", config["grid"])
        )
        for reducer in (None, *(methods[name] for name in before)):
            yield in_the_grid(reducer, classifier, config)


def _readings(config: Config, methods: Methods) -> Iterator[Experiment]:
    study = config["readings"]
    shared = {
        "table": "readings",
        "first_folds": study["folds"],
        "evaluations": study["evaluations"],
    }
    for name, change in {DEFAULT_READING: {}, **study["changes"]}.items():
        settings, drops = change.get("settings", {}), change.get("drop_unlabelled")
        changed = study["methods"] if name == DEFAULT_READING or drops else list(settings)
        listed = among(change.get("datasets", ["all"]), config)
        yield shared | {
            "names": {"reading": name},
            "axes": {"method": _narrowed(changed, config, methods)},
            "settings_of": settings,
            "drop_unlabelled": drops or config["drop_unlabelled"],
            "datasets": [each for each in among(study["datasets"], config) if each in listed],
        }


def experiments(config: Config) -> dict[str, Callable[[Config, Methods], Iterator[Experiment]]]:
    """What makes the experiments of each target."""
    makers = {"scores": _scores, "curves": _curves, "grid": _grid, "readings": _readings}
    return makers | {
        name: lambda config, _, name=name: iter([config["experiments"][name] | {"table": name}])  # type: ignore[misc]
        for name in config["experiments"]
    }
