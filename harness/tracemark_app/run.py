"""One run of an app: its messages to the harness, and its cancellation."""

import asyncio
import itertools
import threading
import time
from contextvars import ContextVar
from typing import Any

from tracemark_app.link import Fields, Link

# How long a mock goes on after a cancellation, which meanwhile reaches its caller.
_CANCELLED_CALL_SECONDS = 0.05


class ToolError(Exception):
    """A mock raises this for a scripted `error`."""


class Run:
    """The harness as one run sees it."""

    def __init__(self, link: Link, number: int) -> None:
        self.number = number
        self.cancelled = threading.Event()
        #: The task of an async app.
        self.task: asyncio.Task[Any] | None = None
        self.call_ids = itertools.count()
        self._link = link
        self._lock = threading.Lock()
        self._is_over = False

    def tell(self, kind: str, /, **fields: object) -> None:
        """Send a message that gets no answer, unless the run is over."""
        with self._lock:
            if not self._is_over:
                self._link.send({"type": kind, "run": self.number, **fields})
                self._is_over = kind == "done"

    def ask(self, kind: str, /, **fields: object) -> Fields:
        """Send a message and wait for its answer. Raises `RuntimeError` if the run is over."""
        with self._lock:
            if self._is_over:
                raise RuntimeError("this tool belongs to a case that has ended")
            answer = self._link.ask({"type": kind, "run": self.number, **fields})
        return answer.get()

    def call(self, tool: str, args: Fields) -> object:
        """The result of a mock. Raises `ToolError` for a scripted failure."""
        answer = self.ask("tool", tool=tool, args=args)
        if answer.get("cancel"):
            self.cancel()
            if self.task and not self._is_on_loop():
                time.sleep(_CANCELLED_CALL_SECONDS)
            elif self.task and asyncio.current_task() is self.task:
                # The task would learn of it only at its next `await`, which may be too late.
                raise asyncio.CancelledError
        return _result(answer)

    async def call_async(self, tool: str, args: Fields) -> object:
        """Like `call`, for a mock that is awaited."""
        answer = self.ask("tool", tool=tool, args=args)
        if answer.get("cancel"):
            self.cancel()
            await asyncio.sleep(_CANCELLED_CALL_SECONDS)
        return _result(answer)

    def cancel(self) -> None:
        """Cancel the app as its caller would, from any thread."""
        self.cancelled.set()
        if self.task and self._is_on_loop():
            self.task.cancel()
        elif self.task:
            self.task.get_loop().call_soon_threadsafe(self.task.cancel)

    @staticmethod
    def _is_on_loop() -> bool:
        return threading.current_thread() is threading.main_thread()


#: Tasks inherit it, so one that a run leaves behind cannot call the next run's mocks.
current_run: ContextVar[Run] = ContextVar("current_run")


def _result(answer: Fields) -> object:
    if answer.get("error") is not None:
        raise ToolError(answer["error"])
    return answer["value"]
