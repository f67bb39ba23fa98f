"""What the site and the README say of the committed scores."""

import re
from functools import cache

import numpy as np
import pytest

from mlreduce.catalogue import DECLARED
from mlreduce.catalogue.summaries import SUMMARIES
from mlreduce.paths import PROJECT, REFERENCE
from mlreduce.report import findings, leaderboard, outputs, terms
from mlreduce.report.build import make
from mlreduce.report.claims import CLAIMS
from mlreduce.report.site import pages
from mlreduce.report.study import load_study
from mlreduce.report.table import Table

MEASURED = re.compile(r"[−-]?\d+\.\d+%?|\d+%")


@pytest.fixture(scope="module")
def study():
    return load_study(REFERENCE)


def numbers(text):
    """Each decimal or percentage, with how far rounding may have moved it."""
    for found in MEASURED.findall(text):
        scale, digits = 100 if "%" in found else 1, found.rstrip("%").replace("−", "-")
        yield float(digits) / scale, 0.5 / scale / 10 ** len(digits.partition(".")[2])


@cache
def shown_by(study, name):
    item = make(study, name if name in outputs.OUTPUTS else "verdicts_claims")
    cells = [cell.text for row in item.rows for cell in row] if isinstance(item, Table) else []
    header = item.header if cells else []
    return list(numbers(" ".join([item.caption, *item.notes, *header, *cells])))


def absent(study, text, links):
    shown = [one for name in links for one in shown_by(study, name)]
    return [
        quoted
        for quoted, slack in numbers(text)
        if not any(abs(quoted - held) < slack + own * (own != slack) for held, own in shown)
    ]


def test_every_quoted_number_stands_at_its_link(study):
    found = [one for chapter in outputs.CHAPTERS for one in findings.of_chapter(study, chapter)]
    found += filter(None, (findings.answer(study, chapter) for chapter in outputs.CHAPTERS))
    lacking = {
        one.headline: absent(study, f"{one.headline} {one.text}", [one.evidence, *one.further])
        for one in found
    }
    assert len(found) > 20
    assert {headline: lost for headline, lost in lacking.items() if lost} == {}
    assert absent(study, "0.9876", ["controls_means"])


def test_the_readmes_findings_follow_from_the_scores(study):
    section = (PROJECT / "README.md").read_text("utf-8").split("## Findings")[1].split("\n## ")[0]
    quoting = [part for part in re.split(r"\n(?=- )", section) if MEASURED.search(part)]
    assert len(quoting) >= 4
    for part in quoting:
        links = re.findall(r"figures/reference/tables/(\w+)\.md", part)
        assert not absent(study, re.sub(r"\]\(.*?\)", "", part), links), part


def test_the_front_page_has_three_answers_and_a_figure_of_few_lines(study, monkeypatch):
    monkeypatch.setattr(leaderboard, "board", lambda study: None)
    items = dict.fromkeys(outputs.OUTPUTS, Table("Not available."))
    figure = items[outputs.FRONT_FIGURES[0]] = make(study, outputs.FRONT_FIGURES[0])
    front = pages(study, items)[outputs.PAGE]
    text = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", front, flags=re.DOTALL)
    assert (front.count("summary answer"), front.count("<img")) == (3, 1)
    assert 300 < len(text.split()) < 700
    (axes,) = figure.figure.axes
    assert len(axes.lines) == len(axes.texts) <= 7
    assert "ML-kNN(PARIS)" in [one.get_text() for one in axes.texts]


def test_each_verdict_has_links_and_each_method_a_line(study):
    for claim in CLAIMS:
        assert {claim.evidence, claim.cause[1]} <= outputs.OUTPUTS.keys()
    assert SUMMARIES.keys() == DECLARED.keys()
    lines = {one["id"]: one for group in terms.glossary(study).values() for one in group}
    assert {"coop", "br", "vote"} <= lines.keys()
    assert "García-Pedrajas" in lines["cc-paris"]["sources"][0]


def test_the_leaderboard_has_each_point_once_and_agrees_with_the_scores(study):
    board = leaderboard.board(study)
    names = [(entry["name"], entry["classifier"]) for entry in board["entries"]]
    assert len(set(names)) == len(names)
    assert not [name for name in names if name[0] == "All rows"]
    (macro,) = (metric for metric in board["metrics"] if metric["key"] == "f1_macro")
    at = names.index(("Distilled", "Distilled"))
    means = study.scores.query("method == 'distilled'").groupby("dataset")["f1_macro"].mean()
    shown = [by_folds[-1] for by_folds in macro["values"][at]]
    np.testing.assert_allclose(shown, means[board["datasets"]], atol=6e-5)
    assert None not in board["sizes"][0]["values"][at]
