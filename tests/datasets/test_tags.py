import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlreduce.datasets.load import load
from mlreduce.errors import InputError


@pytest.fixture
def table(tmp_path):
    def write_cells(*cells):
        with (tmp_path / "x.csv").open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([("n", "tags"), *((0.5, cell) for cell in cells)])
        return tmp_path / "x.csv"

    return write_cells


@pytest.mark.parametrize(
    "cells",
    [
        ("<a><b>", "<a>", ""),
        ("<a> <b>", "<a>", ""),
        ("|a|b|", "|a|", "|"),
        ("('a', 'b')", "('a',)", "()"),
        ("(a, b)", "(a)", "()"),
        ("{a,b}", "{a}", "{}"),
        ('{"a",b}', "{a}", "{}"),
        ("{'b', 'a'}", "{'a'}", "set()"),
        ("frozenset({'b', 'a'})", "frozenset({'a'})", "frozenset()"),
        ("[a, b]", "[a]", "[]"),
        ("[a;b]", "[a]", "[ ]"),
        ('["a","b"]', '["\\u0061"]', "[]"),
        ("['a'\n 'b']", "['a']", "[]"),
        ("[u'a', u'b']", "[u'a']", "[]"),
        ("[np.str_('a'), np.str_('b')]", "[np.str_('a')]", "[]"),
        ("array(['a', 'b'], dtype=object)", "array(['a'], dtype='<U1')", "array([])"),
        ('c("a", "b")', "a", "character(0)"),
        ("'a', 'b'", "'a'", ""),
        ('{"a": 1.0, "b": 1.0}', '{"a": 1.0, "b": 0.0}', '{"a": 0.0, "b": 0.0}'),
        ("{'a': True, 'b': 1}", "{'cats': {'a': 1, 'b': False}}", "{}"),
        ('{"choices": ["a", "b"]}', "a", ""),
        ("a，b", "a,", ""),
        ("a；b", "a", ""),
        ("a、b", "a", ""),
        ("a، b", "a", ""),
    ],
)
def test_tags_in_a_container(table, cells):
    data = load(table(*cells), tags="tags")
    assert (data.label_names, data.Y.tolist()) == (["a", "b"], [[1, 1], [1, 0], [0, 0]])


@pytest.mark.parametrize(
    "cells, names",
    [
        (["['Arts, Crafts', 'Toys']"], ["Arts, Crafts", "Toys"]),
        (['{"Arts, Crafts",Toys}', "{a,b}"], ["a", "Arts, Crafts", "b", "Toys"]),
        (["<c++><a,b>"], ["a,b", "c++"]),
        (
            ["Children's|Women's", "(no genres listed)"],
            ["(no genres listed)", "Children's", "Women's"],
        ),
        (["<18;>65;'80s;a (old)"], ["'80s", "<18", ">65", "a (old)"]),
        (['["\\ud83d\\ude00", "NA"]'], ["NA", "😀"]),
        (["[0, 1]", "[1]", "[ 2 10]"], ["0", "1", "10", "2"]),
        (["c#", "c++", "c", "objective-c", "R&D"], ["c", "c#", "c++", "objective-c", "R&D"]),
        (["体育,新闻", "体育，财经"], ["体育", "新闻", "财经"]),
        (['{"choices": ["a", "b, c"]}', "b, c", "d e"], ["a", "b, c", "d e"]),
        (["[3, 7]", "[0, 1]"], ["0", "1", "3", "7"]),
    ],
)
def test_no_label_is_a_fragment(table, cells, names):
    assert load(table(*cells), tags="tags").label_names == names


@pytest.mark.parametrize(
    "cell",
    [
        "['a', 'b'",
        "['a', 'b]",
        "['a', ...]",
        "[['a'], ['b']]",
        "[('a', 1), ('b', 2)]",
        "[{'name': 'a'}]",
        "{'a': 0.7, 'b': 0}",
        '{"other": ["a"]}',
        "{a: 1, b: 0}",
        "[b'a']",
        "[a][b]",
        "<a><b",
        "<a, b>",
        "a, b]",
        "(a)(b)",
        "{a=1, b=0}",
        "[“a”, “b”]",
        "“a, b”, c",
        '"[a, b]"',
        "(a, b)",
        "Food (hot, cold), Toys",
        "WrappedArray(a, b)",
        "Counter({'a'})",
        "&lt;a&gt;&lt;b&gt;",
        "#a#b",
        "billing#refund",
        "a&b",
        "a:b",
        "a~b",
        "a-a",
        "c;a#b",
        "010",
    ],
)
def test_what_is_not_understood_is_refused(table, refusal, cell):
    assert "tag_separator" in refusal(table("a", cell), tags="tags")


