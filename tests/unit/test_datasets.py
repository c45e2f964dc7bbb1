import hashlib
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pathloom import InputError
from pathloom.datasets import DATASETS, File, Step, fetch, plan
from pathloom.errors import LimitError, UnavailableError
from pathloom.runtime.progress import listening

CONTENT = b"A\tB\t0.5\n" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.agent = self.headers["User-Agent"]
        answer = self.server.answers.get(self.path, (200, {}, CONTENT))
        status, headers, body = answer.pop(0) if isinstance(answer, list) else answer
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PATHLOOM_DATA", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.answers = [], {}
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def step(server, names=("a.txt",), pinned=True):
    digest = hashlib.sha256(CONTENT).hexdigest() if pinned else None
    files = tuple(File(f"lab/{name}", f"{server.url}/{name}", digest) for name in names)
    return Step("pathways", "test", "human", "The tests", server.url, files)


def mirror_of(folder, files):
    (folder / "lab").mkdir(parents=True)
    for name, content in files.items():
        (folder / "lab" / name).write_bytes(content)
    return folder


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_plans_put_names_first_pin_github_and_need_consent_for_kegg():
    for dataset in DATASETS:
        steps = plan(dataset, kegg=True)
        assert steps[0].kind == "names"
        assert all(each.credit and each.organism == dataset for each in steps)
        for file in (file for each in steps for file in each.files):
            assert file.url.startswith("https://")
            assert bool(file.sha256) == bool(re.search("/[0-9a-f]{40}/", file.url))
    human = {each.name: each for each in plan("human", kegg=False)}
    assert {"human", "receptors", "regulators", "netpath"} <= human.keys()
    assert {each.name for each in plan("human", kegg=True)} - human.keys() == {"kegg"}
    assert plan("yeast", kegg=False)[1].options == {"weights": "cost", "directed": False}
    with pytest.raises(InputError, match="Did you mean human"):
        plan("humans", kegg=False)


@pytest.mark.parametrize("dataset", DATASETS)
def test_the_public_data_is_a_complete_mirror(dataset, data, server):
    for each in plan(dataset, kegg=True):
        path = fetch(each, data, base_url=server.url)
        assert len(files_in(path) if path.is_dir() else [path]) == len(each.files)
    assert server.asked == []


def test_a_download_follows_redirects_shows_progress_and_is_cached(server, cache):
    server.answers["/a.txt"] = 302, {"Location": "/moved"}, b""
    heard = []
    with listening(lambda *news: heard.append(news)):
        path = fetch(step(server))
    assert path.read_bytes() == CONTENT
    assert heard[-1] == ("Downloading a.txt", 1)
    assert [fetch(step(server))] == files_in(cache) == [path]
    assert server.asked == ["/a.txt", "/moved"]
    assert server.agent.startswith("pathloom/")

    path.write_bytes(b"damaged")
    assert fetch(step(server)).read_bytes() == CONTENT


def test_an_unpinned_file_expires(server):
    current = step(server, pinned=False)
    path = fetch(current)
    server.answers["/a.txt"] = 200, {}, b"the next release"
    assert fetch(current).read_bytes() == CONTENT
    os.utime(path, (0, 0))
    assert fetch(current).read_bytes() == b"the next release"


def test_base_url_has_a_mirrors_layout(server):
    assert fetch(step(server), base_url=f"{server.url}/copy/").read_bytes() == CONTENT
    assert server.asked == ["/copy/lab/a.txt"]


@pytest.mark.parametrize(
    ("answer", "pinned", "error", "cause"),
    [
        ((404, {}, b""), True, UnavailableError, "answered 404"),
        ((200, {}, b"something else"), True, UnavailableError, "pinned checksum"),
        ((200, {"Content-Length": 99}, b"short"), False, UnavailableError, "cut short"),
        ((200, {"Content-Type": "text/html"}, b"<p>Sign in"), False, UnavailableError, "web page"),
        ((200, {}, b"Something is not entirely good:\n"), False, UnavailableError, "not entirely"),
        ((200, {}, b""), False, UnavailableError, "empty"),
        ((200, {"Content-Length": 10**10}, b"huge"), False, LimitError, "is over"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, cache, answer, pinned, error, cause):
    server.answers["/a.txt"] = answer
    with pytest.raises(error, match=f"{cause}.*lab/a.txt.*PATHLOOM_DATA"):
        fetch(step(server, pinned=pinned))
    assert files_in(cache) == []


def test_a_download_is_tried_again_and_a_table_may_be_called_a_web_page(server):
    cut_short, table = (200, {"Content-Length": 99}, b"cut"), {"Content-Type": "text/html"}
    server.answers["/a.txt"] = [(503, {}, b""), cut_short, (200, table, CONTENT)]
    assert fetch(step(server, pinned=False)).read_bytes() == CONTENT


def test_an_interrupted_download_leaves_nothing(server, cache):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), listening(interrupt):
        fetch(step(server))
    assert files_in(cache) == []


def test_a_mirror_is_used_and_checked(server, tmp_path, monkeypatch):
    mirror = mirror_of(tmp_path / "mirror", {"a.txt": CONTENT, "b.txt": CONTENT})
    monkeypatch.setenv("PATHLOOM_DATA", str(mirror))
    assert fetch(step(server)) == mirror / "lab/a.txt"
    assert fetch(step(server, ["a.txt", "b.txt"])) == mirror / "lab"
    (mirror / "lab/a.txt").write_bytes(b"edited")
    with pytest.raises(InputError, match=r"a\.txt does not have the pinned checksum"):
        fetch(step(server))
    assert server.asked == []


def test_a_folder_is_completed_by_download_and_holds_only_checked_files(server, tmp_path):
    mirror = mirror_of(tmp_path / "mirror", {"a.txt": CONTENT, "stray.txt": b"unchecked"})
    folder = fetch(step(server, ["a.txt", "b.txt"]), mirror)
    assert sorted(path.name for path in folder.iterdir()) == ["a.txt", "b.txt"]
    assert server.asked == ["/b.txt"]
