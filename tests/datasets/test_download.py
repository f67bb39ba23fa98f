import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from mlreduce.datasets import download
from mlreduce.datasets.catalogue import Entry, File, locate
from mlreduce.datasets.download import fetch
from mlreduce.errors import InputError

DATA = b"what is up, doc?"
GIT_SHA1 = "bd9dbf5aae1a3862dd1526723246b20206e5fc37"  # git hash-object of DATA
GOOD = 200, DATA, len(DATA)
CUT_OFF = 200, DATA[:5], len(DATA)
ALTERED = 200, DATA.upper(), len(DATA)
WEB_PAGE = 200, b"\n<!DOCTYPE html><p>Sorry", 24
NOT_FOUND = 404, b"", 0
BUSY = 503, b"", 0


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        replies = self.server.replies.get(self.path, [NOT_FOUND])
        status, body, announced, *retry_after = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        self.send_header("Content-Length", str(announced))
        for value in retry_after:
            self.send_header("Retry-After", value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "RETRY_WAITS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.replies = [], {}
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def entry(server):
    base = f"http://127.0.0.1:{server.server_port}"
    file = File("toy.arff", f"{base}/toy.arff", hashlib.sha256(DATA).hexdigest())
    second_source = File("toy.zip", f"{base}/toy.zip")
    return Entry("toy", (file,), "", "toy", 1, 1, 1, 1, 1, 0, 1, second_source=second_source)


def put(folder, content):
    (folder / "toy").mkdir(parents=True)
    (folder / "toy" / "toy.arff").write_bytes(content)
    return folder / "toy" / "toy.arff"


@pytest.mark.parametrize("mishaps", [[], [CUT_OFF, BUSY], [ALTERED, WEB_PAGE]])
def test_downloads_once_despite_mishaps(server, entry, tmp_path, capsys, mishaps):
    server.replies["/toy.arff"] = [*mishaps, GOOD]
    assert locate(entry, tmp_path, None) is None
    (path,) = fetch(entry, tmp_path, None, offline=False)
    assert path.read_bytes() == DATA and "100%" in capsys.readouterr().err
    assert fetch(entry, tmp_path, None, offline=False) == locate(entry, tmp_path, None) == [path]
    assert len(server.requests) == len(mishaps) + 1


@pytest.mark.parametrize(
    "reply, cause, attempts",
    [
        (CUT_OFF, "cut off", 3),
        (ALTERED, "wrong checksum", 3),
        (WEB_PAGE, "a web page", 3),
        (NOT_FOUND, "HTTP 404", 1),
    ],
)
def test_a_failure_says_what_to_do_and_leaves_no_file(
    server, entry, tmp_path, reply, cause, attempts
):
    server.replies["/toy.arff"] = [reply]
    with pytest.raises(InputError, match=cause) as caught:
        fetch(entry, tmp_path, None, offline=False)
    assert f"{entry.files[0].url} as {tmp_path / 'toy' / 'toy.arff'}" in str(caught.value)
    assert server.requests == ["/toy.arff"] * attempts + ["/toy.zip"]
    assert not list((tmp_path / "toy").iterdir())


def test_the_second_source_stands_in(server, entry, tmp_path):
    server.replies["/toy.zip"] = [GOOD, packed := zipped()]
    (path,) = fetch(entry, tmp_path, None, offline=False)
    assert path.read_bytes() == packed[1]
    assert fetch(entry, tmp_path, None, offline=True) == [tmp_path / "toy" / "toy.zip"]


@pytest.mark.parametrize("checksum, bad", [({"git_sha1": GIT_SHA1}, ALTERED), ({}, CUT_OFF)])
def test_files_without_a_sha256(server, entry, tmp_path, checksum, bad):
    server.replies["/toy.arff"] = [bad, WEB_PAGE, GOOD]
    entry = replace(entry, files=(replace(entry.files[0], sha256=None, **checksum),))
    assert fetch(entry, tmp_path, None, offline=False)[0].read_bytes() == DATA


def test_the_mirror_comes_first_and_is_checked_but_never_changed(server, entry, tmp_path):
    mirrored = put(tmp_path / "mirror", DATA)
    put(tmp_path / "downloads", b"stale")
    assert fetch(entry, tmp_path / "downloads", tmp_path / "mirror", offline=False) == [mirrored]
    mirrored.write_bytes(b"changed")
    with pytest.raises(InputError, match="mirror.*wrong checksum"):
        fetch(entry, tmp_path / "downloads", tmp_path / "mirror", offline=False)
    assert mirrored.read_bytes() == b"changed" and not server.requests


def test_offline_never_connects(server, entry, tmp_path):
    with pytest.raises(InputError, match=f"offline.*{entry.files[0].url}"):
        fetch(entry, tmp_path, None, offline=True)
    put(tmp_path, b"changed")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(entry, tmp_path, None, offline=True)
    assert not server.requests


def test_a_damaged_download_is_set_aside_and_fetched_again(server, entry, tmp_path):
    server.replies["/toy.arff"] = [GOOD]
    path = put(tmp_path, b"changed")
    assert fetch(entry, tmp_path, None, offline=False)[0].read_bytes() == DATA
    assert path.with_name("toy.arff.rejected").read_bytes() == b"changed"


def zipped():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("toy.arff", DATA)
    return 200, packed.getvalue(), len(packed.getvalue())


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=slept.append, time=lambda: 1e9))
    return slept


