"""What the page asks for. Sockets have threads of their own; cases run in the main one, in turn."""

import json
from asyncio import CancelledError
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tracemark._support.documents import dump_yaml
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.explore.live.cases import LiveCase
from tracemark.lab.sources import configured_sources, mirrored_records
from tracemark.lab_ui.run_events import Feed
from tracemark.lab_ui.runtimes import Mode, Stand

if TYPE_CHECKING:
    from websockets.sync.server import ServerConnection

# The one published checkpoint that is known to convert, for devices that fit no other model.
_CHECKPOINT = "HuggingFaceTB/SmolLM2-135M-Instruct"


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Show(_Message):
    type: Literal["show"]
    id: str


class _Run(_Message):
    type: Literal["run"]
    id: str
    mode: Mode
    model: str = Field("", max_length=1000)


class _Stop(_Message):
    type: Literal["stop"]


_FROM_PAGE: TypeAdapter[_Show | _Run | _Stop] = TypeAdapter(
    Annotated[_Show | _Run | _Stop, Field(discriminator="type")]
)


@dataclass(frozen=True)
class _Order:
    case: LiveCase
    run: _Run
    feed: Feed


class Desk:
    def __init__(self, cases: Sequence[LiveCase], model: str, stand: Stand) -> None:
        self._cases = {case.written.id: case for case in cases}
        self._stand = stand
        self._orders: SimpleQueue[_Order] = SimpleQueue()
        self._running: Feed | None = None
        self._catalog = {
            "type": "catalog",
            "cases": list(map(_entry, cases)),
            "model": model,
            "models": [_CHECKPOINT, *mirrored_records(configured_sources())],
        }

    def work(self) -> None:
        """Run what the pages ask for, until Ctrl-C."""
        while True:
            order = self._orders.get()
            feed = self._running = order.feed
            try:
                self._stand.run(order.case, order.run.mode, order.run.model.strip(), feed)
            except CancelledError:
                feed.abandon("stopped")
            except InputError as error:
                feed.abandon("error", str(error))
            self._running = None

    def converse(self, socket: "ServerConnection") -> None:
        from websockets import CloseCode, ConnectionClosed

        def send(message: JsonObject) -> None:
            with suppress(ConnectionClosed):
                socket.send(json.dumps(message))

        feed = Feed(send)
        send(self._catalog)
        try:
            for text in socket:
                message = _FROM_PAGE.validate_json(text)
                if isinstance(message, _Show):
                    source = _source(self._cases[message.id])
                    send({"type": "source", "id": message.id, "text": source})
                    continue
                self._stop(feed)
                if isinstance(message, _Run):
                    feed = Feed(send)
                    self._orders.put(_Order(self._cases[message.id], message, feed))
        except (ValidationError, KeyError):
            socket.close(CloseCode.POLICY_VIOLATION, "this is no message of the lab's page")
        finally:
            self._stop(feed)

    def _stop(self, feed: Feed) -> None:
        feed.is_stopped = True
        if feed is self._running:
            self._stand.interrupt()


def _entry(case: LiveCase) -> JsonObject:
    written = case.written
    modes = ["scripted", "steered"] * case.scripted + ["real"] * (not case.obstacle)
    return {
        "id": written.id,
        "name": written.name,
        "file": written.origin.suite,
        "line": written.origin.line(),
        "modes": modes,
    }


def _source(case: LiveCase) -> str:
    return dump_yaml(case.written.origin.raw if case.scripted else case.shown)
