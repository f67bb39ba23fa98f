import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import mlreduce as mr
from mlreduce.cli import main, snakemake_command
from mlreduce.paths import PROJECT


@pytest.fixture
def csv_file(tmp_path):
    rows = [f"{i % 7},{i % 5},{int(i % 7 > 3)},{int(i % 5 > 1)}" for i in range(70)]
    path = tmp_path / "my data.csv"
    path.write_text("\n".join(["a,b,tag_x,tag_y", *rows]))
    return str(path)


@pytest.mark.parametrize("labels", [["-2"], ["tag_*"], ["tag_x,tag_y"], ["tag_x", "tag_y"]])
def test_describe(csv_file, labels, capsys):
    main(["describe", csv_file, "--labels", *labels])
    found = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert (found["instances"], found["inputs"], found["positives"]) == ("70", "2", "72")


def test_one_label_by_name(csv_file, capsys):
    main(["describe", csv_file, "--labels", "tag_x", "--drop", "tag_y"])
    assert "positives       30" in capsys.readouterr().out


def test_compare(csv_file, capsys):
    options = ["--labels", "-2", "--folds", "3", "--evaluations", "60"]
    main(["compare", csv_file, "--methods", "br,ml-knn-paris", *options])
    rows = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines()}
    # The trees are perfect, but 16 of the 70 rows have no label and score 0 in example F1.
    assert rows["br"][:4] == ["0.771", "1.000", "1.000", "0.000"]
    assert float(rows["ml-knn-paris"][3]) > 0.2


def test_compare_runs_every_fold_of_a_method_that_the_standard_study_cuts(tmp_path):
    path, output = tmp_path / "large.csv", tmp_path / "scores.csv"
    path.write_text("a,x,y\n" + "".join(f"{i},{i % 2},{int(i % 3 > 0)}\n" for i in range(4000)))
    options = ["--labels", "-2", "--folds", "3", "--evaluations", "50", "--output", str(output)]
    main(["compare", str(path), "--methods", "ml-knn-paris-lk", *options])
    assert pd.read_csv(output)["fold"].tolist() == [0, 1, 2]


def test_a_failing_method_leaves_the_others_scores(tmp_path, capsys):
    (tmp_path / "few.csv").write_text("a,x,y\n" + "1,0,1\n2,1,0\n" * 4)
    options = ["--labels", "-2", "--folds", "2", "--methods", "br", "ml-knn-skmultilearn"]
    with pytest.raises(SystemExit, match="ml-knn-skmultilearn failed: Expected n_neighbors"):
        main(["compare", str(tmp_path / "few.csv"), *options])
    assert "\nbr " in capsys.readouterr().out


@pytest.mark.parametrize(
    "words, message",
    [
        (["describe", "--labels", "tag_x,tag_z"], "tag_z"),
        (["compare", "--labels", "-2", "--methods", "rakel"], "Did you mean 'rakel-"),
        (["compare", "--labels", "-2", "--methods", "ig-br"], "ranks features"),
        (["compare", "--labels", "-2", "--folds", "99"], "too few for 99 folds"),
    ],
)
def test_bad_input_ends_with_one_line(csv_file, words, message):
    with pytest.raises(SystemExit, match=message) as stopped:
        main([words[0], csv_file, *words[1:]])
    assert "\n" not in stopped.value.code


def test_describe_texts_and_a_file_like_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text('"title, long",tags\nred apple,a;b\nred car,b\n')
    (tmp_path / "b.csv").write_text('"title, long"\nred bus\n')
    main(["describe", "b.csv", "--like", "a.csv", "--tags", "tags", "--text", '"title, long"'])
    assert capsys.readouterr().out.split() == ["instances", "1", "inputs", "3", "labels", "unknown"]


def test_a_catalogued_name(mirror, capsys):
    main(["describe", "flags", "--mirror", str(mirror), "--offline"])
    assert "instances       194" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="Did you mean 'flags'"):
        main(["describe", "flag", "--offline"])


