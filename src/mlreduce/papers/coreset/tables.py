"""The coreset by dataset, against each rival, and before other learners."""

import pandas as pd

from mlreduce import stats
from mlreduce.papers.coreset import equal_bytes
from mlreduce.papers.coreset.equal_bytes import BUDGETS, CORESET, LINEAR, ROWS_ALONE
from mlreduce.papers.grid import lines
from mlreduce.report import folds, names
from mlreduce.report.figures import size_curves
from mlreduce.report.findings import leading_datasets
from mlreduce.report.study import NotApplicable, Study, by_name, possible
from mlreduce.report.table import COUNT, P_VALUE, SIGNED, Table, from_records, with_interval
from mlreduce.results.tables import UNREDUCED

_SHOWN = (CORESET, ROWS_ALONE, "compact", lines.RANDOM)
_BEST = "best rival at 10%"


def on_new_families(study: Study) -> str:
    """The sentence that tests the coreset where nothing was developed, or none."""
    families = study.by_new_family(equal_bytes.means(study, LINEAR))
    ours, random = (CORESET, 0.1), (lines.RANDOM, 0.1)
    if families.empty or not study.facts["development_datasets"] or {ours, random} - {*families}:
        return ""
    share = families[ours].mean() / (families[UNREDUCED, 1].mean() or 1)
    lead = with_interval(stats.shift(families[random], families[ours]))
    return (
        f" On {len(families)} new families, a tenth of the bytes keeps {share:.0%}, and leads a "
        f"random tenth of the rows by {lead}."
    )


def shares(study: Study) -> Table:
    quality, (rows, on) = equal_bytes.means(study, LINEAR), equal_bytes.rows_before(study, LINEAR)
    points = [(one, size) for size in BUDGETS[::-1] for one in _SHOWN if (one, size) in quality]
    body = pd.DataFrame({"all data": quality[UNREDUCED, 1]})
    for one, size in points:
        body[f"{size_curves.label(study, one)} at {size:.0%}"] = quality[one, size]
    rivals = {
        size_curves.label(study, one): equal_bytes.read_off(study, LINEAR, one, 0.1).where(
            equal_bytes.least_bytes(study, LINEAR, one) <= equal_bytes.ABOUT_A_TENTH
        )
        for one in equal_bytes.sized_rivals(study, LINEAR)
    }
    body = by_name(body.assign(**{_BEST: pd.DataFrame(rivals).max(axis=1)}))
    families, summary = study.by_new_family(body), {f"Mean of {len(body)}": body.mean()}
    if len(families) and study.facts["development_datasets"]:
        summary[f"Mean of {len(families)} new families"] = families.mean()
    for name, mean in list(summary.items()):
        summary[f"{name}, as a share"] = mean / mean["all data"]
    body = pd.concat([body, pd.DataFrame(summary).T]).rename_axis("dataset")
    body["which"] = (
        pd.DataFrame(rivals).dropna(how="all").idxmax(axis=1).reindex(body.index, fill_value="")
    )
    caption = (
        f"The mean of the three F1s before {study.label(LINEAR)}, on {on}. The coreset's size is a "
        "share of the bytes, and the others' of the rows. The best rival has a tenth of the bytes, "
        "and is chosen for each dataset on these very scores."
    ) + on_new_families(study)
    scope = lines.scope(study, rows[rows["method"].isin(_SHOWN)])
    return Table(caption, body, scope, ".3f", summary_rows=len(summary), prose={"which": 26})


def rivals(study: Study) -> Table:
    rows, on = equal_bytes.rows_before(study, LINEAR)
    tested = possible(study.grid["classifier"].unique(), lambda one: equal_bytes.tests(study, one))
    found = pd.concat([part.assign(then=study.label(one)) for one, part in tested.items()])
    found["bytes"] = [f"{budget:.0%}" if budget else "the rival's" for budget in found["budget"]]
    found["rival"] = [size_curves.label(study, one) for one in found["rival"]]
    heads = {"n": "datasets", "theirs": "its F1", "estimate": "lead", "holm": "Holm p"}
    body = found.set_index(["then", "bytes", "rival"]).rename(columns=heads)
    shown = ["datasets", "its bytes", "its F1", "won", "lost", "lead", "low", "high", "Holm p"]
    specs = dict.fromkeys(("datasets", "won", "lost"), COUNT) | {"its F1": ".3f", "Holm p": P_VALUE}
    specs["its bytes"] = ".0%"
    caption = (
        f"The coreset's lead in the mean of the three F1s, on {on}, with its 95% interval. It is "
        f"bold where it passes Holm's test over all rows of its classifier. {equal_bytes.HOW}"
    )
    best = body["clear"].to_frame("lead")
    return Table(caption, body[shown], lines.scope(study, rows), SIGNED, specs, best)


def learner_scores(study: Study) -> tuple[pd.DataFrame, str]:
    """Leading datasets × (noise, classifier, method); and words that count them."""
    axes = ("label_noise", "classifier", "method")
    rows = study.experiment("transfer").astype({"label_noise": float})
    scores = folds.means(folds.by_fold(rows, "quality", *axes)).dropna()
    if scores.empty or lines.RANDOM not in scores.columns.unique("method"):
        raise NotApplicable("No dataset has every point of the experiment `transfer`.")
    datasets, on = leading_datasets(study, scores.index)
    return scores.loc[datasets], on


def learners(study: Study) -> Table:
    (scores, on), records = learner_scores(study), []
    for noise, classifier, method in (one for one in scores if one[2] != lines.RANDOM):
        ours, theirs = (scores[noise, classifier, one] for one in (method, lines.RANDOM))
        test = stats.wilcoxon(theirs, ours)
        records.append(
            {"noise": f"{float(noise):.0%}", "then": study.label(classifier)}
            | {"reducer": study.label(method), "its F1": ours.mean(), "random rows": theirs.mean()}
            | {"mean gain": (ours - theirs).mean(), "won": test.wins, "lost": test.losses}
            | {"lead": with_interval(stats.shift(theirs, ours)), "Holm p": test.p}
        )
    body = from_records(records, "noise", "then", "reducer")
    body["Holm p"] = stats.holm_adjust(body["Holm p"])
    caption = (
        f"{names.heading('quality')} at a tenth, against a random tenth of the rows, on {on}. The "
        "coreset is always chosen with a linear model. Noise is the share of the training rows "
        "that swapped their labels, before any reducer ran."
    )
    rows = study.experiment("transfer").query("dataset in @scores.index")
    held = pd.MultiIndex.from_frame(rows[["dataset", "fold"]]).unique()
    specs = {"mean gain": SIGNED, "won": COUNT, "lost": COUNT, "Holm p": P_VALUE}
    return Table(caption, body, size_curves.scope(study, held), ".3f", specs)
