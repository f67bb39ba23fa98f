import subprocess
import sys

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from toy_methods import Deaf, First, Frequent, Labelled

import mlreduce as mr
from mlreduce.benchmarking.given import as_spec
from mlreduce.cli import main
from mlreduce.paths import PROJECT

EXAMPLE = PROJECT / "examples" / "my_kmeans.py"
ON = "generated-dense,generated-binary,generated-counts"


def fitted(folder):
    found = folder.glob("results/benchmark/*/*/fold-*.npz")
    return {path: path.stat().st_mtime_ns for path in found}


def of(scores, method, metric="f1"):
    return scores[scores["method"] == method].set_index(["dataset", "fold"])[metric].sort_index()


def test_only_the_newcomer_is_fitted_and_on_the_rivals_folds(benchmark, stored, here, capsys):
    result = benchmark({"mine": mr.MLkNN(), "theirs": mr.RUS()}, against=["ml-knn", "rus"])
    committed = mr.reference(folder=stored)
    assert list(result.scores) == list(committed)
    for ours, rival in (("mine", "ml-knn"), ("theirs", "rus")):
        pd.testing.assert_series_equal(of(result.scores, rival), of(committed, rival))
        pd.testing.assert_series_equal(of(result.scores, ours), of(committed, rival))
    points = mr.reference("points", "results/benchmark").set_index("point")
    own = points.loc[
        list({path.parent.suffix[1:] for path in fitted(here) if "points" in path.parts})
    ]
    assert (own["reducer"] + own["classifier"]).str.contains("copy_of|RandomSel").all()
    assert "Reused or finished (2): ml-knn, rus" in capsys.readouterr().err


def test_it_resumes_until_the_method_changes(benchmark, here):
    first = benchmark({"mine": LogisticRegression()}, against="ml-knn")
    before = fitted(here)
    benchmark({"mine": LogisticRegression()}, against="ml-knn")
    assert before and fitted(here) == before
    other = benchmark({"mine": LogisticRegression(C=1e-4)}, against="ml-knn")
    assert of(other.scores, "mine").mean() < of(first.scores, "mine").mean() - 0.1


def test_a_class_without_a_file_is_known_by_its_code_in_any_process():
    def spec_with(constant):
        code = (
            f"from mlreduce.benchmarking.given import as_spec\ndef helper(): return {constant}\n"
            "class Mine:\n def predict(self, X): return helper()\nprint(as_spec(Mine()))"
        )
        return subprocess.check_output([sys.executable, "-c", code])

    def local(constant):
        class Mine:
            def predict(self, X):
                return constant

        return Mine()

    assert spec_with(1) == spec_with(1)
    one = local(1)
    assert as_spec(one) == as_spec(one) != as_spec(local(2))


@pytest.mark.parametrize("options, size", [({}, 0.5), ({"keep": 0.1, "classifier": "vote"}, 0.1)])
def test_reducers_meet_at_one_size(benchmark, stored, options, size):
    result = benchmark({"first": First()}, against=["random", "k-means"], **options)
    kept = 1 - result.scores.groupby("method")["row_reduction"].mean()
    assert kept.to_dict() == pytest.approx(dict.fromkeys(kept.index, size), abs=0.02)
    classifier = options.get("classifier", "ml-knn")
    for grid, reducer in ((mr.reference("grid", stored), "random"), (result.grid, "first")):
        rows = grid[(grid["keep"] == size) & (grid["classifier"] == classifier)]
        expected = of(rows.rename(columns={"reducer": "method"}), reducer)
        pd.testing.assert_series_equal(of(result.scores, reducer), expected)


def test_a_reducer_of_its_own_size_meets_as_many_random_rows(benchmark):
    scores = benchmark({"mine": Labelled}, against=["ml-knn"]).scores
    sizes = [of(scores, one, "row_reduction") for one in ("mine", "random-like-mine")]
    assert sizes[0].min() > 0.1
    pd.testing.assert_series_equal(*sizes)


