import subprocess
import sys

import pytest

from mlreduce import InputError
from mlreduce.files import atomic, require_replaceable, write_output


def write(path, text):
    with atomic(path) as scratch:
        scratch.write_text(text)


def test_a_private_file_is_private_throughout(tmp_path):
    (path := tmp_path / "a.csv").touch(mode=0o600)
    with atomic(path) as scratch:
        scratch.write_text("new")
        assert scratch.stat().st_mode & 0o777 == 0o600
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_links_target_is_written(tmp_path):
    (link := tmp_path / "link.csv").symlink_to(target := tmp_path / "elsewhere" / "a.txt")
    write(link, "first")
    write(link, "second")
    assert link.is_symlink()
    assert target.read_text() == "second"


def test_the_next_write_clears_what_a_kill_left_but_not_a_live_write(tmp_path):
    killed = """if True:
        import os, pathlib, mlreduce.files
        with mlreduce.files.atomic(pathlib.Path("a.csv")) as scratch:
            scratch.write_text("half")
            os.kill(os.getpid(), 9)
    """
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
    with atomic(tmp_path / "b.csv") as live:
        live.write_text("whole")
        write(tmp_path / "a.csv", "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.csv"]


def test_an_output_replaces_only_what_was_written_as_one(tmp_path):
    write_output(path := tmp_path / "article.tex", "first")
    write_output(path, "second")
    require_replaceable([path, tmp_path / "absent"])
    path.write_text("second, and the user's own words")
    with pytest.raises(InputError, match="article.tex was not written"):
        write_output(path, "third")
    assert path.read_text() == "second, and the user's own words"


def test_a_copy_of_an_output_is_the_users(tmp_path):
    write_output(tmp_path / "a.csv", "scores")
    (tmp_path / "b.csv").write_text("scores")
    with pytest.raises(InputError, match="b.csv"):
        write_output(tmp_path / "b.csv", "other scores")
