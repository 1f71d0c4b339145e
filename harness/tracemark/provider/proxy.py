"""A proxy on loopback that passes requests on to one provider, and keeps what both sides say."""

import re
import threading
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from urllib.parse import urlsplit

from tracemark.errors import InputError
from tracemark.provider import chat, responses
from tracemark.provider.apis import Api, api_at, read_request, route, send_error
from tracemark.provider.http import MAX_BODY_BYTES, Exchange, LoopbackServer
from tracemark.provider.request import History, ProviderRequest
from tracemark.provider.rules import BadRequestError, tolerating
from tracemark.provider.transcripts import Transcript, transcribe

# The official SDKs' own limit.
_TIMEOUT_SECONDS = 600
# They describe one connection. Without `accept-encoding`, replies come uncompressed.
_NOT_PASSED_ON = {
    "accept-encoding",
    "connection",
    "content-length",
    "expect",
    "host",
    "keep-alive",
    "proxy-authorization",
    "te",
    "transfer-encoding",
    "upgrade",
}
_SECRET_WORDS = ("authorization", "key", "token", "secret", "cookie")
# Anything else is a stand-in such as `x` or `anything`, which ordinary text is full of.
_LIKE_A_KEY = re.compile(r".{16}|(?=.*[^a-zA-Z]).{8}")


@dataclass(eq=False)
class Turn:
    """A request, and its reply as far as it has arrived."""

    request: ProviderRequest
    status: int = 200
    data: bytearray = field(default_factory=bytearray)
    _heard: tuple[tuple[int, int], Transcript] | None = None

    @property
    def heard(self) -> Transcript:
        """The reply. It is the same object until more arrives."""
        state = self.status, len(self.data)
        if self._heard is None or self._heard[0] != state:
            self._heard = state, transcribe(self.request.api, self.status, bytes(self.data))
        return self._heard[1]


class RecordingProxy:
    """Serves `upstream` under `url`. `warn` is told of each request that cannot be recorded.

    Raises `InputError` for an `upstream` that is no HTTP URL, or a port that is taken.
    """

    def __init__(self, upstream: str, warn: Callable[[str], object], port: int = 0) -> None:
        self._upstream, self._warn = _base_url(upstream), warn
        #: Every request to one of the three APIs, in the order in which they came.
        self.turns: list[Turn] = []
        #: The credentials that requests bore. They are kept only to be kept out of files.
        self.secrets: set[str] = set()
        #: It changes whenever a reply has ended.
        self.ended = 0
        self._history, self._lock = History(), threading.Lock()
        self._unstored: list[Turn] = []
        # No handler for redirects, which would take the key to another host.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler())
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        self._server = LoopbackServer(self._handle, port)
        self.url = f"{self._server.origin}/v1"
        if self._upstream.replace("localhost", "127.0.0.1").startswith(f"{self._server.origin}/"):
            self.close()
            raise InputError("--upstream is this proxy itself", hint="choose another --port")

    def close(self) -> None:
        """Stop, and drop the requests that are under way."""
        self._server.close()

    def _handle(self, exchange: Exchange) -> None:
        path = route(exchange.path)
        api = api_at(path) if exchange.method == "POST" else None
        if len(exchange.body) > MAX_BODY_BYTES:
            cause = f"the request passes the limit of {MAX_BODY_BYTES:,} bytes"
            return send_error(exchange, api or chat, 413, cause)
        given = ((key.decode().lower(), text.decode("latin-1")) for key, text in exchange.headers)
        headers = {name: value for name, value in given if name not in _NOT_PASSED_ON}
        for name, value in headers.items():
            secret = value.rpartition(" ")[2]
            if _LIKE_A_KEY.match(secret) and any(word in name for word in _SECRET_WORDS):
                self.secrets.add(secret)
        with self._lock:
            turn = self._begin(api, exchange) if api else None
        # Anthropic's base URLs leave the version out.
        version = "/v1" * (path.startswith("/messages") and not self._upstream.endswith("/v1"))
        url, body = self._upstream + version + path, bytes(exchange.body) or None
        try:
            request = urllib.request.Request(url, body, headers, method=exchange.method)
            reply: HTTPResponse = self._opener.open(request, timeout=_TIMEOUT_SECONDS)
        except (OSError, HTTPException, ValueError) as error:
            cause = f"the upstream cannot be reached: {getattr(error, 'reason', error)}"
            self._warn(cause)
            if turn:
                self.turns.remove(turn)
            return send_error(exchange, api or chat, 502, cause)
        try:
            with reply:
                _relay(reply, exchange, turn)
        finally:
            self.ended += 1
        return None

    def _begin(self, api: Api, exchange: Exchange) -> Turn | None:
        for earlier in list(self._unstored):
            if response := earlier.heard.response:
                self._unstored.remove(earlier)
                responses.store(response, earlier.request.body, self._history)
                earlier.request.body = {}
        try:
            with tolerating() as broken:
                turn = Turn(read_request(api, exchange.body, self._history))
        except BadRequestError as error:
            self._warn(f"a request is passed on but not recorded: {error}")
            return None
        for fault in broken[:1]:
            self._warn(f"the scripted provider will refuse this request: {fault}")
        # Each request repeats the history, which would be kept once for each turn of a long run.
        before, messages = (
            self.turns[-1].request.messages if self.turns else [],
            turn.request.messages,
        )
        if messages[: len(before)] == before:
            messages[: len(before)] = before
        if turn.request.api == "responses":
            self._unstored.append(turn)
        else:
            turn.request.body = {}
        self.turns.append(turn)
        return turn


def _relay(reply: HTTPResponse, exchange: Exchange, turn: Turn | None) -> None:
    """Each piece is kept before the app gets it, so that no reply that it has seen is lost."""
    if turn:
        turn.status = reply.status
    headers = {
        name: text for name, text in reply.getheaders() if name.lower() not in _NOT_PASSED_ON
    }
    if exchange.method == "HEAD" or reply.status in (204, 304):
        return exchange.respond(reply.status, b"", headers)
    exchange.start(reply.status, headers)
    try:
        while data := reply.read1(65536):
            if turn:
                turn.data += data
            exchange.write(data)
    except HTTPException:
        return exchange.disconnect()
    # A length that is left over means that the upstream hung up early.
    return exchange.disconnect() if reply.length else exchange.write(b"", last=True)


def _base_url(upstream: str) -> str:
    try:
        parts = urlsplit(upstream.strip())
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url or parts.query or parts.fragment or "@" in parts.netloc:
        # It is not quoted, since it may hold a key.
        raise InputError(
            "--upstream must be an http or https base URL, with no query or password",
            hint="give what your app's base URL was, such as https://api.openai.com/v1",
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}"
