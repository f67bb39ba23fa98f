"""What is saved names no word that would give a text away."""

import re

import joblib
import pandas as pd
import pytest

import mlreduce as mr
from mlreduce.cli import main

TOPICS = ["sourdough rise,baking;bread", "flat tyre,bike", "oven cake,baking"]
FORMS = ["x.npz", "x.csv", "x.arff", "x.svm"]


@pytest.fixture
def posts(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"secret{n} {TOPICS[n % 3]}\n" for n in range(60))
    return write("posts.csv", f"title,tags\n{rows}")


def secrets(data):
    return sorted(set(re.findall(r"secret\d+", str(vars(data)))))


def test_a_pickled_model_and_its_words_hold_no_text(posts, write):
    train = mr.load(posts, tags="tags", text=["title"])
    model = mr.DistilledClassifier(random_state=0).fit(train.X, train.Y_frame)
    joblib.dump((model, train.take(rows=[])), file := posts.with_name("tagger.joblib"))
    assert b"secret" not in file.read_bytes()
    model, like = joblib.load(file)
    new = write("new.csv", 'title\nMy TYRE is flat\n"Sourdough, will it rise?"\n')
    assert model.predict_tags(mr.load(new, like=like).X) == [["bike"], ["baking", "bread"]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FORMS)
def test_saved_rows_name_only_their_own_words(posts, contents, name):
    data = mr.load(posts, tags="tags", text="title")
    kept = data.take(rows=[1, 2, 7]).take(rows=[0, 2])
    assert kept.feature_names == data.feature_names
    mr.save(kept, name)
    saved = mr.load(name, -3 if name == "x.csv" else None)
    assert secrets(saved) == ["secret1", "secret7"] and saved.X.shape == kept.X.shape
    assert contents(mr.load(name, like=data)) == contents(kept)
    assert secrets(kept.take(rows=[])) == []


@pytest.mark.parametrize("name", FORMS)
def test_reduce_names_only_the_words_of_kept_rows(posts, name):
    options = [
        "--tags",
        "tags",
        "--text",
        "title",
        "--method",
        "random",
        "--numbers",
        "--keep",
        "0.1",
    ]
    main(["reduce", "posts.csv", *options, "--output", name])
    small = mr.load(name, -3 if name == "x.csv" else None)
    assert len(secrets(small)) == len(small.Y) == 6 and small.X.sum(axis=0).all()
    assert mr.load(name, like=mr.load(posts, tags="tags", text="title")).X.sum() == 18


def test_texts_without_spaces_share_features():
    data = mr.load(pd.DataFrame({"t": ["今天下雨了", "明天不会下雨"], "y": 1}), "y", text="t")
    assert data.X[:, data.feature_names.index("t:下雨")].sum() == 2
