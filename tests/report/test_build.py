import re

import pandas as pd
import pytest
from report.synthetic import METHODS, STUDIES, configured, only, write_scores

from mlreduce.files import LEDGER
from mlreduce.report import notes, outputs
from mlreduce.report.__main__ import main
from mlreduce.report.build import build_report, make, write_item, write_report
from mlreduce.report.figures import style
from mlreduce.report.page import gather, single_page
from mlreduce.report.site import pages
from mlreduce.report.study import load_study
from mlreduce.report.table import Table

HOSTILE = ["Yahoo_Arts", "a&b", "<i>", "=1+1", "$\\x$", "NA", "007"]
OWN = {"mine": ("_<script>$^$ 100%", "own", 50, 0.1, 0.5)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    methods = only("ml-knn", "ml-knn-paris") | OWN
    # Drawing is slow, so figures that share their code are drawn once.
    write_scores(folder / "scores", HOSTILE, methods, generated=True, curves=["k"], holdouts=1)
    build_report(folder / "scores", folder / "out")
    return folder / "out"


def test_exactly_the_declared_files_are_written(built):
    written = {str(path.relative_to(built)) for path in built.rglob("*") if path.is_file()}
    assert {name for name in written if not name.endswith(LEDGER)} == set(outputs.FILES)


def test_generated_data_is_labelled_everywhere(built):
    for path in [*built.glob("tables/[a-z]*"), *built.glob("*.html")]:
        assert notes.GENERATED in path.read_text(encoding="utf-8"), path.name
    study = load_study(built.parent / "scores")
    for name in ("paris_fig06_nemenyi", "beyond_rows_kept"):
        figure = style.annotated(make(study, name))
        assert notes.GENERATED in [text.get_text() for text in figure.texts]


def test_names_stay_text(built):
    page = "".join(path.read_text(encoding="utf-8") for path in built.glob("*.html"))
    assert "<i>" not in page
    assert "_<script" not in page
    assert "&lt;i&gt;" in page
    table = pd.read_csv(built / "tables/paris_table02_f1.csv", keep_default_na=False)
    assert set(table["dataset"][:-1]) == {name.replace("=", "'=") for name in HOSTILE}


def test_each_page_is_complete_in_itself_and_every_link_leads_somewhere(built):
    without_code = re.compile(r"<script.*?</script>", re.DOTALL)
    html = {file: without_code.sub("", (built / file).read_text("utf-8")) for file in outputs.PAGES}
    ids = {file: re.findall(r' id="([^"]*)"', page) for file, page in html.items()}
    assert {*outputs.OUTPUTS, *outputs.SECTIONS, "provenance"} <= set(ids[outputs.PAGE])
    for file, page in html.items():
        assert len(set(ids[file])) == len(ids[file])
        assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)"', page))
        for target, anchor in re.findall(r'<a [^>]*href="(?!https:)([^"#]*)#?([^"]*)"', page):
            assert (built / (target or file)).is_file()
            assert anchor in ("", "unfinished") or anchor in ids[target or file]


def test_a_caveat_stands_once_a_page(built):
    page = (built / "paris.html").read_text(encoding="utf-8")
    assert page.count(notes.GENERATED) == 1
    assert page.count("Lacks 1 of the study&#39;s 8: yeast-2") == 1
    assert page.count("Fitness evaluations a block") <= 2


def test_budgets_are_merged_only_where_they_agree():
    one, other, clash = (notes.Budgets.of(each) for each in ({"a": 5}, {"b": 7}, {"a": 9}))
    found = gather({"x": [one, "own"], "y": [other], "z": [clash]})
    assert found.shared == [notes.Budgets.of({"a": 5, "b": 7})]
    assert found.own == {"x": ["own"], "y": [], "z": [clash]}
    assert found.numbers == {"x": [1], "y": [1], "z": []}


def test_a_single_page_shows_made_outputs_as_text(built):
    study = load_study(built.parent / "scores")
    items = {name: make(study, name) for name in ("all_size", "all_means", "beyond_means")}
    page = single_page("<b>Mine", "a & b", items)
    assert all(text in page for text in ("&lt;b&gt;Mine", "a &amp; b", "<img", "Not available"))
    assert "_<script" not in page
    assert 'href="tables/' not in page
    assert 'href="tables/all_means.csv"' in single_page("", "", items, linked=True)


def test_redrawing_gives_the_same_bytes(built, tmp_path):
    study = load_study(built.parent / "scores")
    for name in ("paris_fig14_gain_inputs", "verdicts_checks"):
        for suffix, content in write_item(study, name, tmp_path).files.items():
            assert content == (built / outputs.OUTPUTS[name].file(suffix)).read_bytes()


def test_every_table_compiles_and_fits_its_page(pdflatex, built):
    inputs = [rf"\input{{{path}}}\clearpage" for path in sorted(built.glob("tables/*.tex"))]
    assert b"Float too large" not in pdflatex("\n".join(inputs))


@pytest.mark.parametrize(
    "shape", ["nothing", pytest.param("one dataset", marks=pytest.mark.slow), "mostly holes"]
)
def test_each_output_is_made_or_says_why_not(shape, tmp_path):
    study = write_scores(tmp_path, **STUDIES[shape])
    for name, output in outputs.OUTPUTS.items():
        item = make(study, name)
        made = item.rows if output.kind == "tables" else item.figure
        assert bool(made) != item.caption.startswith("Not available. "), name
    assert make(study, "paris_table06_pairs_f1").caption.startswith("Not available. ")


@pytest.mark.slow
@pytest.mark.parametrize("shape", [*STUDIES, "all"])
def test_every_shape_of_study_is_drawn(shape, tmp_path):
    study = write_scores(tmp_path / "scores", **STUDIES.get(shape, {"methods": METHODS | OWN}))
    write_report(study, tmp_path)
    assert max((tmp_path / file).stat().st_size for file in outputs.PAGES) < 4e6


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("curves.csv", None, "has no curves.csv"),
        ("scores.csv", "", "scores.csv"),
        ("labels.csv", "dataset,label\na,0\n", "lacks the column 'positives'"),
        ("labels.csv", "dataset,label,positives\na,0,many\n", "'many'"),
        ("labels.csv", "dataset,label,positives\na,0,inf\n", "infinite"),
        ("labels.csv", "dataset,label,positives\n", "cut short"),
        ("study.json", "{", "damaged"),
    ],
)
def test_a_bad_folder_is_refused_in_one_line(tmp_path, capsys, file, content, message):
    write_scores(tmp_path, [], {})
    facts = tmp_path / "study.json"
    facts.write_text(re.sub(r'"labels.csv": ?0', '"labels.csv": 1', facts.read_text()))
    (tmp_path / "labels.csv").write_text("dataset,label,positives\na,0,1\n")
    (tmp_path / file).unlink()
    if content is not None:
        (tmp_path / file).write_text(content)
    assert main(["build", str(tmp_path), str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_the_page_states_repeats_and_claims_no_test_under_label_noise(tmp_path):
    study = configured(write_scores(tmp_path, [], {}), repeats=5, folds=2)
    items = dict.fromkeys(outputs.OUTPUTS, Table("Not available."))
    clean, noisy = (pages(configured(study, label_noise=x), items)[outputs.PAGE] for x in (0, 0.1))
    assert "5 repeats of 2-fold" in clean
    assert "It tests the claims" in clean
    assert "It tests the claims" not in noisy
    assert "10% of the training rows" in noisy
