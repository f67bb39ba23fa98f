"""Each reading as a study of its own, with its verdicts."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from mlreduce.papers.paris.claims import CLAIMS
from mlreduce.report import folds, names, notes, verdicts
from mlreduce.report.claims import judged as judged_in_study
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import HOLE, SIGNED, Table, format_value
from mlreduce.results.tables import DEFAULT_READING

# The claims that compare methods. The others need sweeps, or many datasets.
_COMPARISONS = [claim for claim in CLAIMS if claim.key.split()[1][0] in "123"]
TIE, MAIN = "tie", "In the whole study"
MARKS = {TIE: TIE} | {
    verdicts.REPRODUCED: "yes",
    verdicts.NOT_REPRODUCED: "no",
    verdicts.INCONCLUSIVE: "?",
}


def label_of(study: Study, reading: str) -> str:
    change = study.facts["config"]["readings"]["changes"].get(reading, {})
    return "The paper's text" if reading == DEFAULT_READING else change.get("label", reading)


def _as_study(study: Study, reading: str) -> Study:
    """The default reading's scores, with this one's in their place wherever it has any."""
    rows = pd.concat(study.readings.query("reading == @one") for one in (reading, DEFAULT_READING))
    scores = rows.drop_duplicates(["dataset", "method", "fold"])
    budget = study.facts["config"]["readings"]["evaluations"]
    methods = {
        method: {"label": study.label(method), "role": "paper", "budget": None}
        | ({"budget": budget} if (part["evaluations"] > 0).any() else {})
        for method, part in scores.groupby("method")
        if isinstance(method, str)
    }
    return replace(study.with_scores(scores), facts=study.facts | {"methods": methods})


def held_readings(study: Study) -> list[str]:
    held = list(study.readings["reading"].unique())
    if DEFAULT_READING not in held:
        raise NotApplicable("The readings have not run. Their target is `readings`.")
    configured = [DEFAULT_READING, *study.facts["config"]["readings"]["changes"]]
    return [reading for reading in dict.fromkeys([*configured, *held]) if reading in held]


@lru_cache(maxsize=4)
def judged(study: Study) -> pd.DataFrame:
    """For each claim and reading: the verdict, and the effect of the check that decides it."""
    records = []
    for reading in held_readings(study):
        view = _as_study(study, reading)
        for claim in _COMPARISONS:
            outcomes = verdicts.judge_checks(claim.checks, view)
            weakest = verdicts.weakest(outcomes)
            place = {"claim": f"{claim.key.split()[1]}. {claim.statement}"}
            place |= {"reading": label_of(study, reading), "check": weakest.check.what}
            # Under some readings two methods are one, which is no evidence against either.
            is_tie = weakest.measured.effect[:3] == (0, 0, 0)
            place["verdict"] = TIE if is_tie else verdicts.overall(outcomes)
            place["main"] = verdicts.overall(judged_in_study(study, claim))
            records.append(place | weakest.measured.effect._asdict())
    return pd.DataFrame(records)


def _planned_datasets(study: Study) -> set[str]:
    """The readings have a list of datasets of their own, so only those can be lacking."""
    config, datasets = study.facts["config"], set(study.facts["datasets"])
    listed = set(config["readings"]["datasets"])
    if "small" in listed:
        listed.update(config["small_datasets"])
    return datasets if "all" in listed else datasets & listed


def _coverage(study: Study) -> str:
    held = study.readings.groupby("dataset", observed=True)["fold"].nunique()
    lacked = _planned_datasets(study) - set(held.index)
    return (
        f"{names.counted(len(held), 'dataset')}, on {folds.span(held)} of {study.planned_folds} "
        f"folds: {notes.listed(held.index)}."
    ) + (f" Not run yet: {notes.listed(lacked)}." if lacked else "")


def _partial_readings(study: Study) -> list[str]:
    held = study.readings.groupby("reading", observed=True)["dataset"].unique()
    return [
        f"{label_of(study, reading)}: changes only {notes.listed(held[reading])}."
        for reading in held_readings(study)
        if len(held[reading]) < len(held[DEFAULT_READING])
    ]


def scope(study: Study) -> list[str]:
    view = _as_study(study, DEFAULT_READING)
    return [_coverage(study), *_partial_readings(study), *notes.budgets(view, view.methods())]


def claims(study: Study) -> Table:
    found = judged(study)
    cells = [
        f"{MARKS[verdict]} {format_value(estimate, SIGNED)}" if n else HOLE
        for verdict, estimate, n in found[["verdict", "estimate", "n"]].itertuples(index=False)
    ]
    body = found.assign(cell=cells).pivot(index="claim", columns="reading", values="cell")
    order = list(found["reading"].unique())
    verdict = found.pivot(index="claim", columns="reading", values="verdict")
    caption = (
        "Whether each claim holds (yes), fails (no) or stays open (?), with the effect of its "
        "weakest check. In a tie, the two methods score alike everywhere. Bold verdicts differ "
        "from that of the whole study, which has more datasets. The CSV file has the intervals."
    )
    main = found.groupby("claim")["main"].first()
    changed = verdict.ne(main, axis=0)
    body[MAIN], order = main.map(MARKS), [MAIN, *order]
    tidy = found.set_index(["claim", "reading"])
    return Table(caption, body[order], scope(study), best=changed, prose={"claim": 34}, tidy=tidy)
