"""The tables of the ACC2 paper, and the tests over datasets that it lacks."""

from dataclasses import replace

import pandas as pd

import mlreduce
from mlreduce import stats
from mlreduce.papers.acc2 import contests, sets
from mlreduce.papers.acc2.claims import contests_won, ranker_lead, rows_led
from mlreduce.papers.acc2.printed import published_by_ranker
from mlreduce.report import names, notes
from mlreduce.report.printed import published
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import COUNT, P_VALUE, Table, best_in_rows, from_records
from mlreduce.report.tables import by_dataset
from mlreduce.report.tables.ranks import omnibus, testable

_FROM_PAPER = "This is the paper's example, which does not depend on the study."


def _of_one_dataset(study: Study, dataset: str, place: str) -> list[str]:
    ranked = contests.ranking_rows(study, "holdout")["dataset"].unique()
    stand_in = [f"{dataset} takes the place of {place}."] if dataset != place else []
    covered, *fewer_folds = contests.scope(study, "holdout", ranked)
    return [*stand_in, f"In all, the hold-out covers {covered}", *fewer_folds]


def example(study: Study) -> Table:
    body = published("acc2_table5_example")
    body.index = pd.RangeIndex(1, len(body) + 1, name="row")
    return Table("Ten features and three labels.", body, [_FROM_PAPER], COUNT)


def example_scores(study: Study) -> Table:
    data = published("acc2_table5_example")
    X, Y = data.filter(regex="^f"), data.filter(regex="^C")
    printed = published_by_ranker("acc2_table6_scores").set_index(["method", "feature"])["score"]
    rows = {}
    for ranker, label in sets.PRINTED_RANKERS.items():
        measure, transformation = ranker.split("-")
        model = mlreduce.FeatureRanker(measure, transformation, nominal=False)
        rows[label, "ours"] = pd.Series(model.fit(X.to_numpy(), Y.to_numpy()).scores_, X.columns)
        rows[label, "printed"] = printed[ranker]
    body = pd.DataFrame(rows).T[X.columns].rename_axis(["ranker", "source"])
    caption = (
        "The six rankers on Table V, with features read as numeric; the top feature is bold. The "
        "printed scores cannot all come from that table: f8 and f9 have the same counts in every "
        "labelset, so IG and ACC2 must tie them."
    )
    best = best_in_rows(body) & (body != 0)
    return Table(caption, body, [_FROM_PAPER], best=best)


def datasets(study: Study) -> Table:
    ranked = list(study.ranking_scores["dataset"].unique())
    if not ranked:
        raise NotApplicable("There are no scores of feature rankers.")
    table = by_dataset.characteristics(study, ranked)
    return replace(table, notes=notes.coverage(study, table.body.index))


def results(study: Study, place: str, metrics: tuple[str, ...]) -> Table:
    dataset, labels = contests.shown_dataset(study, place), contests.ranker_labels(study)
    shown = tuple(ranker for ranker in labels if ranker not in contests.published_rivals(study))
    blocks, marks = {}, []
    for metric in metrics:
        everywhere = contests.by_percent(study, "holdout", metric, shown)
        if dataset not in everywhere.index:
            raise NotApplicable(f"There are no scores in {names.title(metric)} on {dataset}.")
        means = everywhere.loc[dataset]
        if contests.ALL_FEATURES in means and means.shape[1] > 1:
            # One number, repeated so that every row can be read against it.
            level = means[contests.ALL_FEATURES].mean()
            means = means.dropna(how="all", subset=means.columns.drop(contests.ALL_FEATURES))
            means[contests.ALL_FEATURES] = level
        means = means.rename(index="{:g}".format)
        blocks[names.heading(metric)] = means
        triples = [means.filter(items=triple) for triple in sets.TRIPLES.values()]
        lowest = names.is_loss(metric)
        marks.append(pd.concat([best_in_rows(triple, lowest) for triple in triples], axis=1))
    body = pd.concat(blocks, names=["metric", "% kept"]).rename(columns=labels)
    if body.empty:
        raise NotApplicable(f"No ranker has scores on {dataset}.")
    caption = (
        f"ML-kNN on the top features of {dataset}, averaged over the 70/30 hold-outs. Bold is the "
        "best of the three BR rankers and the best of the three LP rankers."
    )
    best = pd.concat(marks).rename(columns=labels)
    return Table(caption, body, _of_one_dataset(study, dataset, place), best=best)


