"""The backend's end of the protocol in docs/protocol.md."""

import asyncio
import json
import os
import selectors
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, TypeAlias

Fields: TypeAlias = dict[str, Any]


class UnsupportedError(Exception):
    """The runtime has no way to say what the job asks for."""


def failure(error: BaseException, phase: str) -> Fields:
    """The fields of `done` for a job that raised."""
    name = type(error).__name__
    return {"status": "failed", "phase": phase, "error": name, "message": str(error)}


class _IdleSelector(selectors.SelectSelector):
    """An event loop asks its selector to wait only when no task can go on."""

    def __init__(self) -> None:
        super().__init__()
        self.waiting: deque[asyncio.Future[None]] = deque()
        # Waits of `skippable` seconds in all take none, and are added to the loop's clock. It is a
        # total, since a library's own timers may be left from an earlier job.
        self.skippable = self.skipped = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        while self.waiting and timeout != 0:
            if not (waiter := self.waiting.popleft()).cancelled():
                waiter.set_result(None)
                timeout = 0
        if timeout and timeout <= self.skippable:
            self.skipped, self.skippable = self.skipped + timeout, self.skippable - timeout
            timeout = 0
        return super().select(timeout)


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, selector: _IdleSelector) -> None:
        super().__init__(selector)
        self._clock = selector

    def time(self) -> float:
        return super().time() + self._clock.skipped


class Link:
    """Takes stdin and stdout for the protocol. Whatever else is printed goes to stderr."""

    def __init__(self) -> None:
        self._reader = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._writer = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._selector = _IdleSelector()
        self._loop = _Loop(self._selector)
        self._run_job: Callable[[Fields, Harness], Awaitable[Fields]]

    def send(self, **message: object) -> None:
        """Send one message. It leaves with the next `receive`."""
        self._writer.write(_encode(message).encode() + b"\n")

    def receive(self) -> Fields:
        """The harness's next message. The process ends when the harness does."""
        # A cancellation that comes too late means nothing.
        while (message := self._read())["type"] == "cancel":
            pass
        return message

    @contextmanager
    def listening(self, cancel: Callable[[], object]) -> Iterator[None]:
        """Call `cancel` if the harness asks for that while a run waits for the provider."""
        self._loop.add_reader(self._reader, lambda: self._read()["type"] == "cancel" and cancel())
        try:
            yield
        finally:
            self._loop.remove_reader(self._reader)

    def _read(self) -> Fields:
        self._writer.flush()
        if not (line := self._reader.readline()):
            # No exception, which a runtime in the middle of a call could catch.
            os._exit(0)
        message: Fields = json.loads(line)
        return message

    def idle(self) -> Awaitable[None]:
        """Ends once no other task can go on. By then the consumer has sent every event."""
        waiter = self._loop.create_future()
        self._selector.waiting.append(waiter)
        return waiter

    def serve(self, run_job: Callable[[Fields, "Harness"], Awaitable[Fields]]) -> None:
        """Give each `run` message to `run_job`, which returns the fields of `done`."""
        self._run_job = run_job
        while True:
            self._loop.run_until_complete(self.conduct(self.receive()))

    async def conduct(self, order: Fields) -> None:
        """Run one job to its `done`."""
        self._selector.skippable = order["job"].get("skip_waits", 0.0)
        done = await self._run_job(order, Harness(self, order["run"]))
        # Calls that a stray task of the runtime can still make belong to this run.
        await self.idle()
        while self._selector.waiting:
            await self.idle()
        self.send(type="done", run=order["run"], **done)


class Harness:
    """The harness as one run sees it. A call after `done` bears this run's number, and so shows."""

    def __init__(self, link: Link, run: int) -> None:
        self._link, self._run = link, run
        self.idle, self.listening = link.idle, link.listening

    def emit(self, event: Fields, stamp: Fields) -> None:
        """Report an event, with its run id, sequence number and time."""
        self._link.send(type="event", run=self._run, event=event, id=stamp)

    async def ask(self, kind: str, /, **fields: object) -> Fields:
        """The answer to a request. Other jobs may have to be run before it comes."""
        await self.idle()
        self._link.send(type=kind, run=self._run, **fields)
        while (message := self._link.receive())["type"] == "run":
            await self._link.conduct(message)
        return message


def _plain(value: object) -> object:
    if isinstance(value, PurePath):
        return value.as_posix()
    return dict(value) if isinstance(value, Mapping) else f"<{type(value).__name__}>"


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain).encode
