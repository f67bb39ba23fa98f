import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlreduce.datasets.load import load
from mlreduce.datasets.readers.faults import DataWarning

CLEAN = "size,colour,tag_a,tag_b\n1.5,red,1,0\n,blue,0,1\n-2.25,green,1,1\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
FEATURES = ["size", "colour=blue", "colour=green", "colour=red"]
X = [[1.5, 0, 0, 1], [None, 1, 0, 0], [-2.25, 0, 1, 0]]
Y = [[1, 0], [0, 1], [1, 1]]


def with_labels(yes, no):
    return CLEAN.replace(",1", f",{yes}").replace(",0", f",{no}")


@pytest.mark.parametrize("labels", [["tag_a", "TAG_B"], "tag_*", -2])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " | "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Survey, 2024\n\n" + CLEAN,
        "Survey,,,\n,,,\n" + CLEAN + ",,,\n\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n", 1),
        CLEAN.replace("1.5", '"1,5"').replace("-2.25", '"−2,25"'),
        CLEAN.replace("\n,", "\nN/A,"),
        with_labels("Yes", "no"),
        with_labels("TRUE", "False"),
        with_labels("1.0", "0.0"),
        with_labels("+1", "-1"),
    ],
)
def test_files_as_people_save_them_read_as_the_clean_one(write, contents, text, labels):
    assert contents(load(write("x.csv", text), labels)) == (FEATURES, X, ["tag_a", "tag_b"], Y)


def test_options_for_what_cannot_be_seen(write, contents, refusal):
    rows = CLEAN.partition("\n")[2].replace(",", ":").replace("red", "réd")
    path = write("x.txt.gz", gzip.compress(f"a:b:c:d\n{rows}".encode("cp1252")))
    options = {"format": "csv", "separator": ":", "header": False, "skip_lines": 1}
    assert contents(load(path, -2, encoding="cp1252", **options))[1::2] == (X, Y)
    assert "set encoding" in refusal(path, -2, **options)


def test_drop_and_nominal(write, contents):
    path = write("x.csv", "y,zip,note\n1,10,a b\n0,NA,3\n1,30,\n")
    features, rows, *_ = contents(load(path, 1, drop=["note"], nominal=["zip"]))
    assert features == ["zip=10", "zip=30", "zip=NA"]
    assert rows == [[1, 0, 0], [0, 0, 1], [0, 1, 0]]


def test_row_names_and_spellings_get_a_notice(write, contents):
    path = write("x.csv", ",c,y\n0,café,1\n1,CAFE\u0301,0\n2,tea,1\n")
    with pytest.warns(DataWarning) as notices:
        assert contents(load(path, ["y"]))[:2] == (["c=tea"], [[0], [0], [1]])
    assert ["row names" in str(notice.message) for notice in notices] == [True, False]


@pytest.mark.parametrize(
    "cell, separator",
    [("b;a", None), ('"b, A"', None), ("a|b|a", None), ("\"['a', 'b']\"", None), ("a b", " ")],
)
def test_a_column_of_tags(write, contents, cell, separator):
    path = write("x.csv", f"n,topics\n1,a\n2,{cell}\n3,\n")
    data = load(path, tags="topics", tag_separator=separator)
    assert contents(data) == (["n"], [[1], [2], [3]], ["a", "b"], [[1, 0], [1, 1], [0, 0]])


@pytest.mark.parametrize(
    "cell, cause",
    [("a b", "one tag or several"), ("a;b|c", "Set tag_separator"), ("NA", "line 3: the tags")],
)
def test_unclear_tags_are_refused(write, refusal, cell, cause):
    assert cause in refusal(write("x.csv", f"n,topics\n1,a\n2,{cell}\n"), tags="topics")


@pytest.mark.parametrize(
    "value, decimal, expected",
    [("1,234", ",", 1.234), ("1,234", ".", 1234), ("1.234", ",", 1234), ("1.234", ".", 1.234)],
)
def test_thousands_are_never_guessed(write, refusal, value, decimal, expected):
    path = write("x.csv", f"n;y\n7;0\n{value};1\n")
    assert f"line 3: '{value}' may have decimals or thousands" in refusal(path, -1)
    assert load(path, -1, decimal=decimal).X[1, 0] == expected


