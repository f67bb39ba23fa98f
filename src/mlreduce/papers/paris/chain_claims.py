"""The checks that turn on how the chain is read, under each reading."""

import pandas as pd

from mlreduce.papers.paris import chains
from mlreduce.papers.paris.claims import CLAIMS
from mlreduce.report.study import Study
from mlreduce.report.table import HOLE, Table, with_interval
from mlreduce.report.verdicts import VERBS, judge_checks


def table(study: Study) -> Table:
    views = {"our reading, in the whole study": study} | chains.views(study)
    records = [
        {"claim": claim.key, "check": f"{one.check.what}, claimed {one.check.claimed}"}
        | {"reading": reading, "verdict": one.verdict, **one.measured.effect._asdict()}
        | {"cell": f"{VERBS[one.verdict]}: {with_interval(one.measured.effect)}"}
        for claim in CLAIMS
        if claim.readings is chains.other_readings
        for reading, view in views.items()
        for one in judge_checks(claim.checks, view)
        if one.check.turns_on_reading
    ]
    found = pd.DataFrame(records).set_index(["claim", "check", "reading"])
    cells = found.pop("cell").where(found["n"] > 0, HOLE).unstack("reading")
    body = cells.reindex(index=found.index.droplevel("reading").unique(), columns=list(views))
    caption = (
        "Each check on CC(PARIS), with its effect and 95% interval. The last three columns have "
        "the same datasets and folds. So a check that is open under our reading there lacks "
        "datasets, whatever the reading."
    )
    prose = dict.fromkeys(views, 17) | {"check": 26}
    return Table(
        caption, body.rename_axis(columns=None), chains.scope(study), prose=prose, tidy=found
    )
