"""The page's files and its WebSocket on one loopback port, under a path that nobody can guess."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING

from tracemark._support import npm
from tracemark._support.assets import asset
from tracemark.errors import SetupError
from tracemark.lab.server import MEDIA_TYPES
from tracemark.lab_ui.messages import MAX_MESSAGE_BYTES

if TYPE_CHECKING:
    from websockets.http11 import Request, Response
    from websockets.sync.server import ServerConnection

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Connection": "close",
}


@contextmanager
def serve_page(port: int, handle: Callable[["ServerConnection"], None]) -> Iterator[str]:
    """The page's URL. `handle` gets each socket of the page, in a thread of its own."""
    try:
        from websockets.datastructures import Headers
        from websockets.http11 import Response
        from websockets.sync.server import serve
    except ImportError:
        hint = "pip install 'tracemark[lab]'"
        raise SetupError("the browser lab needs websockets", hint=hint) from None
    root = f"/{secrets.token_urlsafe(16)}/"
    files = {root + name: content for name, content in _files().items()}

    def answer(socket: "ServerConnection", request: "Request") -> "Response | None":
        host = ",".join(request.headers.get_all("Host"))
        # Any other name for this address may belong to someone else's site.
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return socket.respond(HTTPStatus.FORBIDDEN, "Use 127.0.0.1 or localhost.\n")
        if request.path == f"{root}socket":
            if request.headers.get_all("Origin") == [f"http://{host}"]:
                return None
            return socket.respond(HTTPStatus.FORBIDDEN, "Only the lab's page may connect.\n")
        path = f"{root}index.html" if request.path == root else request.path
        if path not in files:
            return socket.respond(HTTPStatus.NOT_FOUND, "Use the whole URL that the lab printed.\n")
        kind = f"{MEDIA_TYPES.guess_type(path)[0]}; charset=utf-8"
        own = {"Content-Type": kind, "Content-Length": str(len(files[path]))}
        return Response(HTTPStatus.OK, "OK", Headers(_HEADERS | own), files[path])

    # Browsers open connections that they never use, and each would be logged as an error.
    silent = logging.Logger(__name__, logging.CRITICAL)
    try:
        server = serve(
            handle,
            "127.0.0.1",
            port,
            process_request=answer,
            max_size=MAX_MESSAGE_BYTES,
            close_timeout=1,
            logger=silent,
        )
    except OSError as error:
        raise SetupError(f"cannot listen on port {port}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.socket.getsockname()[1]}{root}"


def _files() -> dict[str, bytes]:
    sources, bundle = asset("browser-lab") / "src", npm.bundle(["lab-ui/main"], "browser")
    paths = {path.relative_to(bundle).as_posix(): path for path in bundle.rglob("*.js")}
    paths |= {
        "index.html": sources / "lab-ui" / "index.html",
        "page.css": sources / "lab-ui" / "page.css",
        "report.css": sources / "report" / "page.css",
    }
    return {name: path.read_bytes() for name, path in paths.items()}
