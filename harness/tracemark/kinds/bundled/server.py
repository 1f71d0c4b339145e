"""The loopback server that a case's `http.fetch` talks to."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from secrets import token_hex

from pydantic import Field

from tracemark._support.values import JsonObject
from tracemark.provider.http import Exchange, LoopbackServer
from tracemark.suite.model import SuiteModel


class Page(SuiteModel):
    """What the server answers. There is no redirect, which could lead to another host."""

    status: int = Field(default=200, ge=200, le=599)
    type: str = Field(default="text/plain", pattern=r"^[ -~]+$", description="The content type.")
    body: str = ""
    disconnect: bool = Field(default=False, description="The connection drops with no answer.")


_sites: dict[str, tuple[Mapping[str, Page], list[JsonObject]]] = {}


@contextmanager
def serve_pages(pages: Mapping[str, Page], requests: list[JsonObject]) -> Iterator[str]:
    """Serve `pages` by path under a new base URL, and add each request to `requests`."""
    token = token_hex(12)
    _sites[token] = pages, requests
    try:
        yield f"{_server().origin}/{token}"
    finally:
        del _sites[token]


@cache
def _server() -> LoopbackServer:
    return LoopbackServer(_answer, 0)


def _answer(exchange: Exchange) -> None:
    token, _, rest = exchange.path[1:].partition("/")
    pages, requests = _sites.get(token, ({}, []))
    body = exchange.body.decode(errors="replace")
    seen: JsonObject = {"method": exchange.method, "path": f"/{rest}", "body": body}
    headers = exchange.header_texts()
    # Null, so that a case can expect these to be absent.
    requests.append(seen | {"headers": {"cookie": None, "content-type": None} | headers})
    page = pages.get(f"/{rest}", Page(status=404))
    if page.disconnect:
        exchange.disconnect()
    else:
        exchange.respond(page.status, page.body.encode(), {"Content-Type": page.type})
