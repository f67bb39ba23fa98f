"""The tagger, its file, its commands and its two readers."""

import io
import json
import pickle
import shutil
import subprocess
import sys
import zlib
from base64 import b64encode
from itertools import compress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from report.test_browser import CHROMIUM

import mlreduce as mr
from mlreduce.cli import main
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.fetch import fetch_files
from mlreduce.datasets.texts import read_texts
from mlreduce.tagging import reader
from mlreduce.words import words

CUES = {"bread": "flour", "雨": "下雨了", "पानी": "पानी", '=a\t"b"': "🔥", "__proto__": "𠮷野家"}


def posts(count, seed):
    """A cue is right nine times in ten; "flour" only six. Each text has a secret of its own."""
    rng = np.random.default_rng(seed)
    cued = rng.random((count, len(CUES))) < 0.25
    is_right = rng.random(cued.shape) < [0.6, 0.9, 0.9, 0.9, 1]
    texts = [
        " ".join(
            [
                *compress(CUES.values(), row),
                *map(str, rng.integers(400, size=6)),
                f"{at:04}xq{seed}",
            ]
        )
        for at, row in enumerate(cued)
    ]
    return texts, [list(compress(CUES, row)) for row in cued & is_right]


(TEXTS, TAGS), (NEW, NEW_TAGS) = posts(2500, 0), posts(1500, 1)


@pytest.fixture(scope="module")
def tagger():
    return mr.Tagger(random_state=0).fit(TEXTS, TAGS)


@pytest.fixture(scope="module")
def rich():
    """Its tags depend on the order of words, and on how they begin."""
    rng = np.random.default_rng(0)
    endings = ("".join(rng.choice(list("abcdefgh"), 6)) for _ in range(900))
    parts = ["not good, bad", "good, not bad", "𐐨𐐩𐐪𐐫𐐬"]
    texts = [
        f"{parts[at % 3]}{ending * (at % 3 == 2)} {at % 7}" for at, ending in enumerate(endings)
    ]
    texts += [f"𐐩𐐩𐐪𐐫𐐬{text[5:]}" for text in texts[2::3]]
    tags = [["low"], ["high"], ["first"]] * 300 + [["second"]] * 300
    return mr.Tagger(random_state=0).fit(texts, tags)


def hits(tagger):
    return [
        tag in true for row, true in zip(tagger.predict(NEW), NEW_TAGS, strict=True) for tag in row
    ]


def test_it_learns_every_script_and_ranks_its_tags(tagger):
    for tag, cue in CUES.items():
        assert tagger.tag(f"{cue} 17") == [tag]
    assert tagger.tag("flour 𠮷野家") == ["__proto__", "bread"] and tagger.tag("") == []
    for text in NEW[:200]:
        scores, cuts = tagger.scores(text), dict(zip(tagger.tags_, tagger.thresholds_, strict=True))
        assert list(scores.values()) == sorted(scores.values(), reverse=True)
        assert tagger.tag(text) == [tag for tag in scores if scores[tag] > cuts[tag]]
        assert tagger.tag(text, top=3) == list(scores)[:3]


def test_pairs_and_beginnings_are_used_only_where_they_help(tagger, rich):
    assert not any(" " in word or "_" in word for word in tagger.words_)
    assert rich.predict(["not good", "not bad", "𐐨𐐩𐐪𐐫𐐬new"], 1) == [["low"], ["high"], ["first"]]


def test_probabilities_and_a_precision_come_true(tagger):
    said = np.array([[tagger.scores(text)[tag] for tag in CUES] for text in NEW])
    truth = np.array([[tag in row for tag in CUES] for row in NEW_TAGS])
    assert said[said > 0.8].mean() == pytest.approx(truth[said > 0.8].mean(), abs=0.05)
    precise = hits(mr.Tagger(precision=0.92, random_state=0).fit(TEXTS, TAGS))
    assert np.mean(hits(tagger)) < 0.89 < np.mean(precise) and sum(precise) > truth.sum() / 3
    with pytest.raises(ValueError, match="No threshold gives a precision"):
        mr.Tagger(precision=0.9, random_state=0).fit(TEXTS[:1500], NEW_TAGS)


