"""Holes, fewer folds, directions and protocols: what a comparison uses, and what it says."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from report.synthetic import DATASETS, OTHER_METRICS, configured, holed, only, write_scores

from mlreduce.metrics import METRICS
from mlreduce.report import effects, folds, notes
from mlreduce.report.build import make
from mlreduce.report.figures.style import look

FEW = only("ml-knn", "ml-knn-paris", "br", "br-paris", "compact-ml-knn", "ml-knn-is-all")
OWN = {"mine": ("Mine", "own", None, 0.25, 0.5)}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_scores(tmp_path_factory.mktemp("scores"), DATASETS[:10], FEW | OWN)


@pytest.fixture(scope="module")
def fewer_folds(study):
    """BR(PARIS) has one fold on enron, and the others are absurd on the folds that it lacks."""
    scores = study.scores.query("not (dataset == 'enron' and method == 'br-paris' and fold > 0)")
    spoilt = scores["f1"].mask(scores.eval("dataset == 'enron' and fold > 0"), 100)
    return replace(study, scores=scores.assign(f1=spoilt))


def test_a_comparison_uses_the_folds_that_its_own_methods_share(fewer_folds):
    first = fewer_folds.scores.query("dataset == 'enron' and fold == 0").set_index("method")["f1"]
    shared = fewer_folds.means("f1", ["br", "br-paris"]).loc["enron"]
    assert shared.to_dict() == pytest.approx(first[["br", "br-paris"]].to_dict())
    whole = fewer_folds.means("f1", ["br", "ml-knn"])
    assert whole.loc["enron", "br"] == pytest.approx((first["br"] + 200) / 3)
    assert effects.lead(fewer_folds, "br-paris", "br", "f1").effect.low > 0


@pytest.mark.parametrize("name", ["paris_table02_f1", "all_means", "paris_gain_on_ranks"])
def test_fewer_folds_are_stated_only_where_they_are_fewer(study, fewer_folds, name):
    table = make(fewer_folds, name)
    assert "shared folds" in table.caption
    assert f"{folds.SHARED}: BR(PARIS) has 1 of 3 folds on 1 dataset." in table.notes
    assert "shared folds" not in make(study, name).caption


def test_a_hole_in_one_fold_drops_that_fold_for_that_metric_only(study):
    scores = holed(study.scores, "method == 'br' and fold == 1", "coverage")
    table = make(replace(study, scores=scores), "all_means")
    mine = study.scores.query("method == 'mine'")
    assert table.body.loc["Mine", "coverage"] == pytest.approx(
        mine.query("fold != 1")["coverage"].mean()
    )
    assert table.body.loc["Mine", "F1"] == pytest.approx(mine["f1"].mean())
    assert f"{folds.SHARED}: some folds have holes in coverage." in table.notes


def test_rankers_are_compared_on_shared_folds(study):
    rows = study.ranking_scores.query("method != 'ig-br' or fold == 0")
    rows = rows.assign(f1_micro=rows["f1_micro"].mask(rows["fold"] > 0, 100))
    table = make(replace(study, ranking_scores=rows), "acc2_by_dataset")
    assert table.body.loc["Micro-F1"].max(axis=None) < 1
    assert "shared folds" in table.caption


def test_every_metric_is_ranked_in_its_direction(study):
    means, tests = make(study, "all_means"), make(study, "all_tests")
    assert list(means.body)[1:] == [metric.title for metric in METRICS.values()]
    assert means.best.loc["Mine"].iloc[1:].all()
    assert tests.body.loc["Mine"].iloc[: len(METRICS)].tolist() == [1] * len(METRICS)
    assert tests.tidy["Model bytes rank"].idxmin() == "ML-kNN(PARIS)"
    assert tests.tidy.loc["ML-kNN", "Hamming loss Holm p"] < 0.05
    assert not tests.best.loc["ML-kNN", "Hamming loss"]


def test_holes_stay_in_their_metric(study):
    scores = holed(study.scores, "method == 'br'", "hamming_loss", "reduction")
    scores = holed(scores, "method == 'mine' and dataset == 'enron'", "auc_macro")
    with_holes = replace(study, scores=scores)
    means, tests = make(with_holes, "all_means"), make(with_holes, "all_tests")
    assert np.isnan(means.body.loc["BR", "Hamming loss"])
    assert np.isnan(make(with_holes, "all_summary").body.loc["BR", "reduction"])
    rest = study.scores.query("method == 'br' and dataset != 'enron'")
    assert means.body.loc["BR", "macro-AUC"] == pytest.approx(rest["auc_macro"].mean())
    assert "Holes leave 9 of the 10 datasets for macro-AUC." in means.notes
    pd.testing.assert_series_equal(means.body["F1"], make(study, "all_means").body["F1"])
    counts = tests.body.loc["Datasets", ["F1", "Hamming loss", "Macro-AUC"]]
    assert counts.tolist() == ["10", "10", "9"]


def test_a_method_on_some_datasets_has_a_yardstick_on_the_same(study):
    last = make(study, "all_means").body.iloc[-2:]
    small = study.scores[study.scores["dataset"].isin(DATASETS[:8])]
    expected = small.groupby("method")["f1"].mean()[["ml-knn", "ml-knn-is-all"]]
    assert last["datasets"].tolist() == [8, 8]
    assert last["F1"].tolist() == pytest.approx(expected.tolist())


def test_a_keep_curve_stands_at_the_measured_size(study):
    ours = study.curves.query("curve == 'keep'")
    mine = ours.assign(method="mine", row_reduction=1 - np.maximum(ours["value"], 0.31))
    unmeasured = ours.assign(method="br", row_reduction=np.nan)
    plot = make(replace(study, curves=pd.concat([ours, mine, unmeasured])), "beyond_rows_kept")
    lines = {line.get_label(): line for line in plot.figure.axes[0].lines}
    assert list(lines["mine"].get_xdata()) == pytest.approx([0.31, 0.31, 0.31, 0.5, 1])
    assert "br" not in lines
    assert "Left out, as the size is not known: BR." in plot.notes


def test_a_level_with_fewer_folds_cuts_the_curve_to_them(study):
    curves = study.curves.assign(f1=study.curves["f1"].mask(study.curves["fold"] > 0, 100))
    scores = study.scores.query("method != 'ml-knn-paris' or fold == 0")
    plot = make(replace(study, curves=curves, scores=scores), "beyond_rows_kept")
    assert max(max(line.get_ydata()) for line in plot.figure.axes[0].lines) < 1
    assert f"{folds.SHARED}: 1 of 3 folds." in plot.notes


def test_label_noise_warns_and_repeats_are_stated(study):
    noisy = configured(study, label_noise=0.1, repeats=5, folds=2)
    assert "Label noise of 10%" in make(noisy, "print_differences").warning
    assert not make(configured(study, label_noise=0), "print_differences").warning
    assert notes.protocol(noisy).startswith("5 repeats of 2-fold cross-validation, with")


def test_a_look_comes_from_the_study_or_else_the_declaration(study):
    def with_look(value):
        entry = study.facts["methods"]["mine"] | {"look": value}
        return look(replace(study, facts=study.facts | {"methods": {"mine": entry}}), "mine")

    assert with_look(["#123456", "s"]) == {"color": "#123456", "marker": "s"}
    assert with_look(["bleu", "blob"]) == with_look(None)
    assert look(study, "ml-knn") == {"color": "#000000", "marker": "o"}


def test_main_effects_part_the_datasets_by_their_training_rows(study):
    # With three folds, 1,500 rows leave exactly one block for training.
    rows = np.where(np.arange(10) < 4, 1500, 1501)
    shapes = study.datasets.assign(instances=rows, family=["a"] * 4 + list("bcdefg"))
    harmed = study.scores["dataset"].isin(DATASETS[4:10]) & (study.scores["method"] == "br-paris")
    scores = study.scores.assign(f1=study.scores["f1"] - 0.2 * harmed)
    tidy = make(replace(study, datasets=shapes, scores=scores), "paris_main_effects").tidy
    found = tidy.xs(("BR(PARIS) − BR", "F1"), level=("comparison", "metric"))
    assert found["n"].tolist() == [10, 4, 6, 7]
    assert found["estimate"].iloc[1:3].tolist() == pytest.approx([0.03, -0.17], abs=0.015)
    assert found.loc["all", "worse"] > 0.9


def test_a_longer_search_is_judged_on_one_block_and_on_several_apart(study):
    shapes = study.datasets.assign(instances=[500] * 2 + [5000] * 8)
    longest = study.curves["value"] == 10_000
    change = np.where(study.curves["dataset"].isin(DATASETS[:2]), 0.1, -0.2)
    curves = study.curves.assign(f1=study.curves["f1"] + change * longest)
    table = make(replace(study, datasets=shapes, curves=curves), "controls_long_search")
    found = table.tidy.loc["F1"]
    assert found[["datasets", "falls on"]].to_numpy().tolist() == [[2, 0], [6, 6]]
    assert found["estimate"].tolist() == pytest.approx([0.1, -0.2], abs=0.02)
    assert table.marks[1].sum() == 1


def test_the_price_marks_a_higher_loss_as_worse(study):
    loss = study.scores["hamming_loss"] + 0.2 * (study.scores["method"] == "ml-knn-paris")
    priced = replace(study, scores=study.scores.assign(hamming_loss=loss))
    column = make(priced, "controls_price_means").body["ML-kNN(PARIS)"]
    assert [column[row][0] for row in ("F1", "Hamming loss", "Ranking loss")] == ["▲", "▽", "▲"]
    old = replace(study, scores=holed(study.scores, "fold >= 0", *OTHER_METRICS))
    assert make(old, "controls_price").caption.startswith("Not available.")
