"""One server for many scripts, each played under a base URL of its own."""

import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Self

from tracemark._support.values import Json
from tracemark.protocol.exchange import Failure
from tracemark.protocol.jobs import Answer, CancelBy, Harness
from tracemark.provider import chat
from tracemark.provider.apis import JSON, Api, api_at, read_request, route, send_error
from tracemark.provider.clients import usual_output_tool
from tracemark.provider.completion import Completion, complete, dump
from tracemark.provider.http import Exchange, LoopbackServer
from tracemark.provider.request import History, ProviderRequest
from tracemark.provider.rules import BadRequestError
from tracemark.suite.script import RAN_OUT, EndlessRunError, ScriptPlayer

# How long a cancelled app has to hang up before it gets the rest of its reply after all.
CANCEL_SECONDS = 2.0
_EVENTS = {"Content-Type": "text/event-stream; charset=utf-8", "Cache-Control": "no-cache"}
_MODELS: Json = {"object": "list", "data": [], "has_more": False}


class Endpoint:
    """One script on the provider. Closing it drops the requests that still wait."""

    def __init__(
        self,
        url: str,
        harness: Harness,
        stage_of: Callable[[ProviderRequest], str],
        output_tool: Callable[[ProviderRequest], str | None],
        on_cancel: Callable[[CancelBy], object] | None,
        on_close: Callable[[], object],
    ) -> None:
        #: The base URL, for OpenAI's clients and Anthropic's alike.
        self.url = url
        #: The requests that were accepted, in order.
        self.requests: list[ProviderRequest] = []
        #: The requests that a real provider refuses. A `ScriptPlayer` has each as a fault too.
        self.refused: list[BadRequestError] = []
        self.harness = harness
        self._stage_of, self._output_tool = stage_of, output_tool
        self._on_cancel, self._on_close = on_cancel, on_close
        self._history = History()
        self._lock = threading.Lock()
        self._open: set[Exchange] = set()
        self._closed = False
        self._crash: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop playing. Raises what a hook or the harness raised on the server's thread."""
        self._on_close()
        with self._lock:
            self._closed = True
            for exchange in self._open:
                exchange.disconnect()
        crash, self._crash = self._crash, None
        if crash:
            raise crash

    def handle(self, exchange: Exchange, api: Api) -> None:
        """Answer one request to `api`."""
        try:
            request = read_request(api, exchange.body, self._history)
            request.headers = exchange.header_texts()
            request.stage = self._stage_of(request)
            self._play(exchange, api, request)
        except BadRequestError as error:
            self._refuse(error)
            send_error(exchange, api, error.status, str(error), error.place)
        except OSError:
            raise
        except Exception as error:
            self._crash = self._crash or error
            send_error(exchange, api, 400, f"Tracemark stopped the run: {error}")

    def _refuse(self, error: BadRequestError) -> None:
        with self._lock:
            self.refused.append(error)
            if isinstance(self.harness, ScriptPlayer):
                summary = f"a real provider refuses the request: {error.rule}"
                try:
                    self.harness.fault(("model",), summary, f"{error.place}: {error.detail}")
                except EndlessRunError as endless:
                    self._crash = self._crash or endless

    def _play(self, exchange: Exchange, api: Api, request: ProviderRequest) -> None:
        with self._lock:
            if self._closed:
                return exchange.disconnect()
            self.requests.append(request)
            answer = self.harness.model(request)
            cancel = self.harness.cancel if self._on_cancel else None
            by_tool = answer.reply.delivery.is_output and request.output_schema is None
            tool = self._output_tool(request) if by_tool else None
            completion = complete(answer, request, self._history, tool)
            if cancel or answer.reply.delivery.ending == "hang":
                self._open.add(exchange)
        reply = answer.reply
        if reply is RAN_OUT:
            # No client tries a 400 again.
            send_error(exchange, api, 400, "Tracemark's script has no reply left")
        elif request.streamed and not (isinstance(reply, Failure) and _fails_at_once(answer)):
            self._stream(exchange, api, answer, completion, cancel)
        elif not (cancel and self._cancels(exchange, cancel)):
            self._send_whole(exchange, api, answer, completion)
        return None

    def _send_whole(self, exchange: Exchange, api: Api, answer: Answer, said: Completion) -> None:
        reply = answer.reply
        if not isinstance(reply, Failure):
            body = dump(api.whole(said, self._history))
            # A whole body always has a finish reason, so what breaks off is the body itself.
            cut_at = len(body) // 2 if reply.finish == "none" else None
            exchange.respond(200, body, JSON, cut_at=cut_at)
            if cut_at:
                exchange.disconnect()
        elif reply.delivery.ending:
            _break_off(exchange, reply)
        elif reply.malformed:
            exchange.respond(200, _unreadable(reply), JSON)
        else:
            wait = reply.retry_after
            send_error(exchange, api, reply.status or 500, reply.message, retry_after=wait)

    def _stream(
        self,
        exchange: Exchange,
        api: Api,
        answer: Answer,
        said: Completion,
        cancel: CancelBy | None,
    ) -> None:
        reply, events = answer.reply, list(api.events(said, self._history))
        if isinstance(reply, Failure) and reply.malformed:
            events.append(b"event: message_delta\ndata: %b\n\n" % _unreadable(reply))
        elif isinstance(reply, Failure) and not reply.delivery.ending:
            events.append(api.error_event(reply.message, len(events)))
        if reply.delivery.padding:
            events = [b": keep-alive\n\n" + event for event in events]
        ends = not reply.delivery.ending
        if cancel:
            sent = _through_first_piece(events, answer)
            exchange.start(200, _EVENTS, b"".join(events[:sent]))
            if self._cancels(exchange, cancel):
                return
            exchange.write(b"".join(events[sent:]), last=ends)
        else:
            exchange.start(200, _EVENTS, b"".join(events), last=ends)
        if isinstance(reply, Failure) and not ends:
            _break_off(exchange, reply)

    def _cancels(self, exchange: Exchange, by: CancelBy) -> bool:
        """Have the app cancelled, and say whether it hangs up."""
        assert self._on_cancel
        self._on_cancel(by)
        left = exchange.client_leaves(CANCEL_SECONDS)
        if not left:
            with self._lock:
                self._open.discard(exchange)
        return left