@pytest.mark.parametrize("limit", [450, 700, 2000])
def test_the_whole_file_fits(tmp_path, limit):
    mr.Tagger(limit, random_state=0).fit(TEXTS, TAGS).save(file := tmp_path / "a.tagger")
    assert 0.6 * limit < file.stat().st_size <= limit
    assert np.mean(hits(mr.Tagger.load(file))) > 0.8


def test_no_word_of_one_text_is_kept_even_if_the_text_is_repeated():
    tagger = mr.Tagger(random_state=0).fit(TEXTS + ["My password"] * 30, TAGS + [["x"]] * 30)
    content = zlib.decompress(tagger.to_bytes()[len(reader.MAGIC) + 1 :])
    assert b"xq" not in content and b"passw" not in content
    assert (
        tagger.to_bytes() in pickle.dumps(tagger)
        and len(pickle.dumps(tagger)) < tagger.n_bytes_ + 400
    )


def test_it_comes_back_from_a_pickle_and_from_its_seed(tagger):
    assert pickle.loads(pickle.dumps(tagger)).predict(NEW) == tagger.predict(NEW)
    assert mr.Tagger(random_state=0).fit(pd.Series(TEXTS), TAGS).to_bytes() == tagger.to_bytes()


def test_the_file_of_version_1_opens(request):
    stored = mr.Tagger.load(request.config.rootpath / "tests" / "released" / "version_1.tagger")
    assert stored.predict(["Flour!", "下雨了", "nothing"]) == [["bread"], ["雨"], []]


def test_writing_to_thresholds_raises(tagger):
    distilled = mr.DistilledClassifier(random_state=0).fit([[0], [1]] * 9, [[0, 1], [1, 0]] * 9)
    for model in (tagger, distilled):
        with pytest.raises(ValueError, match="read-only"):
            model.thresholds_[0] = 1
        with pytest.raises(AttributeError):
            model.thresholds_ = 0.5


@pytest.mark.parametrize(
    "texts, tags, message",
    [
        (["a"] * 5, ["a;b"] * 5, r"tags\[0\] must be a list"),
        (["a", np.nan] * 3, [["x"]] * 6, r"texts\[1\] must be a string"),
        (["a"] * 5, [[0, 1]] * 5, "must be a string"),
        (["a"] * 5, [["x"]] * 6, "5 texts, but 6"),
        (["a"] * 5, [[]] * 5, "tags, not 0"),
        (list("abcde"), [[f"{n**9:x}" for n in range(300)]] * 5, "Raise max_bytes"),
    ],
)
def test_bad_input_is_named(texts, tags, message):
    with pytest.raises(ValueError, match=message):
        mr.Tagger(600).fit(texts, tags)


def test_texts_that_share_no_word_give_the_usual_tag():
    assert mr.Tagger(random_state=0).fit(list("abcdef"), [["x"]] * 6).tag("z") == ["x"]


def damaged(content):
    head, lines = content[:7], zlib.decompress(content[7:])
    yield from (
        b"",
        pickle.dumps([1]),
        content[:-1],
        content[:7],
        content + bytes(reader.MOST_BYTES),
    )
    yield from (content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :] for at in (6, 40, -2))
    for inside in (
        bytes(2 * reader.MOST_UNPACKED),
        lines[:-1],
        lines + b"\n",
        b"[" * 10**5 + lines,
    ):
        yield head + zlib.compress(inside)


def test_a_damaged_or_oversized_file_is_refused(tagger, tmp_path):
    for content in damaged(tagger.to_bytes()):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(mr.InputError, match="bad: .*(damaged|too large|not a tagger)"):
            mr.Tagger.load(tmp_path / "bad")


def test_the_python_reader_needs_no_package_and_export_spares_your_files(tagger, tmp_path):
    tagger.export(tmp_path), tagger.export(tmp_path)
    code = "import json, sys, tagger; t = tagger.Tagger.load('model.tagger');"
    code += "print(json.dumps(t.predict(json.load(sys.stdin))))"
    given = {"input": json.dumps(NEW), "cwd": tmp_path, "text": True}
    assert json.loads(
        subprocess.check_output([sys.executable, "-SEc", code], **given)
    ) == tagger.predict(NEW)
    (tmp_path / "tagger.py").write_text("mine")
    with pytest.raises(mr.InputError, match="not replaced"):
        tagger.export(tmp_path)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_node_reads_a_path(tagger, tmp_path):
    tagger.export(tmp_path)
    code = "const {Tagger} = await import('./tagger.mjs');"
    code += "console.log((await Tagger.load('model.tagger')).tag('flour')[0])"
    command = ["node", "--input-type=module", "-e", code]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "bread\n"