@pytest.mark.parametrize(
    "text, cause",
    [
        (CLEAN + "1,red,1", "line 5: 3 values where the header has 4"),
        (CLEAN + "1,5,red,1,0", "line 5: 5 values where the header has 4"),
        (CLEAN + "1,5,1,1,", "line 5: 5 values, where line 2 has 4"),
        (CLEAN + "1,red,1,", "line 5: the label 'tag_b' is missing"),
        (CLEAN + "1,red,2,0", "line 5: the label 'tag_a' is 2"),
        (CLEAN + "1,red,-1,0", "line 5: the label 'tag_a' is -1"),
        (CLEAN + "1,red,maybe,0", "line 5: the label 'tag_a' is 'maybe'"),
        (CLEAN + "1.2x,red,1,0", "line 5: '1.2x' in the column 'size' is not a number"),
        (CLEAN.replace("1.5", "oops"), "line 2: 'oops' in the column 'size' is not a number"),
        (CLEAN + '"1,5",red,1,0', "line 5: '1,5' and '1.5' (line 2) use different marks"),
        (CLEAN + '1,"red,1,0\n', "line 5: a quote is misplaced or never closed"),
        (CLEAN.replace("colour", "size"), "line 1: two columns are named 'size'"),
        (CLEAN.replace("colour", ""), "line 2: column 2 holds a value, but has no name"),
        (CLEAN.partition("\n")[2], "line 1: this looks like data"),
        ("n,a,b\n5%,1,0\n7%,0,1\n", "line 2: '5%' in the column 'n' is not a number"),
        ("n,a,b\n5 kg,1,0\n7 kg,0,1\n", "line 2: '5 kg' in the column 'n' is not a number"),
        ("n,a,b\n" + "".join(f"w{i % 30},1,0\n" for i in range(40)), "30 different texts"),
        ("n a b\n1 0 1\n", "Set separator"),
        ("n,a,b\n", "no data rows"),
        ("\n", "empty"),
    ],
)
def test_faults_name_the_line_and_the_cause(write, refusal, text, cause):
    assert cause in refusal(write("bad.csv", text), -2)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"labels": ["tag_a", "tagb"]}, "line 1: no column for a label. Unknown column 'tagb'."),
        ({"labels": "topic_*"}, "no column name starts with 'topic_'"),
        ({"labels": "colour"}, "set tags in place of labels"),
        ({"labels": -2, "seperator": ";"}, "Did you mean 'separator'?"),
        ({"labels": True}, "labels must be"),
        ({"labels": -2, "encoding": "klingon"}, "encoding must be"),
        ({"labels": -2, "tags": "colour"}, "either labels or tags"),
        ({"labels": -2, "features": 3}, "does not apply to csv"),
        ({"labels": "tag_*", "drop": ["size", "colour"]}, "no column is left"),
        ({}, "nothing says which columns are labels"),
    ],
)
def test_bad_options(write, refusal, options, cause):
    assert cause in refusal(write("x.csv", CLEAN), **options)


def test_files_that_cannot_be_opened(tmp_path, refusal):
    assert "No such file" in refusal(tmp_path / "absent.csv", -1)
    assert "Save it as .xlsx or CSV" in refusal(tmp_path / "book.xls", -1)
    assert "Set format" in refusal(tmp_path / "data.txt", -1)


@given(
    arrays(float, (4, 3), elements=st.floats(-1e12, 1e12) | st.just(np.nan)),
    arrays(bool, (4, 2)),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (",", ",")]),
)
def test_reads_what_pandas_writes(tmp_path_factory, features, labels, marks):
    path = tmp_path_factory.mktemp("csv") / "x.csv"
    frame = pd.DataFrame(features).join(pd.DataFrame(labels, columns=["a", "b"]))
    frame.loc[4] = [0.5, 0.5, 0.5, True, True]  # settles the decimal mark
    frame.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    data = load(path, ["a", "b"])
    found = data.X if isinstance(data.X, np.ndarray) else data.X.toarray()
    np.testing.assert_array_equal(found[:4], features)
    np.testing.assert_array_equal(data.Y[:4], labels)


@pytest.mark.parametrize(
    "name, values", [("n", range(1, 31)), ("Unnamed: 0", [5, 0, 9]), ("postId", [70, 12, 33])]
)
def test_a_counter_gets_a_warning(write, name, values):
    path = write("x.csv", f"{name},age,y\n" + "".join(f"{n},{n * n},1\n" for n in values))
    with pytest.warns(DataWarning, match=f"'{name}' seems only to number.*drop") as notices:
        assert load(path, "y").feature_names == [name, "age"]
    assert len(notices) == 1


@pytest.mark.parametrize("rows", [5, 30])
def test_a_column_of_texts_is_pointed_to_its_option(write, rows):
    path = write("x.csv", "n,text,y\n" + "".join(f"0.5,post {n},1\n" for n in range(rows)))
    with pytest.warns(DataWarning, match="'text'.*text="):
        load(path, "y")


