"""The comparison at equal bytes, on curves whose heights are known."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from report.synthetic import DATASETS, METHODS, write_scores

from mlreduce.papers.coreset import equal_bytes, findings
from mlreduce.papers.grid import gains
from mlreduce.report import names, outputs
from mlreduce.report.build import make
from mlreduce.report.page import is_available
from mlreduce.results.frames import typed

ON = DATASETS[:16]
# The bytes that a reducer takes for each that it is given, and its height at equal bytes.
CURVES = {"coreset": (1, 0.05), "random": (1, 0), "k-means": (4, 0), "ig-br": (1, 0.07)}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = write_scores(tmp_path_factory.mktemp("scores"), ON, METHODS, curves=[])
    points = [(name, keep, *CURVES[name]) for name in CURVES for keep in (0.02, 0.1, 0.25)]
    points += [("none", 1, 1, 0), ("mrhc", np.nan, 0.05, 0.01)]
    rng, rows = np.random.default_rng(0), []
    for dataset, classifier, (name, keep, cost, height) in product(ON, ["vote", "linear"], points):
        share = cost * np.nan_to_num(keep, nan=1)
        quality = 0.6 + 0.05 * np.log(share) + height + rng.normal(0, 0.001)
        row = {"dataset": dataset, "classifier": classifier, "reducer": name, "keep": keep}
        row |= {"kept_rows": share, "kept_bytes": share, "training_rows": 1, "training_bytes": 1}
        rows.append(row | {"fold": 0, "reduction": 0} | dict.fromkeys(names.F1S, quality))
    grid = typed(pd.DataFrame(rows), "grid")
    learners = grid.query("keep == 0.1 and reducer in ('coreset', 'random')")
    learners = learners.assign(method=learners["reducer"], label_noise=0.2)
    kinds = {"coreset": {"in_bytes": True}, "ig-br": {"kind": "ranker"}}
    facts = study.facts | {"grid_methods": {id: {"label": id} | kinds[id] for id in kinds}}
    return replace(study, grid=grid, facts=facts, experiments={"transfer": learners})


def test_a_rival_is_met_at_the_bytes_that_it_took(study):
    leads = equal_bytes.tests(study, "linear").set_index(["rival", "budget"])["estimate"]
    expected = {("random", 0.1): 0.05, ("k-means", 0.1): 0.05, ("ig-br", 0.1): -0.02}
    # k-means cannot get as small as 2%, so it is met with four times the bytes.
    expected |= {("mrhc", 0): 0.04, ("k-means", 0.02): 0.05 - 0.05 * np.log(4)}
    assert leads[list(expected)].to_dict() == pytest.approx(expected, abs=0.002)


def test_the_findings_name_whom_it_does_not_beat(study):
    found = findings.against_rivals(study)
    assert "beats 2 of 4" in found.headline and "of ig-br or k-means." in found.text
    assert "89%" in findings.a_tenth(study).headline
    assert "before Weighted vote under 20% noise" in findings.other_learners(study).text


def test_what_cuts_features_is_not_compared_by_rows(study):
    assert set(gains.gains(study)["reducer"]) == {"k-means"}


@pytest.mark.parametrize("name", [name for name in outputs.OUTPUTS if name.startswith("coreset")])
def test_its_outputs_are_drawn(study, name):
    assert is_available(make(study, name))
