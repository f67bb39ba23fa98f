"""The chapters on the grid, the readings and the distilled model, on scores with known leads."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from report.synthetic import DATASETS, METHODS, configured, write_scores

from mlreduce.papers.grid import findings, gains
from mlreduce.papers.readings import evidence
from mlreduce.papers.readings.findings import verdicts_changed
from mlreduce.report import names
from mlreduce.report.build import make
from mlreduce.results.frames import typed

# reducer, keep: the share in fact kept, and the lead over as many random rows before `linear`
POINTS = {
    ("none", 1): (1, 0),
    ("random", 0.1): (0.1, 0),
    ("k-means", 0.1): (0.1, 0.05),
    ("mchen", 0.1): (0.1, -0.04),
    ("mrsp1", 0.1): (0.6, 0),
    ("random-like-mrsp1", 0.1): (0.6, 0),
    ("mrhc", np.nan): (0.4, 0.02),
    ("random-like-mrhc", np.nan): (0.4, 0),
}
ON = DATASETS[:16]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    ours = {"distilled": ("Distilled", "beyond", None, 0.25, 1)}
    study = write_scores(tmp_path_factory.mktemp("scores"), ON, METHODS | ours, curves=[])
    rng, rows = np.random.default_rng(0), []
    for dataset, classifier, fold, point in product(ON, ["ml-knn", "linear"], [0, 1], POINTS):
        share, lead = POINTS[point]
        quality = 0.3 + 0.2 * share + lead * (classifier == "linear") + rng.normal(0, 0.002)
        place = {"dataset": dataset, "classifier": classifier, "fold": fold}
        place |= {"reducer": point[0], "keep": point[1], "reduction": 1 - share}
        sizes = {"kept_rows": 100 * share, "kept_bytes": 1e6 * share}
        whole = {"training_rows": 100, "training_bytes": 1e6}
        rows.append(place | sizes | whole | dict.fromkeys(names.F1S, quality))
    plain = study.scores.assign(reading="default")
    worse = plain.query("method == 'ml-knn-paris'").assign(reading="other")
    worse[list(names.F1S)] -= 0.2
    readings = typed(pd.concat([plain, worse]), "readings")
    study = replace(study, grid=typed(pd.DataFrame(rows), "grid"), readings=readings)
    return configured(study, readings={"evaluations": 10_000, "changes": {}, "datasets": ["all"]})


def test_each_reducer_meets_random_rows_of_its_measured_size(study):
    found = gains.gains(study).set_index(["classifier", "reducer"])
    leads = {"k-means": 0.05, "mchen": -0.04, "mrsp1": 0, "mrhc": 0.02}
    assert found.loc["linear", "estimate"].to_dict() == pytest.approx(leads, abs=0.003)
    assert found.query("clear").index.tolist() == [("linear", one) for one in leads if leads[one]]
    assert set(found["n"]) == {12}  # the held-out ones
    assert findings.against_random(study).headline.startswith("Of 4 reducers, 2 clearly")
    assert findings.before("linear", study).text.endswith("at some size: MChen.")
    assert "k-means before Linear" in findings.against_all_rows(study).text


def test_only_equal_sizes_are_ranked(study):
    ranks = make(study, "grid_ranks").body.loc["Linear", "10%"]
    assert ranks.to_dict() == {"k-means": 1, "Random rows": 2, "MChen": 3}


def test_a_dataset_with_an_unfinished_grid_is_left_out(study):
    partial = replace(study, grid=study.grid.query("dataset != @ON[-1] or classifier == 'ml-knn'"))
    assert set(gains.gains(partial)["n"]) == {11}


def test_a_reading_changes_only_the_verdicts_of_its_methods(study):
    verdicts = evidence.judged(study).set_index(["reading", "claim"])["verdict"]
    first, other = verdicts["The paper's text"], verdicts["other"]
    assert (first.iloc[0], other.iloc[0]) == ("reproduced", "not reproduced")
    assert first.iloc[1:3].equals(other.iloc[1:3])
    assert "none" not in verdicts_changed(study).headline


def test_a_reading_moves_its_method_from_print_on_either_kind_of_dataset(study):
    apart = make(study, "readings_distances").body.loc["ML-kNN(PARIS)"]
    moved = apart.loc["other"] - apart.loc["The paper's text"]
    assert moved.tolist() == pytest.approx([-0.2] * 6)
    assert (apart["one block"] != apart["several blocks"]).all()


def test_the_readings_say_which_of_their_own_datasets_they_lack(study):
    first, second, third = sorted(study.readings["dataset"].unique(), key=str.casefold)[:3]
    held = study.readings.query("dataset == @first or (dataset == @second and reading != 'other')")
    config = study.facts["config"]["readings"] | {"datasets": [first, second, third]}
    coverage, partial, _ = evidence.scope(
        configured(replace(study, readings=held), readings=config)
    )
    assert coverage.endswith(f": {first}, {second}. Not run yet: {third}.")
    assert partial == f"other: changes only {first}."


@pytest.mark.parametrize("group", ["all", "small"])
def test_the_readings_name_what_they_lack_of_a_group_of_datasets(study, group):
    held, lacked = study.readings["dataset"].unique()[:2]
    facts = study.facts | {"datasets": [held, lacked]}
    part = replace(study, facts=facts, readings=study.readings.query("dataset == @held"))
    config = study.facts["config"]["readings"] | {"datasets": [group]}
    scope = evidence.scope(configured(part, readings=config, small_datasets=[held, lacked]))
    assert scope[0].endswith(f"Not run yet: {lacked}.")
