import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlreduce.words import words


@pytest.mark.parametrize(
    "text, expected",
    [
        ("पानी ठंडा, नई किताब।", "पानी ठंडा नई किताब"),
        ("İzmir I\u0307ZMIR", "izmir izmir"),
        ("C++ and R, c#; a+b #tag", "c++ and r c# a + b # tag"),
        ("❤️❤ 👍🏽 🇫🇮🇸🇪 \U0001fae8", "❤ ❤ 👍 🏽 🇫🇮 🇸🇪 \U0001fae8"),
        ("Why?! It's 5€.", "why ? ! it s 5 €"),
        ("下雨了。ＯＫ吗", "下 雨 了 下雨 雨了 ok 吗"),
        ("ｶﾞｽです", "ガ ス で す ガス スで です"),
        ("ที่นี่", "ที่ นี่ ที่นี่"),
        ("비가 온다", "비가 온다"),
        ("می\u200cروم Bei\xadspiel a\u200bb", "میروم beispiel a b"),
        (" \u0301 ...", ""),
    ],
)
def test_words_of_any_script(text, expected):
    assert words(text) == expected.split()


@given(st.text(), st.text())
def test_words_depend_on_neither_encoding_nor_neighbours(first, second):
    assert words(unicodedata.normalize("NFD", first)) == words(first)
    assert words(f"{first}\n{second}") == words(first) + words(second)


@given(st.text(st.characters(max_codepoint=127) | st.sampled_from("+#c’")))
def test_the_quick_path_for_ascii_is_the_same_rule(text):
    assert words(text) == words(f"{text} é")[:-1]
