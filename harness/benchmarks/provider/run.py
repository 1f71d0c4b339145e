"""The scripted provider beside aimock, as a Python test uses each. It prints a Markdown table."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias
from urllib.parse import urlsplit

import openai
import orjson
from httptools import HttpResponseParser

from tracemark._support import cache
from tracemark._support.npm import node_program
from tracemark.plugin.model_fixture import ScriptedModels

PEER = "@copilotkit/aimock@1.44.0"
ROUNDS = 21
# aimock cuts streamed text and arguments into pieces of this length, so ours are cut alike.
PIECE = 20
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
TOOLS = [{"type": "function", "function": {"name": "read", "parameters": SCHEMA}}]
Side: TypeAlias = Callable[[], AbstractContextManager[str]]


class Connection:
    """The least that an HTTP client can do, so that the time is the server's."""

    def __init__(self, url: str) -> None:
        self._socket = socket.create_connection(("127.0.0.1", urlsplit(url).port or 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._parser, self._parts, self._done = HttpResponseParser(self), list[bytes](), False

    def on_body(self, data: bytes) -> None:
        self._parts.append(data)

    def on_message_complete(self) -> None:
        self._done = True

    def send(self, method: str, path: str, body: bytes = b"") -> bytes:
        """The body of the response, which must be a success."""
        head = f"{method} {path} HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n"
        self._socket.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self._parts, self._done = [], False
        while not self._done:
            self._parser.feed_data(self._socket.recv(2**18))
        assert self._parser.get_status_code() < 300, self._parts
        return b"".join(self._parts)


class Workload:
    """Two tool calls and an answer. `size` is the length of each result and of the answer."""

    def __init__(self, size: int, streamed: bool) -> None:
        self.streamed = streamed
        self.answer = ("The drafts are tidy. " * size)[: size - PIECE].ljust(size - 3) + "END"
        messages: list[Any] = [{"role": "user", "content": "Tidy the drafts."}]
        self.requests: list[dict[str, Any]] = []
        for number in range(3):
            self.requests.append({"model": "m", "messages": messages, "tools": TOOLS})
            function = {"name": "read", "arguments": '{"path":"/drafts/a"}'}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            result = {"role": "tool", "tool_call_id": call["id"], "content": "x" * size}
            messages = [*messages, {"role": "assistant", "tool_calls": [call]}, result]
        self.bodies = [orjson.dumps(request | {"stream": streamed}) for request in self.requests]
        self.pieces = [self.answer[start : start + PIECE] for start in range(0, size, PIECE)]

    @contextmanager
    def ours(self) -> Iterator[str]:
        """All that the fixture does for a test."""
        call = {"calls": [{"tool": "read", "args": {"path": "/drafts/a"}}]}
        last: dict[str, Any] = {"stream": self.pieces} if self.streamed else {"text": self.answer}
        with ExitStack() as stack:
            models = ScriptedModels(stack)
            model = models([call, call, last])
            yield model.url
            models.judge(None)
            assert len(model.requests) == 3

    @contextmanager
    def peer(self, url: str, control: Connection) -> Iterator[str]:
        """The same through aimock's control API: reset, add the replies, and read the journal."""
        call = {"toolCalls": [{"name": "read", "arguments": '{"path":"/drafts/a"}'}]}
        fixtures = [
            {"match": {"toolCallId": "call_1"}, "response": {"content": self.answer}},
            {"match": {"toolCallId": "call_0"}, "response": call},
            {"match": {"userMessage": "Tidy"}, "response": call},
        ]
        control.send("POST", "/__aimock/reset")
        control.send("POST", "/__aimock/fixtures", orjson.dumps({"fixtures": fixtures}))
        yield f"{url}/v1"
        journal = orjson.loads(control.send("GET", "/__aimock/journal"))
        assert [entry["response"]["status"] for entry in journal] == [200] * 3

    def by_socket(self, connection: Connection, url: str) -> None:
        """Send the three requests, and check the replies."""
        path = f"/{url.split('/', 3)[3]}/chat/completions"
        *calls, last = (connection.send("POST", path, body) for body in self.bodies)
        assert all(b'"read"' in call for call in calls)
        assert b"END" in last

    def by_sdk(self, client: openai.OpenAI, url: str) -> None:
        """The same through the official SDK."""
        client.base_url = url
        for request in self.requests:
            if self.streamed:
                chunks = client.chat.completions.create(**request, stream=True)
                text = "".join(c.delta.content or "" for chunk in chunks for c in chunk.choices)
            else:
                text = client.chat.completions.create(**request).choices[0].message.content
        assert text == self.answer


def measure(side: Side, ask: Callable[[str], None], repeats: int) -> tuple[float, float]:
    """The seconds of one test, and of its three requests alone."""
    started, asking = time.perf_counter(), 0.0
    for _ in range(repeats):
        with side() as url:
            before = time.perf_counter()
            ask(url)
            asking += time.perf_counter() - before
    return (time.perf_counter() - started) / repeats, asking / repeats


def compare(peer_url: str) -> None:
    """Print a row for each workload."""
    print("| Test | Tracemark | aimock | Ratio | Its requests alone | aimock | Ratio |")
    print("| --- |" + " ---: |" * 6)
    with ExitStack() as stack:
        urls = ScriptedModels(stack)([]).url, peer_url
    sockets = [Connection(url) for url in urls]
    clients = [openai.OpenAI(base_url=url, api_key="x") for url in urls]
    for name, size, repeats in (("small", 60, 200), ("10 kB", 10_000, 10), ("SDK", 60, 10)):
        for streamed in (False, True):
            load = Workload(size, streamed)
            sides: list[Side] = [load.ours, partial(load.peer, peer_url, sockets[1])]
            asks = [partial(load.by_socket, connection) for connection in sockets]
            asks = [partial(load.by_sdk, client) for client in clients] if name == "SDK" else asks
            rounds = [
                [measure(side, ask, repeats) for side, ask in zip(sides, asks, strict=True)]
                for _ in range(ROUNDS)
            ]
            cells = [f"{name}, {'streamed' if streamed else 'plain'}"]
            for part in (0, 1):
                ours, peer = (median(times[side][part] for times in rounds) for side in (0, 1))
                cells += [f"{ours * 1e6:,.0f} µs", f"{peer * 1e6:,.0f} µs", f"{peer / ours:.2f}×"]
            print("|", " | ".join(cells), "|", flush=True)


def fixture_cost() -> None:
    """Print what the fixture adds to a pytest run, for its first test and for each further one."""
    script = 'scripted_model([{"text": "Hello.", "optional": True}])'
    times: dict[tuple[bool, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for uses, count in [(uses, count) for uses in (False, True) for count in (1, 1001)] * 3:
            head = f"import pytest\n@pytest.mark.parametrize('n', range({count}))\n"
            test = f"def test(n, scripted_model): {script}" if uses else "def test(n): pass"
            (Path(folder) / "test_it.py").write_text(head + test)
            line = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
            started = time.perf_counter()
            subprocess.run(line, cwd=folder, check=True, capture_output=True)
            times.setdefault((uses, count), []).append(time.perf_counter() - started)
    first, all_ = (min(times[True, count]) - min(times[False, count]) for count in (1, 1001))
    print(f"\nThe fixture adds {first * 1e3:.0f} ms to its first test,", end=" ")
    print(f"and {all_ - first:.2f} ms to each further one.")


def main() -> None:
    def install(folder: Path) -> None:
        line = [node_program("npm"), "install", "--prefix", ".", "--ignore-scripts", "--no-audit"]
        cache.run_step(f"installing {PEER}", [*line, PEER], cwd=folder)

    folder = cache.ensure(f"aimock-{PEER.rpartition('@')[2]}", install)
    line = [node_program(), str(Path(__file__).with_name("peer.mjs")), str(folder)]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        assert peer.stdout
        compare(peer.stdout.readline().strip())
    fixture_cost()


if __name__ == "__main__":
    main()