def _fails_at_once(answer: Answer) -> bool:
    """Whether a failure comes before any stream has begun."""
    reply = answer.reply
    is_unreadable = isinstance(reply, Failure) and reply.malformed
    return not (answer.stream or reply.delivery.calls_before_failure or is_unreadable)


def _through_first_piece(events: list[bytes], answer: Answer) -> int:
    """How many events it takes to send the first scripted piece."""
    if not answer.stream:
        return 0
    text = b":" + dump(answer.stream[0].text)
    return next((count for count, event in enumerate(events[1:], 2) if text in event), 0)


def _unreadable(failure: Failure) -> bytes:
    """JSON that is cut short."""
    return dump({"unreadable": failure.message})[:-2]


def _break_off(exchange: Exchange, failure: Failure) -> None:
    if failure.delivery.ending == "hang":
        exchange.client_leaves()
    exchange.disconnect()


class Provider:
    """A server on 127.0.0.1 that speaks Chat Completions, Responses and Messages.

    Port 0 picks a free one. Raises `SetupError` if the port is taken.
    """

    def __init__(self, port: int = 0) -> None:
        self._endpoints: dict[str, Endpoint] = {}
        self._server = LoopbackServer(self._handle, port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the server."""
        self._server.close()

    def open(
        self,
        harness: Harness,
        *,
        stage_of: Callable[[ProviderRequest], str],
        output_tool: Callable[[ProviderRequest], str | None] = usual_output_tool,
        on_cancel: Callable[[CancelBy], object] | None = None,
        at_root: bool = False,
    ) -> Endpoint:
        """Play `harness` under a base URL that nobody can guess, or `at_root` under `/v1`.

        `stage_of` names the stage whose replies a request gets. `output_tool` names the tool
        through which a request with no output schema takes a scripted `output`; for None it is
        sent as text. `on_cancel` must cancel the app: it is called when the harness asks for that,
        and the rest of the reply is held back meanwhile. All run on the connection's thread.
        """
        token = "v1" if at_root else os.urandom(12).hex()
        url = self._server.origin + ("/v1" if at_root else f"/{token}/v1")

        def forget() -> None:
            if self._endpoints.get(token) is endpoint:
                del self._endpoints[token]

        endpoint = Endpoint(url, harness, stage_of, output_tool, on_cancel, forget)
        self._endpoints[token] = endpoint
        return endpoint

    def _handle(self, exchange: Exchange) -> None:
        token, _, rest = exchange.path[1:].partition("/")
        endpoint, path = self._endpoints.get(token), route(f"/{rest}")
        api = api_at(path)
        if endpoint is None:
            send_error(exchange, api or chat, 404, "Tracemark plays no script at this base URL")
        elif api and exchange.method == "POST":
            endpoint.handle(exchange, api)
        elif path == "/models":
            exchange.respond(200, dump(_MODELS), JSON)
        else:
            send_error(exchange, chat, 404, f"Tracemark does not play {exchange.method} {path}")


def shared_provider() -> Provider:
    """This process's provider, which starts on first use."""
    return _provider_of(os.getpid())


@cache
def _provider_of(process: int) -> Provider:
    # A forked child has none of its parent's threads, so it needs a server of its own.
    return Provider()