def test_a_cell_may_be_a_document(write):
    limit = csv.field_size_limit()
    data = load(write("x.csv", f'text,y\n"{"word " * 40_000}",1\n'), "y", text="text")
    assert data.X.toarray().tolist() == [[40_000]] and csv.field_size_limit() == limit


@pytest.mark.parametrize("mark", [" ", "\t", ","])
def test_what_r_writes_with_row_names(write, refusal, contents, mark):
    path = write("x.csv", '"n" "y"\n"1" 0.5 1\n"2" 7 0\n'.replace(" ", mark))
    assert "write.table" in refusal(path, "y")
    assert "set row_names to true" in refusal(path, "y", separator=mark)
    data = load(path, "y", separator=mark, row_names=True)
    assert contents(data) == (["n"], [[0.5], [7]], ["y"], [[1], [0]])


def test_a_full_stop_makes_no_new_tag_or_category(write, contents):
    with pytest.warns(DataWarning, match="one category"):
        data = load(write("x.csv", "c,t\nred,a\nblue,b\nred.,a.\n"), tags="t")
    assert contents(data) == (["c=red"], [[1], [0], [1]], ["a", "b"], [[1, 0], [0, 1], [1, 0]])


def test_a_row_that_is_only_named_total_stays(write):
    with pytest.warns(DataWarning, match="line 4 is named like a summary"):
        assert len(load(write("x.csv", "c,n,t\nred,1,a\nblue,2,b\nTotal,7,\n"), tags="t").Y) == 3


@pytest.mark.parametrize("last", ["Total,3,", "Mean,1.5,"])
def test_a_row_of_totals_is_left_out(write, last):
    with pytest.warns(DataWarning, match="line 4 sums up the others"):
        assert len(load(write("x.csv", f"c,n,t\nred,1,a\nblue,2,b\n{last}\n"), tags="t").Y) == 2


@pytest.mark.parametrize("header", ["text\ttags\n", ""])
@pytest.mark.parametrize(
    "first", ['"Late" again', '"Late again', '"Late ""again"""', 'Late "again']
)
def test_a_quote_in_a_tsv_file_may_be_text(write, contents, header, first):
    path = write("x.tsv", f"{header}{first}\tshipping\ntwice\tbilling\n")
    text, tags = header.split() or ["column1", "column2"]
    data = load(path, text=text, tags=tags, header=bool(header))
    assert contents(data)[1:] == ([[1, 1, 0], [0, 0, 1]], ["billing", "shipping"], [[0, 1], [1, 0]])


def test_quotes_that_may_swallow_rows_are_refused(write, refusal):
    rows = '"Late again\tshipping\ncharged twice\tbilling\nscreen is 27"\thardware\n'
    path, options = write("x.tsv", f"text\ttags\n{rows}"), {"text": "text", "tags": "tags"}
    assert "line 2: a quote opens a cell whose lines look like" in refusal(path, **options)
    assert [len(load(path, quotes=quotes, **options).Y) for quotes in (False, True)] == [3, 1]
    path = write("x.tsv", f'text\ttags\n{rows}"No" way\tbilling\n')
    assert len(load(path, **options).Y) == 4


@given(
    st.lists(st.text('a ,;"\n', max_size=6).map("x{}x".format), min_size=3, max_size=3),
    st.sampled_from(",;\t¦ "),
)
def test_quoted_cells_come_back(tmp_path_factory, cells, separator):
    path = tmp_path_factory.mktemp("csv") / "x.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        rows = [("c\nd", "y"), *((f"{row}{cell}", 1) for row, cell in enumerate(cells))]
        csv.writer(stream, delimiter=separator).writerows(rows)
    names = load(path, "y", nominal="c\nd", separator=separator).feature_names
    assert names == [f"c\nd={cell}" for cell, _ in rows[1:]]


@pytest.mark.parametrize("options", [{}, {"text": "c"}, {"nominal": "c"}])
def test_a_spreadsheets_error_is_no_value(write, refusal, options):
    message = refusal(write("x.csv", "y,c\n1,red\n0,#NAME?\n"), "y", **options)
    assert "line 3: '#NAME?' in the column 'c'" in message and "B3" in message


def test_a_numeric_identifier_is_left_out(write):
    path = write("x.csv", "id,age,y\n" + "".join(f"{3 * n},{n * n},1\n" for n in range(20)))
    with pytest.warns(DataWarning, match="'id' numbers the rows, so it is left out"):
        data = load(path, "y")
    assert load(path, like=data).feature_names == data.feature_names == ["age"]
