import csv
import io
from html.parser import HTMLParser

import mistune
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from mlreduce.report.formats import as_csv, as_markdown, one_line
from mlreduce.report.latex import as_latex, latex_text
from mlreduce.report.table import Table, best_in_rows

texts = st.text("ab1 \n\t\\`*_{}[]()<>#+-.!|~$&%^=@\"',;é名", min_size=1).filter(str.strip)


def table_of(*datasets):
    values = [[0.5, -0.25, np.nan]] * len(datasets)
    body = pd.DataFrame(values, pd.Index(datasets, name="dataset"), ["a", "b", "c"])
    return Table("A caption.", body, [datasets[0]], best=best_in_rows(body), title="Table 2. F1")


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.blocks = set(), [""]
        self.feed(mistune.html(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag in ("td", "p"):
            self.blocks.append("")

    def handle_data(self, data):
        self.blocks[-1] += data


@given(texts)
def test_text_stays_text_in_markdown(name):
    page = Rendered(as_markdown(table_of(name)))
    assert page.tags <= {"p", "strong", "span", "table", "thead", "tbody", "tr", "th", "td"}
    blocks = [block.strip() for block in page.blocks]
    assert blocks[2:6] == [one_line(name), "0.5000", "−0.2500", "–"]
    assert blocks[-1] == one_line(name)


@given(texts)
def test_text_is_no_formula_in_csv_and_numbers_stay_numbers(name):
    header, row = csv.reader(io.StringIO(as_csv(table_of(name))))
    assert header == ["dataset", "a", "b", "c", "best", "notes"]
    assert row[0][0] not in "=+-@\t\r"
    assert row[0] in (one_line(name), "'" + one_line(name))
    assert row[1:5] == ["0.5", "-0.25", "", "a"]


def test_values_that_print_alike_are_both_best_and_a_lone_value_is_not():
    values = pd.DataFrame([[0.50001, 0.50002, 0.4], [0.3, np.nan, np.nan]])
    assert best_in_rows(values).to_numpy().tolist() == [[True, True, False], [False] * 3]
    assert best_in_rows(values, lowest=True).iloc[0].tolist() == [False, False, True]


def test_latex_escapes():
    assert latex_text("Yahoo_Arts a&b <i>") == r"Yahoo\_Arts a\&b \textless{}i\textgreater{}"
    assert latex_text("a--b 名") == "a-{}-b {[}U+540D{]}"


def test_a_long_latex_table_is_split_without_losing_rows():
    source = as_latex(table_of(*(f"set{number}" for number in range(120))), "tab:long")
    assert source.count(r"\begin{table}") == 3
    assert source.count(r"\label") == 1
    assert source.count(r"\textbf{0.5000}") == 120


def test_every_character_compiles(pdflatex):
    names = [f"{chr(code)}x" for code in (*range(0x200), 0x3B1, 0x2212, 0x540D, 0x1F600)]
    assert b"Output written" in pdflatex(as_latex(table_of(*names), "tab:all"))
