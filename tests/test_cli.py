import os
import subprocess
import sys
import zipfile

import pytest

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