@pytest.mark.parametrize("share, controlled", [(0.5, False), (0.8, True)])
def test_a_reducer_is_compared_at_the_size_that_it_kept(benchmark, share, controlled):
    result = benchmark({"deaf": Deaf(share)}, against=["random", "k-means"], keep=0.1)
    kept = 1 - result.scores.groupby("method")["row_reduction"].mean()
    assert kept["random"] == pytest.approx(0.5, abs=0.02)
    assert ("random-like-deaf" in kept) == controlled
    assert kept.get("random-like-deaf", kept["deaf"]) == kept["deaf"]
    page = result.report("out").read_text(encoding="utf-8")
    assert f"deaf keeps {share:.0%} of the rows" in page and "Random rows, 10%" not in page


def test_rankers_are_followed_by_the_classifier_and_every_table_names_it(benchmark, here):
    options = {"against": ["all-features"], "datasets": ["generated-binary"]}
    result = benchmark({"frequent": Frequent()}, classifier="br", **options)
    alone = benchmark({"trees": mr.BinaryRelevance()}, **options | {"against": "ml-knn"})
    found, expected = (
        of(each.scores, name, "hamming_loss")
        for each, name in ((result, "all-features"), (alone, "trees"))
    )
    # The demo runs rankers before other classifiers on one fold.
    pd.testing.assert_series_equal(found, expected[:1])
    result.report("out")
    tables = list(here.glob("out/tables/[a-z]*"))
    assert len(tables) == 9
    assert all("followed by BR" in path.read_text(encoding="utf-8") for path in tables)


@pytest.mark.parametrize("name", ["report/article.tex", "proj/labels.csv"])
def test_no_file_of_the_users_is_replaced(stored, here, name):
    (here / name).parent.mkdir()
    (here / name).write_text("mine")
    with pytest.raises(SystemExit, match=f"{name} was not written by"):
        command(EXAMPLE, stored, "--folder", "proj")
    assert (here / name).read_text() == "mine" and not list(here.rglob("fold-*"))


def test_a_report_is_replaced_until_it_is_edited(benchmark, here):
    result = benchmark({"mine": mr.MLkNN(k=1)}, datasets=["generated-dense"], against=["ml-knn"])
    result.report("out")
    # As an earlier release left it.
    for newer in (*here.glob("out/**/.mlreduce-files"), *here.glob("out/tables/overview.*")):
        newer.unlink()
    result.report("out", "hamming_loss")
    (here / "out" / "article.tex").write_text("edited")
    with pytest.raises(mr.InputError, match="article.tex was not written by"):
        result.report("out")
    assert "Hamming loss" in (here / "out" / "tables" / "tests.md").read_text(encoding="utf-8")


def test_a_ranker_meets_rankers(benchmark, here):
    result = benchmark({"frequent": Frequent()}, against=["acc2-br", "all-features"], keep=0.5)
    assert set(result.scores["percent"]) == {10, 50, 100}
    assert "Rankers keep 50%" in result.report("out").read_text(encoding="utf-8")
    table = pd.read_csv(here / "out" / "tables" / "by_dataset.csv", index_col=0)
    halves = of(result.scores[result.scores["percent"] == 50], "frequent", "f1_micro")
    assert table["frequent"].iloc[-1] == pytest.approx(halves.mean(), abs=1e-4)


def test_the_report_counts_the_newcomers_wins_and_keeps_names_as_text(benchmark, here):
    name = "=<b>50% & $x_1"
    result = benchmark({name: mr.MLkNN(k=1)}, against=["ml-knn", "rus"])
    page = result.report("out", metric="hamming_loss").read_text(encoding="utf-8")
    loss = result.scores.pivot_table("hamming_loss", "dataset", "method")
    tests = pd.read_csv(here / "out" / "tables" / "tests.csv").set_index("rival")
    assert tests.loc["RUS", "won"] == (loss[name] < loss["rus"]).sum()
    assert tests.loc["RUS", "lost"] == (loss[name] > loss["rus"]).sum() > 0
    assert tests["Holm p"].min() == pytest.approx(min(1, 2 * tests["p"].min()), abs=1e-3)
    assert tests["method"].iloc[0] == f"'{name}"
    assert "<b>50%" not in page and "Not available" not in page
    assert "not even a win on every dataset" in page
    article = (here / "out" / "article.tex").read_text(encoding="utf-8")
    assert r"50\% \& \$x\_1" in article
    bibliography = (here / "out" / "references.bib").read_text(encoding="utf-8")
    cited = [part.partition("}")[0] for part in article.split(r"\cite{")[1:]]
    assert len(cited) > 2
    assert all(f"{{{key}," in bibliography for keys in cited for key in keys.split(","))


