"""What a method says of itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from mlreduce.errors import InputError
from mlreduce.methods.specs import with_settings

Kind = Literal["classifier", "cell-selector", "row-selector", "feature-selector", "ranker"]


@dataclass(frozen=True)
class Method:
    """A classifier, or a reducer with the classifier that follows it.

    For `mlreduce.benchmark`, those up to `citation` count. The rest are for built-in methods.

    Parameters
    ----------
    id, label : its names in files, and in the report
    estimator : a class or an object; in a study, {"class": import path, "args": {...}}
    kind : what it makes. For a user's "classifier", the estimator's methods decide
    version : raise it when the method's answers change. Stored results are named by it
    citation : BibTeX entries, or any text
    role : its place in the report: "paper", "editing", "rival", "baseline", "control", "beyond"
        or "own"
    look : a colour and a matplotlib marker
    note : said wherever it appears
    size : the argument that takes `keep`, if the method's size can be set
    cost : its formula in study/costs.py
    evaluations : for a search, the entry of the config's `evaluations` that is its budget
    runs_on : "all" datasets, the "small" ones, or none without a "request". A method that is
        asked for by name runs on all
    lists_cells : whether selections.csv says what it keeps of each label
    sized_like : keeps as many rows as that method does, fold by fold
    classifier : what follows the reducer. Without one, a selector of ours trains its `estimator`
    reducer : the id whose reductions it shares, if not its own
    percent : of the features that a ranker hands on
    keeps_rows : False for a classifier whose `size` is that of its model, not a share of the rows
    rerun_of : the search that it repeats at another budget. `methods: all` omits it at the same one

    Examples
    --------
    >>> import mlreduce as mr
    >>> mr.Method("knn-3", "Three neighbours", mr.MLkNN(k=3), citation="Zhang and Zhou, 2007").label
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
    percent: float | None = None
    keeps_rows: bool = True
    rerun_of: str | None = None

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
                changes["percent"] = as_percent(own.pop("keep"))
        return replace(self, estimator=with_settings(self.estimator, own), **changes)

    def at_budget(self, evaluations: int) -> Self:
        """A search with this budget; any other method as it is."""
        return self.with_settings({"max_evaluations": evaluations}) if self.evaluations else self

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
        percent = as_percent(keep)
        if self.kind == "ranker":
            return replace(method, percent=percent)
        if not self.size:
            raise InputError(f"{self.id} finds its own size, and takes no `keep`.")
        return replace(method, sized_like=None).with_settings({self.size: keep})


def as_percent(keep: Any) -> float:
    if not (isinstance(keep, int | float) and 0 < keep <= 1):
        raise InputError(f"keep is a share above 0 and at most 1, not {keep!r}.")
    return round(100 * keep, 9)
