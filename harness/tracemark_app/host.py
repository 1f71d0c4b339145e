"""Serves an app's function as a backend, one case after another."""

import asyncio
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from inspect import isawaitable
from pathlib import Path

from tracemark_app.app import App, Unsupported
from tracemark_app.declaration import declaration_of
from tracemark_app.fields import is_optional
from tracemark_app.link import Fields, Link, plain
from tracemark_app.loading import LoadError, load_function, place_of
from tracemark_app.run import Run, current_run

#: Starts the last thing on stderr if the app cannot be loaded.
LOAD_FAILURE = "cannot load the app"
_EVERY_APP_HAS = ("provider", "real-tools", "tool-schemas")
# How long the tasks that a run leaves behind may go on as part of it. After a cancellation this
# outlasts the two seconds for which the provider holds back its reply.
_LINGER_SECONDS, _LINGER_CANCELLED_SECONDS = 0.05, 3.0


def main(arguments: Sequence[str]) -> None:
    """Serve the app that the one argument names, until stdin closes."""
    if len(arguments) != 1 or ":" not in arguments[0]:
        sys.exit("usage: python -m tracemark_app MODULE:FUNCTION")
    link = Link()
    try:
        function = load_function(arguments[0])
    except LoadError as error:
        sys.exit(f"{LOAD_FAILURE} {arguments[0]}: {error}")
    link.send(_hello(arguments[0], function))
    host = _Host(link, function)
    while True:
        host.serve(link.orders.get())


def _hello(name: str, function: object) -> Fields:
    declared = declaration_of(function)
    # Only a mode can say that a workflow's events are missing.
    lacks_events = "workflows" in declared.features and not declared.events
    modes = declared.modes or ({"default": ()} if lacks_events else {})
    return {
        "type": "hello",
        "protocol_version": 1,
        "name": name,
        "version": declared.version or "unversioned",
        "features": [*declared.features, *_EVERY_APP_HAS],
        "modes": [{"name": m, "lacks": [*modes[m]], "events": declared.events} for m in modes],
    }


class _Host:
    def __init__(self, link: Link, function: Callable[[App], object]) -> None:
        self._link, self._function = link, function
        self._folder = Path(sys.path[0])
        # One loop for all runs, since clients keep connections that belong to it.
        self._loop = asyncio.new_event_loop()

    def serve(self, order: Fields) -> None:
        run = Run(self._link, order["run"])
        current_run.set(run)
        self._link.on_cancel = lambda number: run.cancel() if number == run.number else None
        run.tell("done", **self._ending(App(order, run), run))

    def _ending(self, app: App, run: Run) -> Fields:
        try:
            with _waiting_for_threads():
                output = self._function(app)
            if isawaitable(output):
                output = self._loop.run_until_complete(_await_all(output, run))
            return {"status": "completed", "output": _with_nulls(plain(output), app)}
        except Unsupported as error:
            return {"status": "unsupported", "message": str(error)}
        except (Exception, asyncio.CancelledError, SystemExit, BaseExceptionGroup) as error:
            # Loops name a cancellation as they like.
            if run.cancelled.is_set():
                return {"status": "cancelled"}
            message = f"{error}{place_of(error, self._folder)}"
            return {"status": "failed", "error": type(error).__name__, "message": message}


@contextmanager
def _waiting_for_threads() -> Iterator[None]:
    """Gives the threads that a sync app leaves behind time to show their effects."""
    earlier = set(threading.enumerate())
    try:
        yield
    finally:
        deadline = time.monotonic() + _LINGER_SECONDS
        for thread in set(threading.enumerate()) - earlier:
            if thread.is_alive():
                thread.join(deadline - time.monotonic())


async def _await_all(output: Awaitable[object], run: Run) -> object:
    """The app's output, once the tasks that it left behind have had time to show their effects."""
    earlier = asyncio.all_tasks()
    run.task = asyncio.ensure_future(output)
    try:
        return await run.task
    finally:
        if left := asyncio.all_tasks() - earlier:
            seconds = _LINGER_CANCELLED_SECONDS if run.cancelled.is_set() else _LINGER_SECONDS
            await asyncio.wait(left, timeout=seconds)


def _with_nulls(output: object, app: App) -> object:
    """A structured output with null for each optional field that it leaves out."""
    declared = app.job.get("output_fields")
    if not declared or not isinstance(output, dict):
        return output
    return {name: None for name, kind in declared.items() if is_optional(kind)} | output
