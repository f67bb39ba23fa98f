"""What a method says of itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from mlreduce.catalogue.specs import build, with_settings
from mlreduce.errors import InputError

Kind = Literal["classifier", "cell-selector", "row-selector", "feature-selector", "ranker"]


@dataclass(frozen=True)
class Method:
    """A name for a classifier, or for a reducer with its size and the classifier that follows it.

    For `mlreduce.benchmark`, those up to `citation` count. The rest are for built-in methods.

    Parameters
    ----------
    id, label : its names in files, and in the report
    estimator : a class or an object; in a study, {"class": import path, "args": {...}}
    kind : what it makes. For a user's "classifier", the estimator's methods decide
    version : raise it to have your method fitted anew
    citation : keys of our references.bib, whole BibTeX entries, or any text
    role : its place in the report: "paper", "editing", "rival", "baseline", "trivial", "control",
        "beyond" or "own"
    look : a colour and a matplotlib marker
    note : said wherever it appears
    size : the argument that takes `keep`, if the method's size can be set
    cost : its formula in experiment/costs.py
    evaluations : for a search, the entry of the config's `evaluations` that is its budget
    runs_on : "all" datasets, the "small" ones, or none without a "request". A method that is
        asked for by name runs on all
    lists_cells : whether selections.csv says what it keeps of each label
    sized_like : keeps as many rows as that method does, fold by fold
    classifier : what follows the reducer. Without one, a reducer of ours trains its `estimator`
    reducer : the id of its reducer, if that is not its own
    keep : the share of the features that a ranker hands on
    keeps_rows : False for a classifier whose `size` is that of its model, not a share of the rows
    in_bytes : whether its size is a share of the training set's bytes
    tune : by argument, the values among which each fold chooses on its training rows

    Examples
    --------
    >>> import mlreduce as mr
    >>> mr.Method("knn-3", "Three neighbours", mr.MLkNN(k=3), citation="zhang2007mlknn").label
    'Three neighbours'
    """

    id: str
    label: str
    estimator: Any  # in a study, a Spec
    kind: Kind = "classifier"
    version: int = 1
    role: str = "paper"
    look: tuple[str, str] | None = None
    citation: str = ""
    note: str = ""
    size: str | None = None
    cost: str = "knn"
    evaluations: str | None = None
    runs_on: Literal["all", "small", "request"] = "all"
    lists_cells: bool = False
    sized_like: str | None = None
    classifier: "Method | None" = None
    reducer: str | None = None
    keep: float | None = None
    keeps_rows: bool = True
    in_bytes: bool = False
    tune: Mapping[str, list[Any]] | None = None

    @property
    def budget(self) -> int | None:
        return self.estimator["args"].get("max_evaluations")

    @property
    def ranks_features(self) -> bool:
        """Whether it belongs to the ranking study, which tries every percentage."""
        return self.kind == "ranker" and self.classifier is None

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """A copy with other arguments. Those of its classifier start with `classifier__`."""
        own, changes = dict(settings), dict[str, Any]()
        if self.classifier:
            prefix = "classifier__"
            theirs = [key for key in own if key.startswith(prefix)]
            its = {key.removeprefix(prefix): own.pop(key) for key in theirs}
            changes["classifier"] = self.classifier.with_settings(its)
            if self.kind == "ranker" and "keep" in own:
                changes["keep"] = as_share(own.pop("keep"))
        if self.size in own:
            changes["sized_like"] = None
        return replace(self, estimator=with_settings(self.estimator, own), **changes)

    def at_budget(self, evaluations: int | None) -> Self:
        """A search with this budget; any other method as it is."""
        changes = self.evaluations and evaluations
        return self.with_settings({"max_evaluations": evaluations}) if changes else self

    def as_reducer(self, keep: float | None = None) -> Self:
        """This method as the first step of another, keeping that share."""
        if self.kind == "cell-selector":
            raise InputError(
                f"{self.id} selects cells of rows × labels for its own classifier, so it leaves no "
                "smaller dataset. Take a method that keeps whole rows, such as ml-knn-is."
            )
        if self.kind == "classifier" and not self.size:
            raise InputError(f"{self.id} is a classifier, and reduces nothing.")
        if not self.keeps_rows:
            raise InputError(
                f"{self.id} makes a small model, and leaves no smaller dataset. "
                "Take a method that keeps whole rows, such as compact-ml-knn."
            )
        method = replace(self, kind="row-selector") if self.kind == "classifier" else self
        if keep is None:
            return method
        if self.kind == "ranker":
            return replace(method, keep=as_share(keep))
        if not self.size:
            raise InputError(f"{self.id} finds its own size, and takes no `keep`.")
        return method.with_settings({self.size: as_share(keep)})

    def before(self, classifier: "Method", keep: float | None = None) -> Self:
        """This reducer, keeping that share, in front of that classifier."""
        if classifier.classifier or classifier.kind == "ranker":
            raise InputError(
                f"{classifier.id} is a reducer, and cannot be the classifier of another."
            )
        if classifier.tune:
            raise InputError(f"{classifier.id} is tuned, and so cannot follow a reducer.")
        if self.kind == "cell-selector" and keep is None:
            return self._searching_with(classifier)
        if self.kind == "ranker" and not (keep or self.keep):
            raise InputError(f"The ranker {self.id} needs `keep` in front of a classifier.")
        return replace(self.as_reducer(keep), classifier=classifier)

    def _searching_with(self, classifier: "Method") -> Self:
        from sklearn.utils.validation import has_fit_parameter

        if not has_fit_parameter(build(classifier.estimator), "selection"):
            raise InputError(f"{self.id} selects cells, and {classifier.id} takes no selection.")
        # The sum rises with either version.
        both = replace(self, version=self.version + classifier.version - 1, cost="foreign")
        return both.with_settings({"estimator": classifier.estimator})


def as_share(keep: Any) -> float:
    if not (isinstance(keep, int | float) and 0 < keep <= 1):
        raise InputError(f"keep is a share above 0 and at most 1, not {keep!r}.")
    return keep
