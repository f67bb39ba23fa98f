import re

from mlreduce.paths import PROJECT


def test_the_manuals_ten_lines_tag_new_texts(tmp_path, write, monkeypatch):
    manual = (PROJECT / "docs" / "texts.md").read_text(encoding="utf-8")
    train, tag = re.findall(r"```python\n(.*?)```", manual, re.S)
    assert len(re.findall(r".+", train + tag)) <= 10
    topics = ["sourdough rise,baking;bread", "flat tyre,bike", "oven cake,baking"]
    posts = write(
        "posts.csv", "title,tags\n" + "".join(f"w{n} {topics[n % 3]}\n" for n in range(60))
    )
    write("new.csv", 'title\nMy TYRE is flat\n"Sourdough, will it rise?"\n')
    monkeypatch.chdir(tmp_path)
    exec(train, {})
    posts.unlink()
    exec(tag, later := {})
    assert [list(tags) for tags in later["tags"]] == [["bike"], ["baking", "bread"]]