def test_reduce_keeps_rows_as_they_were(tmp_path, capsys):
    data = mr.fetch("generated-dense")
    data.X[::2, 0] = np.nan
    mr.save(data, source := tmp_path / "big.arff")
    output = ["--output", str(tmp_path / "small.arff")]
    main(["reduce", str(source), "--method", "random", "--keep", "0.2", *output])
    small = mr.load(tmp_path / "small.arff")
    assert "Kept 30 of 150 rows (20.0%)" in capsys.readouterr().out and len(small.Y) == 30
    rows = [data.X[:, 1].tolist().index(value) for value in small.X[:, 1]]
    np.testing.assert_array_equal(np.c_[small.X, small.Y], np.c_[data.X, data.Y][rows])


def test_reduce_keeps_features_and_how_to_read_them(csv_file, tmp_path, capsys):
    options = ["--labels", "tag_y", "--drop", "tag_x", "--method", "ig-br", "--keep", "0.5"]
    main(["reduce", csv_file, *options, "--output", str(tmp_path / "small.npz")])
    assert "Kept 1 of 2 features (50.0%): 'b'." in capsys.readouterr().out
    assert mr.load(csv_file, like=tmp_path / "small.npz").X[:3].tolist() == [[0], [1], [2]]


@pytest.mark.parametrize(
    "method, output, message",
    [
        ("rus", "my data.csv", "never overwritten"),
        ("rus", "link.csv", "never overwritten"),
        ("rus", "labels.arff", "labels.xml is an input"),
        ("rus", "small.txt", "the suffix must be"),
        ("br", "small.csv", "reduces nothing"),
    ],
)
def test_reduce_refuses_and_changes_nothing(csv_file, tmp_path, method, output, message):
    (tmp_path / "link.csv").symlink_to(csv_file)
    (tmp_path / "labels.xml").write_text('<labels><label name="tag_x"/></labels>')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    options = ["--labels", "labels.xml", "--method", method, "--output", str(tmp_path / output)]
    with pytest.raises(SystemExit, match=message):
        main(["reduce", csv_file, *options])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("config", [["--config", "seed=1"], ["-C", "seed=1"], ["--config=seed=1"]])
def test_the_study_joins_the_users_config(config):
    command = snakemake_command("demo", ["scores", "-c1", *config])
    assert command[3:-2] == ["scores", "-c1", "--config", "study=demo", "seed=1"]


def test_the_wheel_runs_a_study_from_a_read_only_install_in_any_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=PROJECT,
        check=True,
    )
    site, work = tmp_path / "site", tmp_path / "mes données"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    work.mkdir()
    installed = set(site.rglob("*"))
    words = ["study", "--study", "demo", "scores", "--config", "methods=ml-knn"]
    done = subprocess.run(
        [sys.executable, "-c", "from mlreduce.cli import main; main()", *words],
        cwd=work,
        env={**os.environ, "PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert str(site / "mlreduce" / "_project" / "profiles" / "default") in done.stderr
    assert (work / "results" / "demo" / "scores.csv").read_text().count("ml-knn") == 9
    assert set(site.rglob("*")) == installed


def test_compare_takes_several_datasets_and_writes_every_fold(csv_file, tmp_path, capsys):
    other, output = shutil.copy(csv_file, tmp_path / "=other.csv"), tmp_path / "scores.csv"
    options = ["--labels", "-2", "--folds", "3", "--methods", "br", "--output", str(output)]
    main(["compare", csv_file, str(other), *options])
    scores = pd.read_csv(output)
    assert scores.groupby("dataset").size().to_dict() == {"my data.csv": 3, "'=other.csv": 3}
    lines = capsys.readouterr().out.splitlines()
    shown = dict(zip(lines[1].split(), lines[2].split()[1:], strict=True))
    assert float(shown["f1_sd"]) == pytest.approx(scores["f1"][:3].std(), abs=6e-4)
    with pytest.raises(SystemExit, match="one of the datasets"):
        main(["compare", csv_file, "--labels", "-2", "--output", csv_file])


@pytest.mark.parametrize(
    "what, line",
    [
        ("methods", "mchen MChen row-selector"),
        ("datasets", "flags 194"),
        ("metrics", "f1 F1 higher"),
    ],
)
def test_list(what, line, capsys):
    main(["list", what])
    assert f" {line} " in " ".join(capsys.readouterr().out.split())