@pytest.fixture(scope="module")
def page(tagger, tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium: apt install chromium")
    tagger.export(folder := tmp_path_factory.mktemp("out"))
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM).new_page()
        page.evaluate(
            """async (source) => { window.reader = await import(
                URL.createObjectURL(new Blob([source], {type: "text/javascript"}))) }""",
            (folder / "tagger.mjs").read_text(encoding="utf-8"),
        )
        yield page


def in_browser(page, content, texts):
    code = """async ([content, texts]) => {
        const bytes = Uint8Array.from(atob(content), (one) => one.charCodeAt(0));
        const tagger = await reader.Tagger.load(bytes);
        return JSON.stringify(JSON.parse(texts).map((text) => [
            tagger.tag(text), [...tagger.scores(text)].slice(0, 3), reader.words(text)])) }"""
    return json.loads(page.evaluate(code, [b64encode(content).decode(), json.dumps(texts)]))


def check_alike(page, tagger, texts):
    for text, (tags, scores, found) in zip(
        texts, in_browser(page, tagger.to_bytes(), texts), strict=True
    ):
        assert (tags, found) == (tagger.tag(text), words(text))
        top = dict(list(tagger.scores(text).items())[:3])
        assert list(dict(scores)) == list(top) and dict(scores) == pytest.approx(top)


# A browser may know characters that this Python does not.
KNOWN = st.characters(exclude_categories=["Cn", "Cs"])
TRICKY = [*CUES.values(), "not good", "𐐀𐐩𐐪𐐫𐐬", *" +#İΣ’\u0301\u200d\ufe0f🇫🇮ｶﾞก้"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(KNOWN | st.sampled_from(TRICKY)).map("".join), min_size=15))
def test_the_readers_agree_on_any_unicode(page, tagger, rich, texts):
    check_alike(page, tagger, texts)
    check_alike(page, rich, texts)


@pytest.mark.parametrize(
    "name, tested", [("cooking", 3000), ("goemotions", 5427), ("xed-fi", 2890)]
)
def test_the_readers_agree_on_real_texts(page, texts_mirror, name, tested):
    frame = read_texts(catalogue()[name], fetch_files(name, texts_mirror, offline=True))
    tagger = mr.Tagger(random_state=0).fit(frame["text"][:2000], frame["tags"][:2000])
    check_alike(page, tagger, frame["text"][-tested:].tolist())


def test_the_browser_refuses_the_same_files(page, tagger):
    for content in damaged(tagger.to_bytes()):
        with pytest.raises(Exception, match="Cannot read the tagger's file"):
            in_browser(page, content, [])


def test_the_commands_train_and_tag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"title": TEXTS, "tags": [json.dumps(row) for row in TAGS]})
    table.to_csv("posts.csv", index=False)
    train = ["train", "posts.csv", "--text", "title", "--tags", "tags", "--max-bytes", "900"]
    main([*train, "--output", "a.tagger"])
    assert "On 500 held-out texts: micro-F1 0.9" in capsys.readouterr().out
    new = pd.DataFrame({"id": [1, 2, 3], "title": ["flour, 𠮷野家", "none", "🔥"]})
    new.to_csv("new.csv", index=False), new.to_excel("new.xlsx", index=False)
    (tmp_path / "new.txt").write_text("\r\n".join(new["title"]), encoding="utf-8-sig")
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "new.txt").read_bytes()))
    )
    for source in (["new.csv"], ["new.xlsx"], ["new.txt"], []):
        main(["tag", "a.tagger", *source])
        assert capsys.readouterr() == ('__proto__\tbread\n\n"=a\\t\\"b\\""\n', "")
    main(["tag", "a.tagger", "new.csv", "--top", "2", "--probabilities"])
    assert [len(json.loads(line)) for line in capsys.readouterr().out.splitlines()] == [2, 2, 2]
    with pytest.raises(SystemExit, match="not replaced"):
        main([*train, "--output", "new.txt"])
