"""The APIs that the provider speaks, and how a path picks one."""

import json
import math
import re
from collections.abc import Iterator
from typing import Protocol

import orjson

from tracemark._support.values import JsonObject
from tracemark.provider import chat, messages, responses
from tracemark.provider.completion import Completion, dump
from tracemark.provider.http import MAX_BODY_BYTES, Exchange
from tracemark.provider.request import History, ProviderRequest
from tracemark.provider.rules import BadRequestError

_LONG_NUMBER = re.compile(rb"[0-9]{19}")
JSON = {"Content-Type": "application/json"}


class Api(Protocol):
    """What each API's module has."""

    def read(self, body: JsonObject, history: History) -> ProviderRequest:
        """The request in `body`. Raises `BadRequestError` if a real provider would refuse it."""

    def whole(self, completion: Completion, history: History) -> JsonObject:
        """The body of a reply that is not streamed."""

    def events(self, completion: Completion, history: History) -> Iterator[bytes]:
        """The server-sent events of a streamed reply."""

    def error(self, status: int, message: str, place: str | None = None) -> JsonObject:
        """The body of an HTTP error. `place` is the parameter at fault."""

    def error_event(self, message: str, position: int) -> bytes:
        """An error in mid-stream, after `position` events."""


_BY_PATH: dict[str, Api] = {
    "/chat/completions": chat,
    "/responses": responses,
    "/messages": messages,
}


def route(path: str) -> str:
    """The path below the version, which OpenAI's base URLs hold and Anthropic's SDK adds."""
    while path.startswith(("/v1/", "//")):
        path = path.removeprefix("/v1") if path[1] == "v" else path[1:]
    return path


def api_at(path: str) -> Api | None:
    """The API that a request to this `route` is for."""
    return _BY_PATH.get(path.partition("?")[0])


def read_request(api: Api, data: bytes | bytearray, history: History) -> ProviderRequest:
    """The request in an HTTP body. Raises `BadRequestError` if a real provider would refuse it."""
    if len(data) > MAX_BODY_BYTES:
        limit = f"the limit is {MAX_BODY_BYTES:,} bytes"
        raise BadRequestError("the request is too large", "body", limit, 413)
    try:
        # Only Messages holds a call's arguments as JSON, and orjson rounds integers past 64 bits.
        is_exact = api is messages and _LONG_NUMBER.search(data)
        body = json.loads(data) if is_exact else orjson.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadRequestError("the body is no JSON object", "body", str(error)) from None
    if not isinstance(body, dict):
        raise BadRequestError("the body is no JSON object", "body", "it is other JSON")
    request = api.read(body, history)
    request.size = len(data)
    return request


def send_error(
    exchange: Exchange,
    api: Api,
    status: int,
    message: str,
    place: str | None = None,
    retry_after: float | None = None,
) -> None:
    """Answer with an HTTP error in the form of `api`."""
    headers = dict(JSON)
    if retry_after is not None:
        # The standard header has whole seconds, and the SDKs take its 0 for no advice.
        headers["Retry-After"] = str(math.ceil(retry_after))
        headers["Retry-After-Ms"] = str(max(1, round(retry_after * 1000)))
    exchange.respond(status, dump(api.error(status, message, place)), headers)
