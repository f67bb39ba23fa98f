"""What a referee asks of a newcomer next, and its way onto the leaderboard."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier
from toy_methods import First, Frequent, Spy

import mlreduce as mr
from mlreduce.cli import main
from mlreduce.paths import PROJECT
from mlreduce.report.leaderboard import board
from mlreduce.report.study import load_study

ONE = {"datasets": ["generated-dense"]}


def f1s(scores, method):
    return scores[scores["method"] == method]["f1"].tolist()


def table(here, name):
    return pd.read_csv(here / "out" / "tables" / f"{name}.csv")


def test_variants_have_their_settings_and_meet_only_the_full_method(benchmark, here):
    changes = {"sweep": {"k": np.array([1, 10])}, "ablations": {"no vote": {"k": 1}, "rus": mr.RUS}}
    result = benchmark({"mine": mr.MLkNN(k=3)}, against=["ml-knn"], **ONE, **changes)
    scores = result.scores
    assert f1s(scores, "mine, k=10") == f1s(scores, "ml-knn") != f1s(scores, "mine")
    assert f1s(scores, "mine, k=1") == f1s(scores, "mine, no vote") != f1s(scores, "mine")
    page = result.report("out").read_text(encoding="utf-8")
    assert table(here, "tests")["rival"].tolist() == ["ML-kNN"]
    assert table(here, "ablations")["rival"].tolist() == ["mine, no vote", "mine, rus"]
    assert "sweep.png" in page and result.reference in page
    overview = table(here, "overview").set_index("method").loc["mine"]
    quality = scores[scores["method"] == "mine"][["f1", "f1_macro", "f1_micro"]].mean(axis=1)
    assert overview["± folds"] == pytest.approx(quality.std(), abs=1e-4)


def test_every_classifier_and_noise_has_its_own_rivals(benchmark, here):
    options = {"classifier": ["ml-knn", DecisionTreeClassifier()], "label_noise": [0, 0.5]}
    result = benchmark({"first": First()}, against=["random"], repeats=2, **ONE, **options)
    means = result.scores.groupby(["method", "classifier", "label_noise"])["f1"]
    assert means.size().tolist() == [6] * 8 and means.mean().nunique() == 8
    assert (means.mean().unstack().diff(axis=1)[0.5] < 0).all()
    result.report("out")
    assert table(here, "conditions")["under"].nunique() == 4
    assert table(here, "tests")["rival"].tolist() == ["Random rows, 50%"]


def test_tuning_finds_the_better_value_and_never_meets_a_test_row(benchmark, here):
    result = benchmark({"spy": Spy()}, against=["ml-knn"], tune={"works": [False, True]}, **ONE)
    assert set(result.choices["value"]) == {True}
    assert min(f1s(result.scores, "spy")) > max(f1s(result.scores, "spy, untuned"))
    result.report("out")
    assert table(here, "tuning")["works=True"].tolist() == [3]
    # A fold is six inner fits, and then the last one.
    fits = [json.loads(line) for line in (here / Spy.LOG).read_text().splitlines()][:7]
    trained, tested = map(set, fits[-1])
    assert all(set(inner) | set(held) == trained for inner, held in fits[:-1])
    assert tested and not tested & trained


@pytest.mark.parametrize(
    ("method", "tune", "against"),
    [(mr.MLUL(keep=0.5), {"k": [5]}, "random"), (Frequent(), {"sign": [-1, 1]}, "all-features")],
)
def test_reducers_and_rankers_are_tuned_too(benchmark, method, tune, against):
    result = benchmark(
        {"mine": method}, datasets=["generated-binary"], against=[against], tune=tune
    )
    assert len(result.choices) >= 3 and {*result.choices["value"]} <= {*tune.popitem()[1]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweep": {"kk": [1]}}, "Did you mean 'k'"),
        ({"sweep": {"k": 3}}, "values by argument"),
        ({"sweep": {"k": [3, 3]}}, "same name"),
        ({"tune": {"k": [0]}}, "k must"),
        ({"seed": []}, "empty list"),
        ({"label_noise": 2}, "label_noise"),
    ],
)
def test_a_wrong_request_is_refused_before_any_fit(benchmark, here, options, message):
    with pytest.raises(mr.InputError, match=message):
        benchmark({"mine": mr.MLkNN()}, against=["ml-knn"], **options)
    assert not list(here.rglob("fold-*"))


def test_an_entry_is_verified_and_joins_the_leaderboard(stored, here, capsys):
    source, entry = here / "mine.py", here / "scores" / "submissions" / "mine.json"
    shutil.copy(PROJECT / "examples" / "my_kmeans.py", source)
    shutil.copytree(stored, "scores")
    common = ["--reference", str(stored), "--offline"]
    asked = ["--datasets", "generated-dense", "--against", "random", "--classifier", "vote"]
    main(["benchmark", str(source), *asked, "--keep", "0.5", "--entry", str(entry), *common])
    assert board(load_study(here / "scores"))["entries"][-1]["name"] == "MyKMeans"

    def verify(*further):
        main(["verify", str(entry), str(source), *further, *common])

    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    verify()
    assert "Verified" in capsys.readouterr().out
    content = json.loads(entry.read_text())
    content["scores"][1]["f1_micro"] += 0.01
    entry.write_text(json.dumps(content))
    with pytest.raises(SystemExit, match="fold 1 of generated-dense, f1_micro is"):
        verify("--fold", "1")
    entry.write_text(json.dumps(content | {"protocol": content["protocol"] | {"seed": 1}}))
    with pytest.raises(mr.InputError, match="`seed` is not the study's"):
        load_study(here / "scores")
    source.write_text("raise SystemExit('it ran')")
    with pytest.raises(SystemExit, match="checksum differs"):
        verify()