@pytest.mark.parametrize(
    "status, header", [(429, "8"), (503, "8"), (403, formatdate(1e9 + 8, usegmt=True))]
)
def test_it_waits_as_long_as_the_server_asks(server, entry, tmp_path, waits, status, header):
    server.replies["/toy.arff"] = [(status, b"", 0, header), GOOD]
    assert fetch(entry, tmp_path, None, offline=False)[0].read_bytes() == DATA
    assert waits == [8]


@pytest.mark.parametrize("header, slept", [(["8"], [8, 8]), (["86400"], []), ([], [0, 0])])
def test_a_busy_source_is_not_replaced(server, entry, tmp_path, waits, header, slept):
    server.replies = {"/toy.arff": [(429, b"", 0, *header)], "/toy.zip": [zipped()]}
    with pytest.raises(InputError, match="asks us to wait.*again later"):
        fetch(entry, tmp_path, None, offline=False)
    assert waits == slept and "/toy.zip" not in server.requests


def test_the_pinned_source_is_tried_again(server, entry, tmp_path):
    server.replies = {"/toy.arff": [NOT_FOUND, NOT_FOUND, GOOD], "/toy.zip": [zipped()]}
    names = [fetch(entry, tmp_path, None, offline=False)[0].name for _ in range(4)]
    assert names == ["toy.zip", "toy.zip", "toy.arff", "toy.arff"]
    assert server.requests == ["/toy.arff", "/toy.zip", "/toy.arff", "/toy.arff"]


def test_a_pinned_copy_comes_before_the_second_source(server, entry, tmp_path):
    copy = File("toy.rda", entry.files[0].url.replace("arff", "rda"), git_sha1=GIT_SHA1)
    server.replies = {"/toy.rda": [ALTERED, GOOD], "/toy.zip": [zipped()]}
    (path,) = fetch(replace(entry, pinned_copy=copy), tmp_path, None, offline=False)
    assert (path.name, path.read_bytes()) == ("toy.rda", DATA)


@pytest.mark.parametrize(
    "page",
    [
        b"<!-- " + b"x" * 5000 + b" -->\n<html>",
        b"\xef\xbb\xbf<!doctype html>",
        b'<?xml version="1.0"?><Error>Gone</Error>',
        b'{"message": "Not Found"}',
    ],
    ids=["comment", "byte order mark", "XML", "JSON"],
)
def test_no_web_page_is_stored_as_data(server, entry, tmp_path, page):
    server.replies["/toy.arff"] = [(200, page, len(page))]
    unchecked = replace(entry.files[0], sha256=None)
    entry = replace(entry, files=(unchecked,), second_source=None, withdrawn=True)
    with pytest.raises(InputError, match="a web page.*withdrawn"):
        fetch(entry, tmp_path, None, offline=False)
    assert not list((tmp_path / "toy").iterdir())
