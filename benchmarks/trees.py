"""One BR(PARIS) evaluation, against the general path with the same C4.5."""

from timing import dataset, print_ratios, seconds

import mlreduce as mr


class AnyClassifier(mr.C45):  # type: ignore[name-defined]
    """Our tree, which PARIS then takes for any scikit-learn classifier."""


def evaluation_seconds(data: mr.Dataset, tree: object, evaluations: int) -> float:
    """The time that so many more evaluations add to a fit on one block, over their number."""

    def fit(budget: int) -> float:
        paris = mr.PARIS(mr.BinaryRelevance(tree), max_evaluations=budget, random_state=0)
        return seconds(lambda: paris.fit(data.X[:1000], data.Y[:1000]), repeats=2)

    first = fit(1)
    return (fit(1 + evaluations) - first) / evaluations


if __name__ == "__main__":
    times = {}
    for name in ("emotions", "yeast", "medical", "enron", "bibtex"):
        data = dataset(name)
        mr.PARIS(mr.BinaryRelevance(), max_evaluations=1).fit(data.X[:99], data.Y[:99])  # compiles
        times[name] = (
            evaluation_seconds(data, mr.C45(), 100),
            evaluation_seconds(data, AnyClassifier(), 8),
        )
    print_ratios("One BR(PARIS) evaluation, against the general path", times)
