"""From a table to a table, `reduce` writes the user's own rows; `suspects` names their lines."""

import json
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

import mlreduce as mr
from mlreduce.cli import main
from mlreduce.datasets.load import load_table

OPTIONS = ["--tags", "tags", "--text", "title", "--drop", "id", "note"]
POSTS = pd.DataFrame(
    {
        "id": [f"{row:04}" for row in range(60)],
        "title": [f'{["Crème", "bread", "tea"][row % 3]}, "No. {row}"\nagain' for row in range(60)],
        "note": "=1+1",
        "size": [row + 0.1 for row in range(60)],
        "tags": [["milk", "oven;flour", "@cup"][row % 3] for row in range(60)],
    }
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(frame, name):
    if name.endswith(".xlsx"):
        frame.assign(note="plain").to_excel(name, index=False)
    elif name.endswith(".jsonl"):
        frame.to_json(name, orient="records", lines=True)
    else:
        frame.to_parquet(name) if name.endswith(".parquet") else frame.to_csv(name, index=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_csv_file_gives_its_very_lines(tmp_path, encoding):
    form = {"sep": ";", "decimal": ",", "index": False, "lineterminator": "\r\n"}
    top = "Exported posts\r\n" + POSTS[:0].to_csv(**form)
    lines = [POSTS[row : row + 1].to_csv(header=False, **form) for row in range(60)]
    (tmp_path / "a.csv").write_bytes((top + "\r\n".join(lines)).encode(encoding))
    named = ["--encoding", encoding] * (not encoding.startswith("utf-8"))
    main(["reduce", "a.csv", *OPTIONS, *named, "--keep", "0.2", "--output", "b.csv"])
    written = (tmp_path / "b.csv").read_bytes()
    kept = [line for line in lines if line in written.decode(encoding)]
    assert len(kept) == 12 and written == (top + "".join(kept)).encode(encoding)


@pytest.mark.parametrize("source", ["a.csv", "a.parquet", "a.jsonl", "a.xlsx"])
@pytest.mark.parametrize("output", ["b.tsv", "b.parquet", "b.jsonl", "b.json", "b.xlsx"])
def test_any_table_gives_the_same_rows_in_any_other(source, output):
    write(POSTS, source)
    main(["reduce", source, *OPTIONS, "--method", "random", "--keep", "0.5", "--output", output])
    whole = mr.load(source, tags="tags", text="title", drop=["id", "note"])
    rows = mr.RandomSelection(keep=0.5, random_state=0).reduce(whole.X, whole.Y).rows
    small = mr.load(output, like=whole)
    assert (whole.X[rows] != small.X).nnz == 0 and (whole.Y[rows] == small.Y).all()
    kept = load_table(Path(output), like=whole)[1].table.original()
    assert kept.columns.equals(POSTS.columns) and kept["id"].tolist() == POSTS["id"][rows].tolist()


def test_a_text_becomes_no_formula():
    write(POSTS, "a.parquet")
    for output in ("b.xlsx", "b.csv"):
        main(["reduce", "a.parquet", *OPTIONS, "--output", output])
    cell = load_workbook("b.xlsx").active["C2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert set(pd.read_csv("b.csv")["note"]) == {"'=1+1"}


def test_lists_of_tags_and_fasttexts_lines_come_back(tmp_path):
    write(POSTS.assign(tags=POSTS["tags"].str.split(";")), "a.parquet")
    main(["reduce", "a.parquet", *OPTIONS, "--output", "b.csv"])
    assert ["oven", "flour"] in map(json.loads, pd.read_csv("b.csv")["tags"])
    lines = [f"__label__t{row % 3} word{row % 3} No. {row}\n" for row in range(60)]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    main(["reduce", "a.txt", "--output", "b.txt"])
    kept = (tmp_path / "b.txt").read_text().splitlines(keepends=True)
    assert len(kept) == 6 and set(kept) < set(lines)


@pytest.mark.parametrize("how", [["--numbers"], ["--size", "0.3"], ["--method", "k-means"]])
def test_the_numbers_stay_available(how, capsys):
    write(POSTS, "a.csv")
    main(["reduce", "a.csv", *OPTIONS, *how, "--output", "b.csv"])
    assert "title:bread" in pd.read_csv("b.csv") and "as numbers" in capsys.readouterr().out


def test_check_sets_the_kept_data_between_all_rows_and_random_ones(tmp_path, capsys):
    write(POSTS, "a.csv")
    main(["reduce", "a.csv", *OPTIONS, "--keep", "0.25", "--check"])
    table = [line.split()[2:] for line in capsys.readouterr().out.splitlines()[2:]]
    assert [row[0] for row in table] == ["100.0%", "25.0%", "25.0%"] and float(table[0][2]) > 0.9
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_suspects_names_the_line_and_the_text(capsys):
    write(POSTS.assign(tags=POSTS["tags"].mask(POSTS.index == 10, "milk")), "a.csv")
    main(["suspects", "a.csv", *OPTIONS, "--output", "b.csv"])
    found = pd.read_csv("b.csv")
    assert found.loc[0, ["row", "line", "text"]].tolist() == [10, 22, POSTS["title"][10]]
    assert len(found) == 60 and "No. 10" in capsys.readouterr().out.splitlines()[1]
    with pytest.raises(SystemExit, match="never overwritten"):
        main(["suspects", "a.csv", *OPTIONS, "--output", "a.csv"])
