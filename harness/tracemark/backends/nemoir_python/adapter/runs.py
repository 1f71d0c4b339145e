"""One run, as the model and the tools of its agent see it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from .link import Fields, Harness


class Run:
    """Its harness, and how the harness's `cancel` reaches the runtime."""

    def __init__(self, harness: Harness, *, is_watched: bool) -> None:
        self.harness = harness
        # Its caller reads its events.
        self.is_watched = is_watched
        self.consumer: asyncio.Task[Fields] | None = None
        self.cancelled = False
        # The consumer is to stop reading at the next piece of a reply.
        self.closing = False
        # The runtime cancelled a call of the model or of a tool.
        self.interrupted = False
        # That of the latest call. A run that reports no events tells its exit stage no other way.
        self.stage = ""
        self.console = ""

    def cancel(self) -> None:
        """Cancel the consumer's task, as a user would."""
        self.cancelled = bool(self.consumer and self.consumer.cancel())

    async def cancel_if_asked(self, answer: Fields) -> None:
        """Carry out the answer's `cancel`, and give the runtime time to cancel this call."""
        if answer.get("cancel"):
            with self.noting_interruption():
                await self.harness.idle()
                if answer["cancel"] == "signal":
                    self.cancel()
                    await self.harness.idle()

    @contextmanager
    def noting_interruption(self) -> Iterator[None]:
        """Note it if what runs inside is cancelled."""
        try:
            yield
        except asyncio.CancelledError:
            self.interrupted = True
            raise


class Runs:
    """The runs of one agent. Only the latest can make calls, since the others await answers."""

    current: Run

    def __init__(self) -> None:
        self._open: list[Run] = []

    @contextmanager
    def opened(self, run: Run) -> Iterator[None]:
        """Make `run` the current one. It stays so if no other is open, so that late calls show."""
        self._open.append(run)
        self.current = run
        try:
            yield
        finally:
            self._open.pop()
            self.current = self._open[-1] if self._open else run
