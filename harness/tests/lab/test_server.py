import http.client
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tracemark.errors import SetupError
from tracemark.lab.server import LabServer, Request


@pytest.fixture
def server(tmp_path):
    for name, text in {
        "site/a b.js": "0123456789",
        "site/lib.wasm": "wasm",
        "site/index.html": "home",
        "inner/lib.wasm": "inner",
        "site-private/secret": "secret",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "site/link").symlink_to(tmp_path / "site-private/secret")
    with LabServer({"/site": tmp_path / "site", "site/deep/": tmp_path / "inner"}) as server:
        yield server


def ask(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(server.origin).netloc, timeout=10)
    try:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.getheader("Content-Type"), response.read()
    finally:
        connection.close()


def test_files_come_with_their_media_type(server):
    status, media_type, body = ask(server, "/site/a%20b.js?v=1")
    assert (status, body) == (200, b"0123456789")
    assert media_type.endswith("/javascript")
    assert ask(server, "/site/lib.wasm") == (200, "application/wasm", b"wasm")
    assert ask(server, "/site/") == (200, "text/html", b"home")
    assert ask(server, "/site/lib.wasm", "HEAD") == (200, "application/wasm", b"")


def test_only_a_chunk_that_is_named_by_its_content_may_be_cached(server, tmp_path):
    server.mount("/lab", tmp_path)
    for name, is_cached in [("lib-LF5CN6N4.js", True), ("main.js", False)]:
        (tmp_path / name).write_text("")
        with closing(http.client.HTTPConnection(urlsplit(server.origin).netloc)) as connection:
            connection.request("GET", f"/lab/{name}")
            assert (connection.getresponse().headers["Cache-Control"] != "no-store") is is_cached


def test_the_longest_prefix_wins(server):
    assert ask(server, "/site/deep/lib.wasm")[2] == b"inner"


@pytest.mark.parametrize(
    "path",
    [
        "/site/../site-private/secret",
        "/site/%2e%2e%2fsite-private/secret",
        "/site/{root}/site-private/secret",
        "/site-private/secret",
        "/site/link",
        "/site/a%00",
        "/site/deep",
    ],
)
def test_nothing_outside_a_mount_is_served(server, tmp_path, path):
    status, _, body = ask(server, path.format(root=tmp_path))
    assert (status, body) == (404, b"")


def test_every_request_is_logged_even_if_refused(server):
    ask(server, "/site/a%20b.js?v=1")
    ask(server, "/missing")
    ask(server, "/site/lib.wasm", "POST")
    assert ask(server, "/site/lib.wasm", Host="rebound.invalid")[2] == b""
    assert server.requests == [
        Request("GET", "/site/a b.js", 200),
        Request("GET", "/missing", 404),
        Request("POST", "/site/lib.wasm", 405),
        Request("GET", "/site/lib.wasm", 403),
    ]


@pytest.mark.parametrize(
    ("fault", "status", "start"),
    [("not-found", 404, b""), ("cut", 200, b"01234"), ("html", 200, b"<!doctype html")],
)
def test_a_fault_spoils_one_path_until_healed(server, fault, status, start):
    server.fail("/site/a b.js", fault)
    for _ in range(2):
        answer = ask(server, "/site/a%20b.js")
        assert (answer[0], answer[2][:14]) == (status, start)
    assert ask(server, "/site/lib.wasm")[2] == b"wasm"
    server.heal()
    assert ask(server, "/site/a%20b.js")[2] == b"0123456789"


def test_a_connection_drops_as_often_as_asked(server):
    server.fail("/site/lib.wasm", "drop", times=2)
    for _ in range(2):
        with pytest.raises(http.client.IncompleteRead):
            ask(server, "/site/lib.wasm")
    assert ask(server, "/site/lib.wasm")[2] == b"wasm"


def test_a_taken_port_is_a_setup_error(server):
    port = urlsplit(server.origin).port
    with pytest.raises(SetupError, match=f"cannot listen on port {port}"), LabServer(port=port):
        pass
