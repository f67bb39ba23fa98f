"""The pages in headless Chromium, opened from disk."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from report.synthetic import DATASETS, holed, only, write_scores

from mlreduce.paths import PACKAGE
from mlreduce.report import outputs
from mlreduce.report.build import make
from mlreduce.report.site import pages
from mlreduce.report.table import Table

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt install chromium")

NAME = "</script><img src=x onerror=alert(1)> $$a$$ @y"
ON = ["<i>a", *DATASETS[:7]]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
# Where on the screen the mark with the highest score is.
TOP_MARK = """() => {
  const view = Bokeh.index.roots[0], {x, y} = view.model.renderers[0].data_source.data;
  const at = y.indexOf(Math.max(...y)), box = view.el.getBoundingClientRect();
  return [box.x + view.frame.x_scale.compute(x[at]), box.y + view.frame.y_scale.compute(y[at])];
}"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    methods = only("ml-knn", "br", "rus", "linear") | {"mine": (NAME, "own", None, 0.3, 0.5)}
    study = write_scores(tmp_path_factory.mktemp("scores"), ON, methods, curves=[], holdouts=0)
    scores = holed(study.scores, "method == 'rus' and dataset != 'enron'", "hamming_loss")
    # The last dataset stands for a large one, of which the grid has two folds.
    plain = scores.query(f"method == 'ml-knn' and (dataset != '{ON[-1]}' or fold < 2)")
    points = [("none", 1, 100), ("rus", 0.1, 10), ("random-like-rus", 0.1, 10), ("x", np.nan, 30)]
    grid = pd.concat(
        plain.assign(reducer=reducer, keep=keep, kept_rows=rows, kept_bytes=8 * rows)
        for reducer, keep, rows in points
    ).assign(classifier="linear", training_rows=100, training_bytes=800)
    facts = study.facts | {"grid_methods": {"x": {"label": "Search", "budget": 5000}}}
    facts["config"] |= {"grid": {"evaluations": 40}}
    return replace(study, facts=facts, scores=scores, grid=grid.drop(columns="method"))


