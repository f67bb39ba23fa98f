import json

import pytest
from studies import run_study, timeless

from mlreduce.methods import DECLARED
from mlreduce.paths import PROJECT
from mlreduce.results.tables import STAGE_TABLES

_SLOW = ("genbase", "medical", "3s-inter3000")


@pytest.mark.parametrize(
    "dataset", ["flags", *(pytest.param(name, marks=pytest.mark.slow) for name in _SLOW)]
)
def test_a_rerun_gives_the_committed_scores(dataset, mirror, in_scratch):
    config = {"datasets": dataset, "mirror": str(mirror), "offline": True, "curves": None}
    plan = run_study(config)
    facts = json.loads((PROJECT / "data" / "reference" / "study.json").read_text("utf-8"))
    compared, then = 0, facts["methods"]
    raised = {id for id in then.keys() & DECLARED if DECLARED[id].version > then[id]["version"]}
    for name in (STAGE_TABLES["method"], STAGE_TABLES["ranking"]):
        committed = timeless(PROJECT / "data" / "reference" / name)
        committed = [row for row in committed if row["dataset"] == dataset]
        for old, new in zip(
            *(
                sorted(rows, key=lambda row: row["method"])
                for rows in (committed, timeless(in_scratch / plan.results / name))
            ),
            strict=True,
        ):
            if old["method"] in raised:
                continue
            # The size of a pickle moves with the libraries' versions.
            known = {key: value for key, value in old.items() if value and key != "model_bytes"}
            assert {key: new[key] for key in known} == known
            compared += 1
    assert compared >= 250
