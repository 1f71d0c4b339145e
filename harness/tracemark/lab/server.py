"""The lab's static file server: loopback only, with a request log and faults on demand."""

import mimetypes
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Literal, Self
from urllib.parse import quote, unquote

from tracemark.errors import SetupError

Fault = Literal["not-found", "cut", "html", "drop"]
"""Status 404; half the file as if it were whole; a web page with status 200; a connection that
closes halfway through the body."""

BLANK_PAGE = b'<!doctype html><title>Tracemark lab</title><link rel="icon" href="data:,">'
MEDIA_TYPES = mimetypes.MimeTypes()  # Python's own table: the system's may misname `.js`.
# esbuild names a chunk by its content. Once cached, WebLLM's is not compiled again for each page.
_CHUNK = re.compile(r"/lab/[\w-]+-[A-Z2-7]{8}\.js")


@dataclass(frozen=True)
class Request:
    """A line of the server's log."""

    method: str
    path: str
    """Decoded, without the query."""
    status: int


class LabServer:
    """Serves folders under URL prefixes while entered. `/` is a blank page unless one is mounted.

    `requests` grows before each answer is sent, and may be cleared.
    """

    def __init__(self, mounts: Mapping[str, Path] = {}, *, port: int = 0) -> None:
        self.requests: list[Request] = []
        self._port = port
        self._mounts: dict[str, Path] = {}
        self._faults: dict[str, tuple[Fault, int | None]] = {}
        self._lock = threading.Lock()
        for prefix, folder in mounts.items():
            self.mount(prefix, folder)

    def __enter__(self) -> Self:
        try:
            self._http = _HttpServer(self, self._port)
        except (OSError, OverflowError) as error:
            raise SetupError(f"cannot listen on port {self._port}: {error}") from None
        self._port = self._http.server_port
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    @property
    def origin(self) -> str:
        """The scheme, host and port."""
        return f"http://127.0.0.1:{self._port}"

    def url(self, path: str = "/") -> str:
        """The URL of `path`."""
        return f"{self.origin}/{quote(path.lstrip('/'))}"

    def mount(self, prefix: str, folder: Path) -> str:
        """Serve `folder` under `prefix`, and return its URL. The longest matching prefix wins."""
        prefix = f"/{prefix.strip('/')}".rstrip("/") + "/"
        with self._lock:
            self._mounts[prefix] = folder.resolve()
        return self.url(prefix)

    def fail(self, path: str, fault: Fault, *, times: int | None = None) -> None:
        """Spoil the next `times` answers for `path`, such as `/model/lib.wasm`, or all of them."""
        with self._lock:
            self._faults[path] = (fault, times)

    def heal(self) -> None:
        """Undo every `fail`."""
        with self._lock:
            self._faults.clear()

    def _take_fault(self, path: str) -> Fault | None:
        with self._lock:
            if path not in self._faults:
                return None
            fault, times = self._faults[path]
            if times is not None:
                self._faults[path] = (fault, times - 1)
            return fault if times is None or times > 0 else None

    def _read(self, path: str) -> bytes | None:
        """The file at a URL path. Nothing outside a mounted folder is read, even by a link."""
        with self._lock:
            matches = [mount for mount in self._mounts.items() if path.startswith(mount[0])]
        if matches:
            prefix, folder = max(matches)
            with suppress(OSError, ValueError):
                file = (folder / path.removeprefix(prefix)).resolve()
                if file.is_relative_to(folder):
                    return file.read_bytes()
        return BLANK_PAGE if path == "/index.html" else None


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, lab: LabServer, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.lab = lab


class _Handler(BaseHTTPRequestHandler):
    server: _HttpServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # Browsers abandon downloads.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """`LabServer.requests` is the log."""

    def _answer(self) -> None:
        lab = self.server.lab
        path = unquote(self.path.partition("?")[0])
        file = f"{path}index.html" if path.endswith("/") else path
        media_type = MEDIA_TYPES.guess_type(file)[0] or "application/octet-stream"
        status, body, fault = self._refusal(), b"", None
        if status is None:
            fault = lab._take_fault(path)
            content = None if fault == "not-found" else lab._read(file)
            if fault == "html":
                content, media_type = BLANK_PAGE, "text/html"
            status = HTTPStatus.NOT_FOUND if content is None else HTTPStatus.OK
            body = content or b""
        sent = body[: len(body) // 2] if fault in ("cut", "drop") else body
        lab.requests.append(Request(self.command, path, int(status)))

        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body if fault == "drop" else sent)))
        lasts = status == HTTPStatus.OK and not fault and _CHUNK.fullmatch(path)
        self.send_header("Cache-Control", "max-age=86400, immutable" if lasts else "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(sent)
        # A refused request may have a body, which was not read.
        self.close_connection |= fault == "drop" or status != HTTPStatus.OK

    def _refusal(self) -> HTTPStatus | None:
        # Another name for this address would let that name's site read the mounted folders.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            return HTTPStatus.FORBIDDEN
        return None if self.command in ("GET", "HEAD") else HTTPStatus.METHOD_NOT_ALLOWED

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _answer