@pytest.mark.parametrize(
    "methods, options, message",
    [
        ({"mine": First()}, {"against": ["acc2-br"]}, "Rankers are compared with rankers"),
        ({"mine": First()}, {"against": ["zebra"]}, "Choose from: ml-knn"),
        ({"mine": First()}, {"keep": 10}, "keep is a share"),
        ({"mine": First()}, {"classifier": "bbr"}, "Did you mean 'br'"),
        ({"mine": First()}, {"datasets": ["generated-dense", "flags"]}, "flags is not on disk"),
        ({"rus": First()}, {}, "built-in"),
        ({"mine": "rus"}, {}, "is no method"),
        (First(), {}, "Give each method a name"),
    ],
)
def test_what_cannot_be_compared_is_refused(benchmark, here, methods, options, message):
    with pytest.raises(mr.InputError, match=message):
        benchmark(methods, **options)
    assert not fitted(here)


@pytest.mark.parametrize("options", [{"folds": 2}, {"seed": 1}])
def test_on_other_folds_the_rivals_are_fitted_too(benchmark, stored, options):
    scores = benchmark({"mine": mr.MLkNN()}, against=["ml-knn"], **options).scores
    pd.testing.assert_series_equal(of(scores, "ml-knn"), of(scores, "mine"))
    assert not of(scores, "ml-knn").equals(of(mr.reference(folder=stored), "ml-knn"))


def command(file, stored, *further):
    options = ["--datasets", ON, "--against", "random,k-means,ml-knn", "--reference", str(stored)]
    main(["benchmark", str(file), *options, "--offline", "--classifier", "ml-knn", *further])


def test_the_tutorial_reaches_its_report(stored, here, capsys):
    manual = (PROJECT / "docs" / "benchmark.md").read_text(encoding="utf-8")
    assert EXAMPLE.read_text(encoding="utf-8").partition("\n\n")[2] in manual
    command(EXAMPLE, stored)
    shown = capsys.readouterr()
    assert "To fit (1): MyKMeans\n" in shown.err and len(shown.err.splitlines()) < 15
    assert "k-means, 10%" in shown.out
    page = (here / "report" / "index.html").read_text(encoding="utf-8")
    assert (page.count("<img"), page.count("<table")) == (2, 3)
    assert "3 datasets." in (here / "report" / "figures" / "size_curve.tex").read_text()


@pytest.mark.parametrize(
    "source, message",
    [
        ("x = 1", "declares no method"),
        ("class A(:", "not Python source"),
        ("class A:\n def fit(s): 0\nclass B:\n def fit(s): 0", "several estimators: A, B"),
        ("class A:\n def __init__(s, k): 0\n def fit(s): 0", "Give each argument a default"),
    ],
)
def test_a_file_that_declares_no_one_method_ends_with_its_cause(stored, here, source, message):
    (here / "random.py").write_text(source)
    with pytest.raises(SystemExit, match=message):
        command("random.py", stored)


def test_a_file_may_declare_a_name_and_a_citation(stored, here):
    source = (
        'import mlreduce as mr\nM = mr.Method("k3", "Três", mr.MLkNN(k=3), citation="Me, 2026")'
    )
    (here / "my method.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    command("my method.py", stored, "--metric", "one_error", "--output", "out")
    assert "Três" in (here / "out" / "tables" / "by_dataset.md").read_text(encoding="utf-8")
    assert "Me, 2026" in (here / "out" / "references.bib").read_text(encoding="utf-8")
