from dataclasses import replace

import pandas as pd
import pytest
from report.synthetic import COOP_NOTE, DATASETS, METHODS, write_scores

from mlreduce.papers.paris.outputs import CHAPTER
from mlreduce.papers.paris.sets import ELEVEN
from mlreduce.report import notes
from mlreduce.report.build import make
from mlreduce.report.printed import printed_study, published

OWN = {"mine": ("ML-kNN", "own", None, 0.3, 0)}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_scores(tmp_path_factory.mktemp("scores"), DATASETS[:10], METHODS | OWN)


def test_the_printed_numbers_give_back_the_printed_tables():
    table = make(printed_study(), "paris_table03_f1_macro").body
    printed = published("paris_table3_f1_macro").set_index("dataset")
    pd.testing.assert_frame_equal(
        table.loc[printed.index, printed.columns], printed, check_names=False
    )
    pairs = make(printed_study(), "paris_table06_pairs_f1").body
    assert pairs.loc[("ML-kNN", "won/lost"), "ML-kNN(IS)"] == "30/14"
    assert pairs.loc[("ML-kNN", "p"), "BR"].endswith("▽")
    assert pairs.loc[("Mean rank", ""), "CC(PARIS)"] == pytest.approx(3.9556, abs=5e-5)


def test_a_loss_is_won_by_the_lowest_of_each_triple():
    table = make(printed_study(), "acc2_table08_enron_hamming_loss")
    for triple in (slice(0, 3), slice(3, 6)):
        values = table.body.to_numpy()[:, triple]
        assert (table.marks[:, triple] == (values == values.min(axis=1, keepdims=True))).all()


def test_a_hole_is_marked_and_tests_use_the_complete_datasets(study):
    holed = replace(study, scores=study.scores.query("dataset != 'enron' or method != 'lp'"))
    scores = make(holed, "paris_table02_f1")
    assert pd.isna(scores.body.loc["enron", "LP"])
    assert scores.body.iloc[-1]["CC"] == pytest.approx(scores.body["CC"][:-1].drop("enron").mean())
    scope = make(holed, "paris_table06_pairs_f1").notes[0]
    assert scope.startswith("9 datasets: ")
    assert "Lacks 2 of the study's 11: enron, yeast-2." in scope


def test_coverage_names_the_shorter_list():
    study = printed_study().seen_by(CHAPTER)
    paper = study.facts["datasets"]
    whose = "the study's and the paper's 45"
    assert notes.coverage(study, paper) == ["45 datasets."]
    assert notes.coverage(study, paper[1:]) == [f"44 datasets. Lacks 1 of {whose}: {paper[0]}."]
    assert notes.coverage(study, ["flags"]) == [f"1 dataset: flags. Lacks 44 of {whose}."]


def test_an_own_method_is_in_the_tables_but_not_in_the_papers_tests(study):
    mine = "ML-kNN [mine]"
    assert {mine, "RAkELo"} <= set(make(study, "paris_table02_f1").body)
    assert list(make(study, "paris_table06_pairs_f1").body) == list(map(study.label, ELEVEN))
    everything = make(study, "all_tests")
    assert everything.body.index[0] == mine
    assert everything.notes[0].startswith("10 datasets")


@pytest.mark.parametrize(
    "name",
    ["paris_selectors_f1", "paris_fig11_nemenyi_selectors", "all_summary", "verdicts_claims"],
)
def test_a_methods_note_goes_with_it(study, name):
    assert any(COOP_NOTE in note for note in make(study, name).notes)


def test_differences_are_ours_minus_printed(study):
    printed = printed_study().scores
    shifted = replace(study, scores=printed.assign(f1=printed["f1"] + 0.01))
    summary = make(shifted, "print_summary").body.loc["F1"]
    assert summary["difference"].tolist() == pytest.approx([0.01] * 11)
    assert summary["rank correlation"].tolist() == pytest.approx([1] * 11)


def test_the_family_check_exposes_a_trend_that_one_family_drives():
    study = printed_study()
    scores = study.scores.assign(f1=0.3)
    scores.loc[scores["dataset"].str.match("Yahoo") & (scores["method"] == "cc-paris"), "f1"] = 0.5
    slopes = make(replace(study, scores=scores), "paris_gain_families").body.loc["CC", "inputs"]
    assert slopes["all datasets"] > 0.1
    assert slopes["without Yahoo"] == 0


def test_a_classifier_with_too_few_datasets_is_left_out_of_the_gain_figure(study):
    begun = replace(study, scores=study.scores.query("method != 'cc-paris' or dataset == 'enron'"))
    titles = [axes.get_title() for axes in make(begun, "paris_fig14_gain_inputs").figure.axes]
    assert [title.split(",")[0] for title in titles[::2]] == ["ML-kNN(PARIS)", "BR(PARIS)"]


def test_the_ablation_keeps_development_datasets_apart(study):
    body = make(study, "beyond_ablation").body
    effects = body.loc["Against Linear: Compact ML-kNN − Linear"]
    counts = {"new families": 5, "held-out": 8, "development": 2, "all": 10}
    assert effects["datasets"].to_dict() == counts
    assert effects.loc["held-out", "effect"] == pytest.approx(-0.05, abs=0.01)


def test_a_baseline_stands_beside_the_compact_model(study):
    effects = make(study, "beyond_ablation").body.loc["Against Linear: Compact ML-kNN − Linear"]
    assert effects.loc["all", "effect"] == pytest.approx(-0.05, abs=0.01)
    assert {"Compact ML-kNN", "Linear"} <= set(make(study, "beyond_means").body.index)
    assert "Linear" in make(study, "all_means").body.index
