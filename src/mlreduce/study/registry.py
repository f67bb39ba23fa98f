"""Every method of the study. An entry here gets its rule, and its place in the tables."""

from dataclasses import dataclass, replace

from mlreduce.errors import InputError, unknown
from mlreduce.methods.specs import Spec, build, spec, with_settings
from mlreduce.study.config import Config


@dataclass(frozen=True)
class Method:
    label: str
    estimator: Spec
    role: str = "paper"  # or "editing", "control", "beyond", "own"
    cost: str = "knn"  # its formula in costs.py
    small_only: bool = False
    ranks_features: bool = False
    sized_like: str | None = None  # keeps as many rows as that method does, fold by fold
    note: str = ""

    @property
    def budget(self) -> int | None:
        return self.estimator["args"].get("max_evaluations")


def _selection_study(config: Config) -> dict[str, Method]:
    budgets = config["evaluations"]
    tree = config["base_learner"] or spec("C45")
    knn, local = spec("MLkNN"), spec("MLkNN", local_k=True)
    on_kept_rows = spec("MLkNN", counts="selected")
    br, cc = spec("BinaryRelevance", estimator=tree), spec("ClassifierChain", estimator=tree)

    def paris(label: str, estimator: Spec, budget: str, **args: object) -> Method:
        search = spec("PARIS", estimator=estimator, max_evaluations=budgets[budget], **args)
        cost = "knn" if estimator["class"] == knn["class"] and estimator != local else budget
        return Method(label, search, cost=f"{cost} search")

    def rows(label: str, name: str, role: str = "paper", **args: object) -> Method:
        estimator = spec(name, **{"estimator": on_kept_rows, **args})
        return Method(label, estimator, role, "knn search" if "max_evaluations" in args else "knn")

    def compact(label: str, **args: object) -> Method:
        return Method(label, spec("CompactMLkNN", **args), "beyond", "compact")

    def control(method: Method, small_only: bool = False, role: str = "control") -> Method:
        return replace(method, role=role, small_only=small_only)

    budget = budgets["knn"]
    return {
        "ml-knn": Method("ML-kNN", knn),
        "ml-knn-paris": paris("ML-kNN(PARIS)", knn, "knn"),
        "ml-knn-paris-lk": paris("ML-kNN(PARIS+LK)", local, "local_k"),
        "ml-knn-is": rows("ML-kNN(IS)", "InstanceSelection", max_evaluations=budget),
        "coop": replace(
            rows("COOP (reconstruction)", "COOP", max_evaluations=budget),
            note="COOP is a reconstruction from a short description, not the published algorithm.",
        ),
        "hdlsbo": rows("HDLSBo", "HDLSBo"),
        "rus": rows("RUS", "RUS"),
        "br": Method("BR", br, cost="trees"),
        "br-paris": paris("BR(PARIS)", br, "trees"),
        "cc": Method("CC", cc, cost="trees"),
        "cc-paris": paris("CC(PARIS)", cc, "trees"),
        "lp": Method("LP", spec("LabelPowerset", estimator=tree), cost="trees"),
        "rakel-d": Method("RAkELd", spec("RAkELd", estimator=tree), cost="trees"),
        "rakel-o": Method("RAkELo", spec("RAkELo", estimator=tree), cost="tree ensemble"),
        "mlaram": Method("MLARAM", spec("MLARAM")),
        "hdlssm": rows("HDLSSm", "HDLSSm", "editing"),
        "mlenn": rows("MLeNN", "MLeNN", "editing"),
        "edited-knn": rows("Edited kNN", "EditedKNN", "editing"),
        "ml-knn-tuned": Method("ML-kNN(tuned threshold)", spec("TunedMLkNN"), "control"),
        "ml-knn-paris-initial": Method(
            "PARIS, no evolution", spec("PARIS", estimator=knn, max_evaluations=1), "control"
        ),
        "ml-knn-random": replace(
            rows("ML-kNN(random rows)", "RandomSelection", "control"), sized_like="ml-knn-is"
        ),
        "ml-knn-paris-selected": control(
            paris("PARIS, selected counts", on_kept_rows, "knn"), small_only=True
        ),
        "ml-knn-is-all": control(
            rows("IS, all counts", "InstanceSelection", estimator=knn, max_evaluations=budget),
            small_only=True,
        ),
        "ml-knn-paris-at-lk": control(paris("PARIS, LK's budget", knn, "local_k")),
        "ml-knn-paris-at-trees": control(paris("PARIS, trees' budget", knn, "trees")),
        "ml-knn-skmultilearn": control(
            Method("ML-kNN(scikit-multilearn)", spec("skmultilearn.adapt.MLkNN"), cost="foreign"),
            small_only=True,
        ),
        "compact-ml-knn": compact("Compact ML-kNN"),
        "compact-random": compact("Compact, random rows", rows="random"),
        "compact-euclidean": compact("Compact, Euclidean", metric="euclidean"),
        "compact-untuned": compact("Compact, no thresholds", thresholds="half"),
        "compact-all-rows": compact("Compact, all rows", keep=1.0),
        "ml-knn-paris-auto": control(
            paris("PARIS, chosen distance", knn, "knn", metric="auto"), role="beyond"
        ),
        "ml-knn-paris-lk-per-label": control(
            paris("PARIS+LK, per label", local, "local_k", search="per-label"), True, "beyond"
        ),
        "br-paris-per-label": control(
            paris("BR(PARIS), per label", br, "trees", search="per-label"), True, "beyond"
        ),
    }


def _ranking_study() -> dict[str, Method]:
    def ranker(label: str, role: str, **args: object) -> Method:
        return Method(label, spec("FeatureRanker", **args), role, "ranking", ranks_features=True)

    rankers = {
        f"{measure}-{by}": ranker(
            f"{name}-{by.upper()}", "paper", measure=measure, transformation=by
        )
        for by in ("br", "lp")
        for measure, name in (("acc2", "ACC2"), ("ig", "IG"), ("relieff", "RF"))
    }
    # On word counts MDL accepts no cut against so many classes, and ACC2 would win against nothing.
    rankers["ig-lp"].estimator["args"]["discretisation"] = "presence"
    return {
        **rankers,
        "random-ranking": ranker("Random ranking", "control", measure="random"),
        "all-features": ranker("All features", "control", measure="random", percent=100),
    }


def _own_method(name: str, entry: Config, settings: Config) -> Method:
    from mlreduce.study.adapters import adapted

    estimator = with_settings(spec(entry["class"], **entry.get("args", {})), settings)
    ranks = entry.get("kind") == "ranker"
    estimator = estimator if ranks else adapted(estimator, entry.get("kind"))
    return Method(entry.get("label", name), estimator, "own", "foreign", ranks_features=ranks)


def registry(config: Config) -> dict[str, Method]:
    """All methods by id, the user's included, with the config's settings applied and checked."""
    methods = _selection_study(config) | _ranking_study()
    for name, entry in config["own_methods"].items():
        if name in methods or name == "all":
            raise InputError(f"Own method {name!r} has a built-in name. Give it another.")
        methods[name] = _own_method(name, entry, config["settings"].get(name, {}))
    for name, settings in config["settings"].items():
        if name not in methods:
            raise unknown("method under settings", name, methods)
        if name not in config["own_methods"]:
            estimator = with_settings(methods[name].estimator, settings)
            methods[name] = replace(methods[name], estimator=estimator)
    for name in [*config["own_methods"], *config["settings"]]:
        build(methods[name].estimator)
        if not isinstance(methods[name].budget, int | None):
            raise InputError(f"{name}: max_evaluations must be a whole number.")
    build(config["base_learner"])
    return methods
