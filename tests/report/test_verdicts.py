import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.synthetic import DATASETS, write_scores

from mlreduce.papers.acc2.claims import contests_won
from mlreduce.papers.paris import chain_tables
from mlreduce.report import claims, verdicts
from mlreduce.report.printed import printed_study
from mlreduce.report.verdicts import INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, Range
from mlreduce.stats import Effect, shift

CLAIMS = {claim.key: claim for claim in claims.CLAIMS}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_scores(tmp_path_factory.mktemp("scores"), DATASETS[:12])


def judged(study, key):
    return claims.judged(study, CLAIMS[key])


def verdict(study, key):
    return verdicts.overall(judged(study, key))


def raised(frame, method, amount):
    lift = np.where(frame["method"] == method, amount, 0)
    return frame.assign(**{f1: frame[f1] + lift for f1 in ("f1", "f1_macro", "f1_micro")})


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=2).map(sorted))
def test_an_interval_is_judged_by_all_its_points(ends):
    inside = {-1 < point < 2 for point in np.linspace(*ends, 25)}
    expected = INCONCLUSIVE if len(inside) == 2 else REPRODUCED if all(inside) else NOT_REPRODUCED
    assert verdicts.place(Effect(0, *ends, 1, 9), Range(-1, 2)) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("PARIS 1a", REPRODUCED),
        ("PARIS 1c", NOT_REPRODUCED),
        ("PARIS 2e", REPRODUCED),
        ("PARIS 4c", REPRODUCED),
        ("PARIS 6", NOT_REPRODUCED),
        ("ACC2 1", REPRODUCED),
        ("ACC2 2a", REPRODUCED),
        ("ACC2 2b", NOT_REPRODUCED),
    ],
)
def test_verdicts_follow_the_planted_leads(study, key, expected):
    assert verdict(study, key) == expected


def test_the_interval_holds_the_planted_lead(study):
    # A 95% interval may miss in any one draw, so its coverage is counted over many.
    rng, held = np.random.default_rng(0), 0
    scores = study.scores.query("method in ('ml-knn', 'ml-knn-paris')")
    for _ in range(100):
        noisy = raised(scores.assign(f1=rng.normal(0.4, 0.012, len(scores))), "ml-knn-paris", 0.08)
        effect = judged(replace(study, scores=noisy), "PARIS 1a")[0].measured.effect
        assert 0.06 < effect.low < effect.high < 0.1
        held += effect.low < 0.08 < effect.high
    assert held >= 88


def test_failing_under_a_cut_budget_counts_only_if_the_full_budget_fails_too(study):
    recovered = replace(study, curves=raised(study.curves, "cc-paris", 0.1))
    assert verdict(recovered, "PARIS 1c") == INCONCLUSIVE
    never_run = replace(study, curves=study.curves.query("value < 10000"))
    assert verdict(never_run, "PARIS 1c") == INCONCLUSIVE
    methods = study.facts["methods"] | {
        "cc-paris": {"label": "C", "role": "paper", "budget": 10000}
    }
    at_full_budget = replace(never_run, facts=study.facts | {"methods": methods})
    assert verdict(at_full_budget, "PARIS 1c") == NOT_REPRODUCED


def test_the_budget_curve_is_paired_by_fold(study):
    scores = study.scores.copy()
    scores.loc[scores["fold"] == 2, "f1"] = -100
    assert replace(study, scores=scores).at_full_budget.means("f1", ["cc"]).min(axis=None) > 0


def test_two_searches_are_compared_at_equal_budgets(study):
    on_the_curve = judged(study, "PARIS 3c")[0].measured
    assert (on_the_curve.budget, on_the_curve.effect.n) == (10000, 8)
    assert verdict(replace(study, curves=study.curves.iloc[:0]), "PARIS 3c") == INCONCLUSIVE


def test_a_planted_trend_is_found_in_its_direction(study):
    inputs = study.scores["dataset"].map(study.characteristics["inputs"].rank(pct=True))
    lift = np.where(study.scores["method"].str.endswith("paris"), 0.2 * inputs, 0)
    rising = replace(study, scores=study.scores.assign(f1=study.scores["f1"] + lift))
    falling = replace(study, scores=study.scores.assign(f1=study.scores["f1"] - lift))
    assert verdict(rising, "PARIS 5a") == REPRODUCED
    assert all(outcome.measured.effect.high < 0 for outcome in judged(falling, "PARIS 5a"))


def test_five_datasets_decide_no_paired_claim(study):
    few = replace(study, scores=study.scores[study.scores["dataset"].isin(DATASETS[:5])])
    assert verdict(few, "PARIS 1a") == INCONCLUSIVE


def test_the_shares_that_acc2_wins_in_print():
    (rows,) = judged(printed_study(), "ACC2 1")
    assert contests_won(printed_study()).effect.estimate == pytest.approx(107 / 240)
    assert rows.measured.effect.estimate == pytest.approx(12 / 15)


def at_one_budget(study):
    """As a run that gives every search the full budget, and has no controls for cut ones."""
    methods = {
        method: entry | {"budget": entry["budget"] and 10000}
        for method, entry in study.facts["methods"].items()
    }
    scores = study.scores[study.scores["method"].isin(methods)]
    facts = study.facts | {"methods": methods}
    return replace(study, facts=facts, scores=scores, curves=study.curves.iloc[:0])


def test_at_one_budget_ranks_and_pairs_need_no_control_or_curve(study):
    full = at_one_budget(study)
    found = [verdict(full, f"PARIS 3{letter}") for letter in "abc"]
    assert found == [NOT_REPRODUCED, REPRODUCED, REPRODUCED]
    without_lp = replace(full, scores=full.scores.query("method != 'lp'"))
    assert judged(without_lp, "PARIS 3b")[0].remark == "Lacks scores. There are no scores of LP."