def wins(study: Study, place: str) -> Table:
    dataset = contests.shown_dataset(study, place)
    shares = pd.concat([contests.win_shares(study, "holdout", k) for k in sets.TRIPLES], axis=1)
    if dataset not in shares.index.unique("dataset"):
        raise NotApplicable(f"No triple of rankers is complete on {dataset}.")
    sources = {"recounted" if study.printed else "ours": shares.xs(dataset, level="dataset")}
    remarks = _of_one_dataset(study, dataset, place)
    if dataset == place and not study.facts["generated"]:
        printed = published_by_ranker("acc2_tables20-22_wins").query("dataset == @place")
        sources["printed"] = printed.pivot(index="metric", columns="method", values="win_percent")
        remarks += [f"One cell is {note}." for note in printed["note"].dropna()]
    rows = {
        (names.heading(metric), source): frame.reindex([metric]).iloc[0]
        for metric in sets.FIVE_METRICS
        for source, frame in sources.items()
    }
    body = pd.DataFrame(rows).T[list(sets.RANKERS)].rename_axis(["metric", "source"])
    best = pd.concat([best_in_rows(body[list(three)]) for three in sets.TRIPLES.values()], axis=1)
    caption = (
        f"Of the percentages kept on {dataset}, the per cent that each ranker wins among the BR "
        "or the LP rankers. We share a tie equally. The leader of each triple is bold."
    )
    labels = contests.ranker_labels(study)
    body, best = body.rename(columns=labels), best.rename(columns=labels)
    return Table(caption, body, remarks, ".1f", best=best)


def shares_won(study: Study) -> Table:
    counts = {
        "each dataset, metric and percentage, under BR and LP": contests_won(study),
        "each dataset and metric, under BR": rows_led(study),
    }
    body = pd.DataFrame([one.effect for one in counts.values()], pd.Index(counts, name="a case is"))
    body = body.rename(columns={"estimate": "share", "n": "datasets"}).drop(columns="p")
    caption = (
        "The share of cases in which ACC2 is best or tied, against information gain and ReliefF "
        "before ML-kNN, with its 95% interval. The paper claims 80%."
    )
    scope = contests.scope(study, contests.verdict_protocol(study), rows_led(study).datasets)
    return Table(caption, body, scope, ".1%", {"datasets": COUNT})


def across_datasets(study: Study) -> Table:
    protocol, labels = contests.verdict_protocol(study), contests.ranker_labels(study)
    blocks = possible(
        sets.FIVE_METRICS,
        lambda metric: contests.by_dataset(study, protocol, metric).rename(columns=labels),
    )
    best = pd.concat(best_in_rows(means, names.is_loss(key)) for key, means in blocks.items())
    body = pd.concat(blocks, names=["metric"]).rename(index=names.heading, level="metric")
    caption = f"Means over the percentages kept, by {contests.PROTOCOLS[protocol]}; best in bold."
    return Table(
        caption, body, contests.scope(study, protocol, body.index.unique("dataset")), best=best
    )


def ranks(study: Study) -> Table:
    rows, results = {}, []
    found = possible(sets.FIVE_METRICS, lambda key: testable(contests.rivals(study, key)))
    titles = names.headings(found)
    for metric, means in found.items():
        scores = names.oriented(means, metric)
        rows[titles[metric]] = pd.Series(stats.mean_ranks(scores), scores.columns)
        results.append(f"{names.heading(metric)}: {omnibus(scores)}.")
    body = pd.DataFrame(rows).T.rename(columns=contests.ranker_labels(study)).rename_axis("metric")
    caption = f"Mean ranks over datasets, of the mean over percentages. {' '.join(results)}"
    best = best_in_rows(body, lowest=True)
    scope = contests.scope(
        study, contests.verdict_protocol(study), next(iter(found.values())).index
    )
    return Table(caption, body, scope, ".2f", best=best)


def against_controls(study: Study) -> Table:
    labels, records, held = contests.ranker_labels(study), [], set[str]()
    for rival in [ranker for ranker in labels if ranker not in sets.RANKERS]:
        for ranker in ("acc2-br", "acc2-lp"):
            for metric in sets.FIVE_METRICS:
                try:
                    measured = ranker_lead(study, ranker, rival, metric)
                except NotApplicable:
                    continue
                held.update(measured.datasets)
                head = {"against": labels[rival], "ranker": labels[ranker]}
                records.append(head | {"metric": names.heading(metric)} | measured.effect._asdict())
    if not records:
        raise NotApplicable("No control or other ranker shares a dataset with ACC2.")
    body = from_records(records, "against", "ranker", "metric")
    caption = (
        "The lead of ACC2 in the mean over percentages (Hodges–Lehmann, with its 95% interval and "
        "Wilcoxon's p). A positive lead favours ACC2, also for a loss."
    )
    body = body.rename(columns={"estimate": "lead", "n": "datasets"})
    return Table(
        caption,
        body,
        contests.scope(study, contests.verdict_protocol(study), held),
        "+.4f",
        {"p": P_VALUE, "datasets": COUNT},
    )