@pytest.mark.parametrize(
    "form", ["[{}, {}, {}]", "[{} {} {}]", "[{}. {}. {}.]", "({}, {}, {})", "{};{};{}"]
)
def test_vectors_are_the_matrix(table, form):
    Y = [[0, 0, 1], [1, 0, 0], [1, 1, 0]]
    data = load(table(*(form.format(*row) for row in Y)), tags="tags")
    assert (data.label_names, data.Y.tolist()) == (["y1", "y2", "y3"], Y)
    assert load(table(form.format(1, 1, 1)), like=data).Y.tolist() == [[1, 1, 1]]


@pytest.mark.parametrize(
    "cell, cause",
    [
        ("[1, 0]", "has 2 values"),
        ("", "has 0 values"),
        ("[0, 2, 0]", "is 2"),
        ("[0, 0.3, 1]", "is 0.3"),
    ],
)
def test_bad_vectors(table, refusal, cell, cause):
    message = refusal(table("[0, 0, 1]", cell), tags="tags")
    assert "line 3" in message and cause in message


def test_tags_that_are_marked_as_missing(table, refusal):
    path = table("EU", "N/A", "[EU, None]")
    assert "Set missing_tags to 'empty'" in refusal(path, tags="tags")
    assert load(path, tags="tags", missing_tags="empty").Y.tolist() == [[1], [0], [1]]
    assert load(path, tags="tags", missing_tags="tag").label_names == ["EU", "N/A", "None"]


def test_null_is_unknown_among_lists_and_empty_among_texts():
    assert load(pd.DataFrame({"n": 1, "t": ["a", None]}), tags="t").Y.tolist() == [[1], [0]]
    with pytest.raises(InputError, match="row 2: the tags are marked as missing"):
        load(pd.DataFrame({"n": 1, "t": [["a"], None]}), tags="t")


def test_known_tags_that_are_joined_are_refused(table, refusal):
    first = load(table("a;b"), tags="tags")
    assert "one tag or several" in refusal(table("a#b"), like=first)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
def test_tags_spread_over_columns(tmp_path, refusal, suffix):
    frame = pd.DataFrame({"n": 0.5, "t1": ["a b", "c", None], "t2": ["C", None, None], "t3": None})
    options = {"orient": "records"} if suffix == "json" else {}
    getattr(frame, f"to_{suffix}")(path := tmp_path / f"x.{suffix}", index=False, **options)
    data = load(path, tags=["t1", "t2", "t3"])
    assert (data.label_names, data.Y.tolist()) == (["a b", "c"], [[1, 1], [0, 1], [0, 0]])
    assert load(frame[["n", "t1"]], like=data).Y.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_columns_of_labels_are_no_tags():
    with pytest.raises(InputError, match="Set labels to them"):
        load(pd.DataFrame({"n": 0.5, "a": [0, 1], "b": [1, 1]}), tags=["a", "b"])


def test_objects_of_annotation_tools_in_parquet(tmp_path):
    pd.DataFrame({"n": 1, "t": [{"a": 1.0, "b": 0.0}, {"b": 1.0}]}).to_parquet(tmp_path / "x.pq")
    assert load(tmp_path / "x.pq", tags="t").Y.tolist() == [[1, 0], [0, 1]]


def test_fasttext(write, contents):
    data = load(write("x.train", "__label__a __label__b,c red car\r\n\nbus __label__a\nred\n"))
    X, Y = [[0, 1, 1], [1, 0, 0], [0, 0, 1]], [[1, 1], [1, 0], [0, 0]]
    assert contents(data) == (["text:bus", "text:car", "text:red"], X, ["a", "b,c"], Y)
    assert load(write("x.txt", "__label__a car\n"), like=data).Y.tolist() == [[1, 0]]
    assert not load(write("new.txt", "car\n"), like=data, format="fasttext").labelled


tags = st.text("ab ,;|'\"[]{}<>\\é", min_size=1, max_size=4).map(lambda text: f"x{text}x")


@given(st.lists(tags, min_size=1, max_size=3, unique_by=lambda tag: tuple(tag.split())))
def test_whatever_python_prints_comes_back(names):
    cells = [str(names), str(tuple(names)), str(set(names)), str(np.array(names)), names]
    data = load(pd.DataFrame({"n": 1, "t": cells}), tags="t")
    assert sorted(data.label_names) == sorted(names) and data.Y.all()
