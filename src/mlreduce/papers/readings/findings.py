"""What the readings find."""

import pandas as pd

from mlreduce.papers.readings.evidence import judged
from mlreduce.report import names, verdicts
from mlreduce.report.findings import Finding, joined
from mlreduce.report.study import NotApplicable, Study


def verdicts_changed(study: Study) -> Finding:
    found = judged(study).query("n > 0")
    if found["reading"].nunique() < 2:
        raise NotApplicable("No claim has scores under two readings.")
    decided = [verdicts.REPRODUCED, verdicts.NOT_REPRODUCED]
    seen = found.groupby("claim")["verdict"].agg(frozenset)
    with_main = pd.concat([found.set_index("claim")[one] for one in ("verdict", "main")])
    is_turned = with_main.groupby("claim").agg(lambda held: set(decided) <= set(held))
    turned = [claim.partition(".")[0] for claim in is_turned.index[is_turned]]
    headline = f"No reading reverses the verdict on any of {len(seen)} claims."
    if turned:
        headline = f"Some reading reverses {len(turned)} of {len(seen)} verdicts: {joined(turned)}."
    text = (
        f"That is over {found['reading'].nunique()} readings on "
        f"{names.counted(int(found['n'].max()), 'dataset')}, which leave "
        f"{sum(held.isdisjoint(decided) for held in seen)} of the claims undecided under all."
    )
    return Finding(headline, text, "readings_claims")


FINDINGS = [verdicts_changed]
