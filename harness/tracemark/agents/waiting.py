"""Waiting for an async method from plain code, or from a thread other than the call's."""

import asyncio
import threading
from collections.abc import Awaitable, Coroutine
from concurrent.futures import Future
from inspect import iscoroutine
from typing import Any, TypeVar

from tracemark.errors import PolicyEvaluationError

# An event loop that takes no work for this long is most likely blocked on the asking thread.
START_SECONDS = 3.0
_T = TypeVar("_T")


def running_loop() -> asyncio.AbstractEventLoop | None:
    """The event loop that this thread is running, if any."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def finish_now(steps: Coroutine[Any, Any, _T], tool: str) -> _T:
    """The result of `steps`. Raises `PolicyEvaluationError` if it would have to wait."""
    try:
        steps.send(None)
    except StopIteration as finished:
        result: _T = finished.value
        return result
    steps.close()
    raise PolicyEvaluationError(
        f"{tool} is called by plain code, which cannot wait for its policies; make it async"
    )


async def result_on(loop: asyncio.AbstractEventLoop | None, pending: Awaitable[_T]) -> _T:
    """The result of `pending`, which runs on `loop` if that is running.

    In any other thread this blocks, and never suspends. Raises `PolicyEvaluationError` if the loop
    is itself blocked.
    """
    here = running_loop()
    if loop is not None and loop is not here and loop.is_running():
        return _block_on(loop, pending)
    if here is not None:
        return await pending
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(_awaited(pending))


def _block_on(loop: asyncio.AbstractEventLoop, pending: Awaitable[_T]) -> _T:
    # Either the loop claims the work or the thread withdraws it, never both.
    claim: Future[None] = Future()
    started = threading.Event()

    async def unless_withdrawn() -> _T:
        if not claim.set_running_or_notify_cancel():
            raise asyncio.CancelledError
        started.set()
        return await pending

    answer = asyncio.run_coroutine_threadsafe(unless_withdrawn(), loop)
    if not started.wait(START_SECONDS) and claim.cancel():
        if iscoroutine(pending):
            pending.close()
        raise PolicyEvaluationError(
            "a thread cannot wait for an async method while the event loop is blocked; "
            "await the thread's result"
        )
    return answer.result()


async def _awaited(pending: Awaitable[_T]) -> _T:
    return await pending
