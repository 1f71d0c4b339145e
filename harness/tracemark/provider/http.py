"""HTTP/1.1 on 127.0.0.1, with a thread for each connection.

llhttp parses the requests. Responses are written here, because a script must be able to break one
off at any byte, which web frameworks do their best to prevent.
"""

import contextlib
import os
import socket
import threading
from collections.abc import Callable, Mapping
from http.client import responses as reasons

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser

from tracemark.errors import SetupError

# The Messages API's limit, which is the lower of the providers'.
MAX_BODY_BYTES = 32 * 2**20


class Exchange:
    """One request, and the means to answer it."""

    __slots__ = ("_socket", "body", "headers", "method", "path")

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self.method = self.path = ""
        self.headers: list[tuple[bytes, bytes]] = []
        self.body = bytearray()

    def header_texts(self) -> dict[str, str]:
        """The request's headers, by their names in lower case."""
        return {name.decode().lower(): text.decode("latin-1") for name, text in self.headers}

    def respond(
        self, status: int, body: bytes, headers: Mapping[str, str], *, cut_at: int | None = None
    ) -> None:
        """Send a whole response, or only the first `cut_at` bytes of its body."""
        head = _head(status, headers, f"Content-Length: {len(body)}")
        self._socket.sendall(head if self.method == "HEAD" else head + body[:cut_at])

    def start(
        self, status: int, headers: Mapping[str, str], data: bytes = b"", *, last: bool = False
    ) -> None:
        """Begin a response of unknown length with `data`, and end it too if that is the `last`."""
        head = _head(status, headers, "Transfer-Encoding: chunked")
        self._socket.sendall(head + _chunk(data, last))

    def write(self, data: bytes, *, last: bool = False) -> None:
        """Continue the response that `start` began."""
        self._socket.sendall(_chunk(data, last))

    def client_leaves(self, seconds: float | None = None) -> bool:
        """Wait until the connection is closed from either side. False if `seconds` pass first."""
        self._socket.settimeout(seconds)
        try:
            while self._socket.recv(4096):
                pass
        except TimeoutError:
            return False
        finally:
            self._socket.settimeout(None)
        return True

    def disconnect(self) -> None:
        """Close the connection. Any thread may call it."""
        _shut(self._socket)


def _head(status: int, headers: Mapping[str, str], framing: str) -> bytes:
    lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    head = f"HTTP/1.1 {status} {reasons.get(status, 'Error')}\r\n{lines}{framing}\r\n\r\n"
    return head.encode("latin-1")


def _chunk(data: bytes, last: bool) -> bytes:
    chunk = b"%x\r\n%b\r\n" % (len(data), data) if data else b""
    return chunk + b"0\r\n\r\n" if last else chunk


def _shut(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class _Reader:
    """Gathers the requests of one connection. llhttp calls the `on_` methods."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._parser = HttpRequestParser(self)
        self._current = Exchange(connection)
        self._complete: list[Exchange] = []
        self.keep_alive = True

    def feed(self, data: bytes) -> list[Exchange]:
        """The requests that `data` completes."""
        try:
            self._parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            # Java's client offers HTTP/2 with each request, and llhttp then skips the body.
            offer = self._complete.pop()
            head = [f"{offer.method} {offer.path} HTTP/1.1".encode("latin-1")]
            head += [b": ".join(pair) for pair in offer.headers if pair[0].lower() != b"upgrade"]
            self._parser = HttpRequestParser(self)
            self._parser.feed_data(b"\r\n".join([*head, b"", data[upgrade.args[0] :]]))
        complete, self._complete = self._complete, []
        return complete

    def on_url(self, url: bytes) -> None:
        self._current.path += url.decode("latin-1")

    def on_header(self, name: bytes, value: bytes) -> None:
        self._current.headers.append((name, value))

    def on_body(self, data: bytes) -> None:
        # Enough is kept to show that the body is too large.
        if len(self._current.body) <= MAX_BODY_BYTES:
            self._current.body += data

    def on_message_complete(self) -> None:
        self._current.method = self._parser.get_method().decode()
        self.keep_alive = self._parser.should_keep_alive()
        self._complete.append(self._current)
        self._current = Exchange(self._socket)


class LoopbackServer:
    """Calls `handle` for each request until it is closed. Port 0 picks a free one.

    Raises `SetupError` if the port is taken.
    """

    def __init__(self, handle: Callable[[Exchange], None], port: int = 0) -> None:
        try:
            self._listener = socket.create_server(("127.0.0.1", port), backlog=512)
        except OSError as error:
            cause = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            raise SetupError(cause, hint="choose another, or leave out --port") from None
        self._handle = handle
        self._connections: set[socket.socket] = set()
        self._closed = False
        self._address = self._listener.getsockname()
        self.origin = f"http://127.0.0.1:{self._address[1]}"
        self._acceptor = threading.Thread(target=self._accept, name="provider", daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        """Stop listening, and drop every connection."""
        if self._closed:
            return
        self._closed = True
        # Closing a listener does not wake `accept` on every system. A connection does.
        socket.create_connection(self._address).close()
        self._acceptor.join()
        self._listener.close()
        for connection in list(self._connections):
            _shut(connection)

    def _accept(self) -> None:
        while not self._closed:
            with contextlib.suppress(ConnectionError):
                connection, _ = self._listener.accept()
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        reader = _Reader(connection)
        with connection, contextlib.suppress(OSError):
            try:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while reader.keep_alive and (data := connection.recv(65536)):
                    for exchange in reader.feed(data):
                        self._handle(exchange)
            except HttpParserError:
                Exchange(connection).respond(400, b"this is no HTTP/1.1 request\n", {})
            finally:
                self._connections.discard(connection)
