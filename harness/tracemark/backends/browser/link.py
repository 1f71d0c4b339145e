"""The harness's end of its link to the page; `browser-lab/src/backend/link.ts` is the other.

A text frame is a line of the backend protocol. A binary frame is a call or its result, in either
direction: a JSON header, a newline, and any bytes. Our calls nest, so their results need no id.
"""

import json
import time
from collections import deque
from collections.abc import Callable, Mapping
from queue import Empty
from typing import Any, NamedTuple, TypeAlias

from tracemark.backends.base import BackendFault
from tracemark.backends.browser.page import Page
from tracemark.backends.lines import encode


class Payload(NamedTuple):
    """The JSON and the bytes of a call or a result. Each procedure knows its JSON's shape."""

    value: Any = None
    data: bytes = b""


Procedure: TypeAlias = Callable[[Payload], Payload]


class Link:
    """A `Channel` that also carries calls. The page may call `procedures` at any time."""

    def __init__(self, page: Page, procedures: Mapping[str, Procedure]) -> None:
        self.page = page
        self.deadline = 0.0
        # The first fault stays, since a cell's host turns any exception into a cell's error.
        self.fault: BackendFault | None = None
        self._procedures = procedures
        self._lines: deque[bytes] = deque()

    def send(self, line: bytes, deadline: float) -> None:
        self.page.send(line.decode())

    def receive(self, deadline: float) -> bytes:
        self.deadline = deadline
        while not self._lines:
            self._take(self._procedures)
        return self._lines.popleft()

    def call(self, name: str, payload: Payload, /, **procedures: Procedure) -> Payload:
        """Call the page, which may call `procedures` meanwhile. It has until `deadline`."""
        self.page.send(encode({"call": name, "value": payload.value}) + payload.data)
        served = {**self._procedures, **procedures}
        while (result := self._take(served)) is None:
            pass
        return result

    def log(self) -> str:
        errors = self.page.errors
        return "\n".join(errors.popleft() for _ in range(len(errors)))

    def close(self, *, gently: bool) -> bytes:
        self.page.close()
        frames = self.page.frames
        unread = [frames.get() for _ in range(frames.qsize())]
        lines = [*self._lines, *(frame.encode() for frame in unread if isinstance(frame, str))]
        return lines[0] if lines and not self.fault else b""

    def _take(self, procedures: Mapping[str, Procedure]) -> Payload | None:
        """Deal with one frame, and return it if it is the result of our latest call."""
        frame = self._next_frame()
        if isinstance(frame, str):
            self._lines.append(frame.encode())
            return None
        head, _, data = frame.partition(b"\n")
        header = json.loads(head)
        if "crash" in header:
            self.fault = BackendFault("crash", f"the page failed: {header['crash'][:2000]}")
            raise self.fault
        payload = Payload(header.get("value"), data)
        if "call" not in header:
            return payload
        result = procedures[header["call"]](payload)
        self.page.send(encode({"id": header["id"], "value": result.value}) + result.data)
        return None

    def _next_frame(self) -> str | bytes:
        if self.fault is None:
            try:
                if (left := self.deadline - time.monotonic()) <= 0:
                    raise Empty
                frame = self.page.frames.get(timeout=left)
            except Empty:
                frame = BackendFault(
                    "timeout", "it did not finish in time; --timeout sets the limit"
                )
            if not isinstance(frame, BackendFault):
                return frame
            self.fault = frame
        raise self.fault
