import re
from itertools import accumulate

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

import mlreduce
from mlreduce.catalogue import DECLARED
from mlreduce.citations import SOFTWARE, TESTS, bibtex, dataset_citation, keys
from mlreduce.datasets.catalogue import catalogue
from mlreduce.paths import PACKAGE, PROJECT

REFERENCES = (PACKAGE / "citations" / "references.bib").read_text(encoding="ascii")
OURS = re.findall(r"^@\w+\{(.*),", REFERENCES, re.MULTILINE)
ML_KNN = "zhang2007mlknn"
PASTED = '@Article{me:2030,\n\ttitle = "50\\% of {X}",  note={me@example.org}}'


def is_one_group(entry):
    depths = list(accumulate((c == "{") - (c == "}") for c in entry[entry.index("{") :].strip()))
    return depths[-1] == 0 and min(depths[:-1]) > 0


def test_every_method_and_dataset_cites_entries_that_exist():
    cited = {method.citation for method in DECLARED.values()} - {""}
    for citation in {*cited, *map(dataset_citation, catalogue()), TESTS, SOFTWARE}:
        assert keys(citation) == citation.split(), f"Add {citation!r} to references.bib."


def test_every_entry_is_whole_and_can_be_cited():
    entries = bibtex(OURS).split("\n\n")
    assert len(entries) == len(OURS) == REFERENCES.count("@")
    for entry in entries:
        assert is_one_group(entry) and "author = " in entry and "title = " in entry, entry


def test_each_entry_is_written_once_and_nothing_gives_none():
    citations = [ML_KNN, "", dataset_citation("emotions"), "trohidis2008emotions", ML_KNN, TESTS]
    assert re.findall(r"@\w+\{(.*),", bibtex(citations)) == [
        "zhang2007mlknn",
        "trohidis2008emotions",
        "demsar2006comparisons",
        "benavoli2017bayesian",
    ]
    assert dataset_citation("generated-dense") == dataset_citation("mine") == ""
    assert keys("") == keys(" \n") == [] and bibtex([""]) == ""


def test_a_users_entries_are_kept_as_they_are():
    other = "@book(other, title = {T})"
    assert keys(f"\n{PASTED}\n{other}") == ["me:2030", "other"]
    assert bibtex([PASTED, f"{PASTED} {other}"]) == f"{PASTED}\n\n{other}\n"
    with pytest.warns(UserWarning, match="ME:2030"):
        assert bibtex([PASTED, "@misc{ME:2030, title = {Another}}"]) == f"{PASTED}\n"


@given(st.text("{}\\@%$ \nx李", min_size=1).filter(str.strip))
@example("Zhang and Zhou, 2007")
@example(f"After {ML_KNN}")
@example(f"{ML_KNN}; and my own idea")
@example("@someone on a forum")
@example("@article{open, title = {T}")
def test_other_text_becomes_one_note(text):
    (key,) = keys(text)
    entry = bibtex([text])
    assert key not in OURS and entry.startswith(f"@misc{{{key},") and is_one_group(entry)


def test_a_note_stays_text():
    escaped = r"R\&D, 5\% \textbackslash{}input\textbraceleft{}x\textbraceright{}"
    assert f"note = {{{escaped}}}" in bibtex([r"R&D, 5% \input{x}"])
    assert keys("Mine, 2030") != keys("Yours, 2030")


def test_the_software_and_its_papers_are_cited_as_in_the_citation_file():
    stated = yaml.safe_load((PROJECT / "CITATION.cff").read_bytes())
    entry = re.sub("[{}]", "", bibtex([SOFTWARE])).lower()
    assert stated["version"] == mlreduce.__version__
    for fact in (stated["title"], stated["authors"][0]["name"], f"version {stated['version']},"):
        assert fact.lower() in entry
    papers = bibtex([DECLARED["ml-knn-paris"].citation, DECLARED["acc2-br"].citation])
    assert re.findall(r"doi = \{(.*)\}", papers) == [each["doi"] for each in stated["references"]]