@pytest.fixture(scope="module")
def site(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    items = dict.fromkeys(outputs.OUTPUTS, Table("Not available."))
    items |= {name: make(study, name) for name in ("all_size", "all_means", "verdicts_checks")}
    for file, html in pages(study, items).items():
        (folder / file).write_text(html, encoding="utf-8")
    return folder.as_uri()


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(offline=True, has_touch=True)
        browser.close()


@pytest.fixture
def page(tab):
    """Fails the test if the page complains, opens a dialog, or asks for anything but a page."""
    troubles = []
    handlers = {
        "pageerror": lambda error: troubles.append(error),
        "console": lambda said: said.type in ("error", "warning") and troubles.append(said.text),
        "dialog": lambda dialog: troubles.append(dialog.dismiss() or dialog.message),
        "request": lambda sent: sent.is_navigation_request() or troubles.append(sent.url),
    }
    for event, handler in handlers.items():
        tab.on(event, handler)
    tab.set_viewport_size(DESKTOP)
    yield tab
    for event, handler in handlers.items():
        tab.remove_listener(event, handler)
    assert not troubles


@pytest.fixture
def board(page, site):
    page.goto(f"{site}/leaderboard.html")
    page.wait_for_selector("#plot[data-drawn]")
    return page


def choose(board, **labels):
    for name, label in labels.items():
        board.select_option(f"select[name={name}]", label=label)


def column(board, number):
    return board.locator(f"#ranking td:nth-child({number})").all_text_contents()


def scores_shown(board):
    return dict(zip(column(board, 2), map(float, column(board, 3)), strict=True))


def test_the_reader_chooses_and_sorts(board, study):
    shared = study.scores.query(f"dataset != '{ON[-1]}' or fold < 2")
    f1 = shared.groupby(["dataset", "method"])["f1"].mean().unstack()
    choose(board, metric="F1")
    assert scores_shown(board)["BR"] == pytest.approx(f1.loc[ON[2:], "br"].mean(), abs=6e-4)
    assert "On 1 dataset, only 2 of the 3 folds" in board.inner_text("#scope")
    choose(board, datasets="all (8)")
    assert scores_shown(board)["BR"] == pytest.approx(f1["br"].mean(), abs=6e-4)
    choose(board, datasets=ON[0])
    assert scores_shown(board)["BR"] == pytest.approx(f1.loc[ON[0], "br"], abs=6e-4)
    board.get_by_text("Tick datasets").click()
    board.get_by_role("checkbox", name=ON[3]).check()
    assert board.input_value("select[name=datasets]") == "as ticked"
    two = f1.loc[[ON[0], ON[3]], "br"].mean()
    assert scores_shown(board)["BR"] == pytest.approx(two, abs=6e-4)
    assert column(board, 2)[:2] == [NAME, "Linear"]
    board.get_by_role("button", name="Rows kept").click()
    assert column(board, 5)[:2] == ["10%", "10%"]
    board.get_by_role("button", name="Rows kept").click()
    assert column(board, 5)[0] == "100%"
    choose(board, classifier="Linear")
    small = {"RUS, asked for 10%", "Random, as many as RUS, asked for 10%"}
    assert set(column(board, 2)) == {"Linear", "All rows", "Search", *small}
    controls = board.locator("#ranking .control td:nth-child(2)").all_text_contents()
    assert set(controls) == {"All rows", "Random, as many as RUS, asked for 10%"}
    assert "40 evaluations" in board.get_by_role("row", name="Search").get_attribute("title")
    choose(board, limit="up to ~10% of rows", size="Bytes kept")
    assert set(column(board, 2)) == small
    assert column(board, 6) == ["10%", "10%"]
    choose(board, limit="up to ~1% of rows")
    assert board.inner_text("#scope") == "No entry has scores for this choice."

    # A method with holes is never averaged over other datasets than its rivals are.
    choose(board, metric="Hamming loss", classifier="all", limit="any", datasets="all (8)")
    assert "RUS" not in column(board, 2)
    assert "RUS (RUS): scores on 1 of 8 datasets" in board.text_content("#left-out")
    board.get_by_role("button", name="Place", exact=True).click()
    assert column(board, 3) == sorted(column(board, 3))
    choose(board, missing="skip datasets")
    assert "the same 1 of the 8 datasets" in board.inner_text("#scope")
    assert "RUS" in column(board, 2)


def test_only_the_entries_shown_decide_the_folds(board, study):
    whole = study.scores.query(f"method == 'br' and dataset == '{ON[-1]}'")["f1"].mean()
    choose(board, metric="F1", datasets=ON[-1])
    assert scores_shown(board)["BR"] != pytest.approx(whole, abs=6e-4)
    for labels in ({"family": "BR"}, {"family": "all", "missing": "skip entries, also for folds"}):
        choose(board, **labels)
        assert scores_shown(board)["BR"] == pytest.approx(whole, abs=6e-4)
        assert "folds count" not in board.inner_text("#scope")
    assert "Search (Linear): scores on 1 of 1 dataset, but" in board.text_content("#left-out")


def test_a_view_is_a_link_and_its_rows_download(board):
    choose(board, metric="Macro-F1", classifier="Linear")
    board.get_by_text("Tick datasets").click()
    board.get_by_role("checkbox", name=ON[0]).check()
    before = board.inner_text("#ranking")
    board.get_by_role("button", name="Method").click()
    view = board.inner_text("#ranking")
    board.reload()
    board.wait_for_selector("#plot[data-drawn]")
    assert board.inner_text("#ranking") == view != before
    board.go_back()
    expect(board.locator("#ranking")).to_have_text(before, use_inner_text=True)
    choose(board, classifier="all")
    with board.expect_download() as saved:
        board.get_by_role("button", name="Download").click()
    rows = pd.read_csv(saved.value.path())
    assert list(rows["Method"]) == column(board, 2)
    assert list(rows["Macro-F1"]) == pytest.approx(list(map(float, column(board, 3))), abs=6e-4)


def test_a_place_has_a_range_and_a_new_metric_puts_the_best_first(board):
    likely = dict(zip(column(board, 2), column(board, 7), strict=True))
    assert likely[NAME] == "1"
    script = (PACKAGE / "report" / "templates" / "ranking.js").read_text("utf-8")
    two_level_and_one_behind = [[1, 3, 1, 3], [3, 1, 3, 1], [0, 0, 0, 0]]
    ranges = board.evaluate(
        f"all => {{ {script} return placeRanges(all) }}", two_level_and_one_behind
    )
    assert ranges == [[1, 2], [1, 2], [3, 3]]
    board.get_by_role("button", name="Mean of").click()
    choose(board, metric="Hamming loss")
    assert column(board, 3) == sorted(column(board, 3))
    choose(board, datasets=ON[0])
    board.get_by_text("Tick datasets").click()
    board.get_by_role("checkbox", name=ON[0]).uncheck()
    assert board.inner_text("#scope") == "No dataset is ticked."


def test_a_mark_says_what_it_is_as_text_to_a_mouse_and_on_a_phone(board):
    board.mouse.move(*board.evaluate(TOP_MARK))
    expect(board.locator(".bk-Tooltip .described b")).to_have_text(NAME)
    board.set_viewport_size(PHONE)
    board.wait_for_function("Bokeh.index.roots[0].bbox.width < 360")
    board.locator("#plot").scroll_into_view_if_needed()
    board.touchscreen.tap(*board.evaluate(TOP_MARK))
    expect(board.locator("#picked b")).to_have_text(NAME)
    assert board.locator("img").count() == 0
    assert "Bokeh Contributors" in board.text_content("pre")
    assert board.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_pages_fit_a_phone_and_an_old_link_leads_to_its_item(page, site):
    page.set_viewport_size(PHONE)
    for file in ("index.html", "verdicts.html", "methods.html", "terms.html", "provenance.html"):
        page.goto(f"{site}/{file}")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], file
    page.goto(f"{site}/index.html#verdicts_checks", wait_until="commit")
    page.wait_for_url(f"{site}/verdicts.html#verdicts_checks")
    expect(page.locator("#verdicts_checks th").first).to_be_in_viewport()