def test_unequal_budgets_are_ranked_at_the_end_of_the_budget_curve(study):
    (outcome,) = judged(study, "PARIS 3b")
    assert (outcome.measured.budget, outcome.measured.effect.n) == (10000, 8)
    assert "2 of 3 folds" in outcome.remark


def test_both_printed_leaders_have_a_positive_margin_and_neither_is_refuted():
    first, second = (judged(printed_study(), key)[0] for key in ("PARIS 3a", "PARIS 3b"))
    assert first.measured.effect.estimate > second.measured.effect.estimate > 0
    assert first.verdict == second.verdict == INCONCLUSIVE
    assert first.measured.effect.p < 0.05 < second.measured.effect.p


def test_each_inconclusive_check_says_what_it_lacks(study):
    few = replace(study, scores=study.scores[study.scores["dataset"].isin(DATASETS[:5])])
    outcomes = [one for found in claims.outcomes(few).values() for one in found]
    outcomes += judged(replace(study, curves=study.curves.iloc[:0]), "PARIS 1c")
    assert {"Lacks" in one.remark for one in outcomes if one.verdict == INCONCLUSIVE} == {True}


@pytest.mark.parametrize(
    ("effect", "said"),
    [
        (Effect(1, -1, 5, 1, 11), "about 45 would confirm"),
        (Effect(-1, -2, 2, 1, 11), "about 100 would refute"),
        (Effect(0, -1, 1, 1, 11), "over 110 datasets"),
    ],
)
def test_the_datasets_lacked_grow_with_the_square_of_the_interval(effect, said):
    assert said in verdicts.lack(effect, Range(low=0))


def test_a_check_fails_only_after_correction_for_the_number_of_checks(study):
    # Eight losses of eight have p = 2/256, which survives six checks and not seven.
    estimate = partial(shift, np.arange(1, 9), np.zeros(8))
    measured = verdicts.Measured(estimate(), estimate=estimate)
    check = verdicts.Check("lead", lambda _: measured, Range(low=0))
    found = [verdicts.overall(verdicts.judge_checks([check] * n, study)) for n in (1, 6, 7)]
    assert found == [NOT_REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE]


def with_chains(study, lift=0, datasets=DATASETS):
    chain = study.scores.query("method == 'cc-paris' and dataset in @datasets")
    lifts = {"default": 0, "uniform": 0, "chain-rows": lift}
    rows = pd.concat(raised(chain, "cc-paris", lifts[one]).assign(reading=one) for one in lifts)
    return replace(at_one_budget(study), experiments={"chains": rows})


@pytest.mark.parametrize(("lift", "expected"), [(0, NOT_REPRODUCED), (0.1, INCONCLUSIVE)])
def test_a_claim_fails_only_if_every_reading_of_the_chain_does(study, lift, expected):
    outcomes = judged(with_chains(study, lift), "PARIS 1c")
    assert verdicts.overall(outcomes) == expected
    assert ("holds under: a chain on rows with any cell" in outcomes[0].remark) == bool(lift)
    assert ("fails under our reading" in outcomes[0].remark) == bool(lift)


@pytest.mark.parametrize(
    ("falling", "expected"), [("br-paris", NOT_REPRODUCED), ("cc-paris", INCONCLUSIVE)]
)
def test_a_reading_on_few_datasets_excuses_only_the_checks_that_it_changes(
    study, falling, expected
):
    rank = study.scores["dataset"].map(study.characteristics["CVIR"].rank()).astype(float)
    study = replace(study, scores=raised(study.scores, falling, -0.003 * rank))
    assert verdict(at_one_budget(study), "PARIS 5b") == NOT_REPRODUCED
    assert verdict(with_chains(study, datasets=DATASETS[:3]), "PARIS 5b") == expected


def test_the_table_of_the_chain_sets_our_reading_beside_the_others(study):
    found = chain_tables.checks(with_chains(study, 0.1, DATASETS[:8])).tidy
    assert not any("BR" in check or "ML-kNN" in check for check in found.index.unique("check"))
    f1 = found.loc["PARIS 1c"].iloc[::3].droplevel("check")
    assert f1["n"].tolist() == [12, 8, 8, 8]
    assert f1["verdict"].tolist() == [NOT_REPRODUCED, NOT_REPRODUCED, REPRODUCED, NOT_REPRODUCED]
    lift = f1.loc["a chain on rows with any cell", "estimate"] - f1.loc["our reading", "estimate"]
    assert lift == pytest.approx(0.1)


def test_the_summary_of_the_chain_gives_each_readings_gain(study):
    said = chain_tables.large_summary(with_chains(study, 0.1, DATASETS[:8])).replace("−", "-")
    gains = {name: float(gain) for gain, name in re.findall(r"(\S+) \(.*?\) under (\w+ \w+)", said)}
    # The made-up CC(PARIS) is 0.04 below CC.
    expected = {"our reading": -0.04, "a chain": 0.06, "a uniform": -0.04}
    assert gains == pytest.approx(expected, abs=0.01)


def test_the_claim_on_ml_knn_says_under_which_distances_it_holds(study):
    rows = study.scores.assign(counting="others")
    lost = raised(rows, "ml-knn", 0.2).assign(distance="best")
    experiments = {"distances": pd.concat([rows.assign(distance="range"), lost])}
    outcome = judged(replace(at_one_budget(study), experiments=experiments), "PARIS 1a")[0]
    assert outcome.verdict == REPRODUCED
    assert outcome.remark == "It holds under: range scaling. It fails under: the best distance."
