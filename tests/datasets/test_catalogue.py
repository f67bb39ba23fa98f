import csv
import re
import zipfile
from dataclasses import replace

import arff
import numpy as np
import pytest

import mlreduce as mr
from mlreduce.citations import bibtex
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.characteristics import characteristics
from mlreduce.datasets.convert import convert_catalogued
from mlreduce.datasets.download import fetch
from mlreduce.datasets.readers.faults import DataWarning
from mlreduce.errors import InputError
from mlreduce.paths import PROJECT, PUBLISHED

CATALOGUE = catalogue()
QUICK_R_FILE = "Stackex_philosophy"


def rows_by_dataset(path):
    with path.open(encoding="utf-8") as stream:
        return {row.pop("dataset"): row for row in csv.DictReader(stream)}


def mirrored():
    for name, entry in CATALOGUE.items():
        quick = name == QUICK_R_FILE or entry.files[0].name.endswith(".arff")
        if entry.measured and not entry.texts:
            yield pytest.param(name, marks=() if quick else pytest.mark.slow)


@pytest.fixture
def files_of(mirror, tmp_path):
    return lambda name: fetch(CATALOGUE[name], tmp_path, mirror, offline=True)


def test_the_catalogue_agrees_with_table_1():
    printed = rows_by_dataset(PUBLISHED / "paris_table1_datasets.csv")
    assert [name for name, entry in CATALOGUE.items() if entry.in_paper] == list(printed)
    for name, row in printed.items():
        entry = CATALOGUE[name]
        for count in ("instances", "inputs", "labels"):
            assert getattr(entry, count) == pytest.approx(int(row[count]), rel=0.02)
        if name != "SLASHDOT-F":  # the paper averages in two labels without positives
            assert (entry.mean_ir, entry.cvir) == (float(row["MeanIR"]), float(row["CVIR"]))


def test_only_one_file_lacks_a_checksum():
    files = [file for entry in CATALOGUE.values() for file in entry.files]
    assert [file.name for file in files if not (file.sha256 or file.git_sha1)] == [
        "IMDB-ECC-F.arff"
    ]


def test_the_manual_credits_every_dataset():
    manual = (PROJECT / "docs" / "datasets.md").read_text(encoding="utf-8")
    for name, entry in CATALOGUE.items():
        (row,) = re.findall(
            rf"(?m)^\| (.*) \| (?:.*, )?{name}(?:\\\*)?(?:,.*)? \|$",
            manual.partition("## The catalogue")[2].partition("\n## ")[0],
        )
        years = re.findall(r"year = \{(\d+)\}", bibtex([entry.citation]))
        assert years and all(f", {year}" in row for year in years), name


# A ResourceWarning may come from what any earlier test left to the garbage collector.
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", list(mirrored()))
def test_mirrored_datasets_hold_what_was_measured(mirror, files_of, name):
    found = characteristics(convert_catalogued(CATALOGUE[name], files_of(name)))
    for key, value in rows_by_dataset(mirror / "measured.csv")[name].items():
        assert found[key] == pytest.approx(float(value), abs=6e-5), key


@pytest.mark.parametrize(
    "name, row, word, tag",
    [
        ("goemotions", 2, "bayless", "anger"),
        ("cooking", 0, "starch", "cheese"),
        ("xed-fi", 2, "muttia", "anger"),
    ],
)
def test_raw_texts_become_words_and_named_tags(texts_mirror, name, row, word, tag):
    data = mr.fetch(name, texts_mirror, offline=True)
    assert data.X[row, data.feature_names.index(f"text:{word}")] == data.Y_frame[tag][row] == 1


def test_train_and_test_are_joined_with_the_values_that_liac_arff_reads(files_of):
    files = files_of("3s-guardian1000")
    data = convert_catalogued(CATALOGUE["3s-guardian1000"], files)
    train, test = (arff.loads(file.read_text(encoding="utf-8"))["data"] for file in files[:2])
    expected = np.array(train + test, dtype=float)
    np.testing.assert_array_equal(np.hstack([data.X.toarray(), data.Y]), expected)


@pytest.mark.parametrize(
    "change",
    [{"instances": 195}, {"inputs": 44}, {"labels": 8}, {"positives": 657}, {"cvir": 0.766}],
)
def test_another_version_is_refused(files_of, change):
    with pytest.raises(
        InputError, match=f"not the expected flags.* instead of {max(change.values())}"
    ):
        convert_catalogued(replace(CATALOGUE["flags"], **change), files_of("flags"))


def test_unmeasured_datasets_are_allowed_misprints(files_of):
    entry = replace(CATALOGUE["flags"], measured=False, instances=197, mean_ir=3.0, positives=1)
    with pytest.warns(DataWarning, match="MeanIR 2.25"):
        convert_catalogued(entry, files_of("flags"))
    with pytest.raises(InputError, match="instances 194 instead of 199"):
        convert_catalogued(replace(entry, instances=199), files_of("flags"))


def test_the_second_source_gives_the_same_dataset(files_of, tmp_path, contents):
    entry, files = CATALOGUE["genbase"], files_of("genbase")
    meka = files[0].read_text(encoding="utf-8").replace("@relation protein", "@relation '-C -27'")
    with zipfile.ZipFile(tmp_path / entry.second_source.name, "w") as archive:
        archive.writestr("Genbase.arff", meka)
    with pytest.warns(DataWarning, match="order the rows|identifier"):
        second = convert_catalogued(entry, [archive.filename])
    assert contents(second) == contents(convert_catalogued(entry, files))


def test_fetch_by_name(mirror, tmp_path, files_of, contents):
    places = {"offline": True, "data_folder": tmp_path}
    data = mr.fetch("flags", mirror, **places)
    assert data.X.shape == (194, 43)
    assert contents(mr.load(files_of("flags")[0], like=data)) == contents(data)
    with pytest.raises(InputError, match="offline.*flags.arff"):
        mr.fetch("flags", **places)
    with pytest.raises(InputError, match="Did you mean 'emotions'"):
        mr.fetch("Emotion", **places)
