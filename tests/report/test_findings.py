import re
from dataclasses import replace

import pytest
from report.synthetic import DATASETS, METHODS, STUDIES, holed, write_scores

from mlreduce.papers.acc2 import findings as acc2
from mlreduce.papers.beyond import findings as beyond
from mlreduce.papers.paris import answers
from mlreduce.papers.paris import findings as paris
from mlreduce.report import findings, names, outputs
from mlreduce.report.printed import printed_study
from mlreduce.report.study import NotApplicable


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    methods = METHODS | {"mine": ("Mine", "own", None, 0.3, 0.5)}
    return write_scores(tmp_path_factory.mktemp("scores"), DATASETS[:12], methods, curves=[])


def raised(study, method, amount, metrics=names.F1S, where="True"):
    scores = study.scores.copy()
    scores.loc[scores.eval(f"method == '{method}' and {where}"), list(metrics)] += amount
    return replace(study, scores=scores)


@pytest.mark.parametrize(
    ("finder", "method", "amount", "before", "after"),
    [
        (paris.threshold, "ml-knn-paris", 0.2, "alone gives more", "reaches a higher F1"),
        (paris.threshold, "ml-knn-paris", 0.01, "alone gives more", "no clear lead"),
        (beyond.quality, "compact-ml-knn", 0.2, "trails Linear, and beats", "beats Linear and"),
        (beyond.choice_of_rows, "compact-random", 0.2, "beats a random", "trails a random"),
        (answers.evolution, "ml-knn-paris-initial", 0.2, "search beats", "search trails"),
    ],
)
def test_the_wording_follows_the_scores(study, finder, method, amount, before, after):
    assert before in finder(study).headline
    assert after in finder(raised(study, method, amount)).headline


def test_a_higher_loss_is_a_cost(study):
    assert "no clear cost" in paris.price(study).headline
    worse = raised(study, "ml-knn-paris", 0.2, ["hamming_loss"])
    assert paris.price(worse).headline == "PARIS makes ML-kNN's Hamming loss clearly worse."


def test_our_own_method_is_stated_on_new_families_beside_the_baseline(study):
    development = study.facts["development_datasets"]
    held_out = study.scores[~study.scores["dataset"].isin(development)]
    family = held_out["dataset"].map(study.families)
    is_new = ~family.isin(study.families[study.families.index.isin(development)])
    by_family = held_out[is_new].groupby([family, "method"])[list(names.F1S)].mean()
    means = by_family.groupby("method").mean().mean(axis=1)
    text = beyond.quality(study).text
    assert "On 6 new families" in text
    assert f"{means['compact-ml-knn']:.3f}, against {means['linear']:.3f} for Linear" in text
    flattered = raised(study, "compact-ml-knn", 0.2, where=f"dataset in {development}")
    assert beyond.quality(flattered).text == text


def test_a_number_from_fewer_datasets_says_so(study):
    scores = holed(study.scores, "dataset == 'enron'", "ranking_loss")
    text = paris.price(replace(study, scores=scores)).text
    assert re.search(r"^On 12 datasets.*ranking loss from \S+ to \S+ on 11 datasets", text)
    scores = holed(study.scores, "dataset == 'enron' and method == 'br-paris'", "f1")
    text = paris.claims(replace(study, scores=scores)).text
    assert re.search(r"^On 12 datasets.*of BR by [^)]*\) on 11 datasets and of CC", text)


def test_harm_on_several_blocks_is_stated_only_for_the_classifiers_that_it_hits(study):
    large = DATASETS[:7]
    rows = study.datasets["dataset"].isin(large).map({True: 5000, False: 500})
    study = replace(study, datasets=study.datasets.assign(instances=rows))
    study = raised(raised(study, "br-paris", 0.3), "cc-paris", 0.3)
    with pytest.raises(NotApplicable):
        paris.blocks(raised(study, "cc-paris", -0.6, where=f"dataset not in {list(large)}"))
    found = paris.blocks(raised(study, "cc-paris", -0.6, where=f"dataset in {list(large)}"))
    assert found.headline.endswith("harms CC on datasets split into blocks.")
    assert re.search(r"is −.* on 7 such datasets, and \+.* on 5 of one block", found.text)


def test_budgets_are_called_shortened_only_if_they_are(study):
    assert "5,000 for ML-kNN(PARIS)" in paris.budgets(study).text
    methods = {key: one | {"budget": 10_000} for key, one in study.facts["methods"].items()}
    whole = replace(study, facts=study.facts | {"methods": methods})
    assert paris.budgets(whole).headline == "No search's budget was cut."


def test_a_users_method_meets_its_strongest_rival(study):
    (finding,) = findings.of_own_methods(study)
    assert finding.headline == "Mine beats Linear, its strongest rival."


def test_acc2_is_set_against_each_control(study):
    assert "beats a random ranking, and trails keeping all" in acc2.controls(study).headline


@pytest.mark.parametrize("shape", ["printed", "nothing", "one dataset", "mostly holes"])
def test_findings_have_numbers_and_evidence_or_are_left_out(shape, tmp_path):
    study = printed_study() if shape == "printed" else write_scores(tmp_path, **STUDIES[shape])
    found = [one for chapter in outputs.CHAPTERS for one in findings.of_chapter(study, chapter)]
    assert bool(found) == (shape != "nothing")
    for finding in found:
        assert not re.search(r"\b(nan|inf)\b", finding.headline + finding.text)
        assert {finding.evidence, *finding.further} <= outputs.PLACES.keys()
