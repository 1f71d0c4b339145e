"""What the pages ask for. Sockets have threads of their own; runs take turns in the main one."""

import json
import threading
from asyncio import CancelledError
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from pydantic import ValidationError

from tracemark.errors import InputError
from tracemark.lab.devices import SOFTWARE_DEFAULT
from tracemark.lab.sources import configured_sources, mirrored_records
from tracemark.lab_ui.catalog import Catalog
from tracemark.lab_ui.messages import FROM_PAGE, Run, Show, Stop
from tracemark.lab_ui.run_events import RunEvents
from tracemark.lab_ui.runtimes import Runtimes
from tracemark.lab_ui.setup_steps import reporting_steps

if TYPE_CHECKING:
    from websockets.sync.server import ServerConnection


class Requests:
    """Answers every open page. `model` is the real model that a page offers first."""

    def __init__(self, catalog: Catalog, model: str, runtimes: Runtimes) -> None:
        self._catalog, self._model, self._runtimes = catalog, model, runtimes
        self._models = [SOFTWARE_DEFAULT, *mirrored_records(configured_sources())]
        self._queue: SimpleQueue[tuple[Run, RunEvents]] = SimpleQueue()
        self._running: RunEvents | None = None
        # Keeps a late stop from interrupting the next run.
        self._turn = threading.Lock()

    def work(self) -> None:
        """Run what the pages ask for, until Ctrl-C."""
        while True:
            run, events = self._queue.get()
            self._running = events
            read_case = partial(self._catalog.case, run.file, run.name, run.inputs)
            try:
                with suppress(CancelledError), reporting_steps(events.step):
                    self._runtimes.run(read_case, run.mode, run.model.strip(), events)
            except InputError as error:
                events.abandon("error", str(error))
            with self._turn:
                self._running = None

    def serve(self, socket: "ServerConnection") -> None:
        """Talk with one page until it closes, which also stops its run."""
        from websockets import CloseCode, ConnectionClosed

        def send(message: Mapping[str, object]) -> None:
            with suppress(ConnectionClosed):
                socket.send(json.dumps(message))

        cases = self._catalog.entries()
        send({"type": "catalog", "cases": cases, "model": self._model, "models": self._models})
        events: RunEvents | None = None
        try:
            for text in socket:
                message = self._read(text)
                if message is None:
                    socket.close(CloseCode.POLICY_VIOLATION, "this is no message of the lab's page")
                elif isinstance(message, Show):
                    send(self._catalog.view(message.file, message.name))
                else:
                    self._stop(events)
                    if isinstance(message, Run):
                        events = RunEvents(send)
                        if self._running:
                            events.status("Waiting for another run to end")
                        self._queue.put((message, events))
        finally:
            self._stop(events)

    def _read(self, text: str | bytes) -> Show | Run | Stop | None:
        try:
            message = FROM_PAGE.validate_json(text)
        except ValidationError:
            return None
        return message if isinstance(message, Stop) or message.file in self._catalog else None

    def _stop(self, events: RunEvents | None) -> None:
        """The page hears of it at once, even if the run is queued or waits for a build."""
        if events is None:
            return
        events.abandon("stopped")
        with self._turn:
            if events is self._running:
                self._runtimes.interrupt()
