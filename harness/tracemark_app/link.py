"""The app's end of the backend protocol. Any thread may use it."""

import dataclasses
import json
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import PurePath
from queue import SimpleQueue
from typing import Any, TypeAlias

# A message, as JSON gives it.
Fields: TypeAlias = dict[str, Any]


class Link:
    """Takes stdin and stdout for the protocol. What the app prints goes to stderr."""

    def __init__(self) -> None:
        self._reader, self._writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.orders: SimpleQueue[Fields] = SimpleQueue()
        #: Gets the number of the run that the harness cancels.
        self.on_cancel: Callable[[int], object] = lambda run: None
        self._lock = threading.RLock()
        self._waiting: deque[SimpleQueue[Fields]] = deque()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: Mapping[str, object]) -> None:
        """Send a message that gets no answer."""
        line = _encode(message).encode() + b"\n"
        with self._lock:
            self._writer.write(line)
            self._writer.flush()

    def ask(self, message: Mapping[str, object]) -> SimpleQueue[Fields]:
        """Send a message. Its answer will be in the queue."""
        answer: SimpleQueue[Fields] = SimpleQueue()
        with self._lock:
            # Answers come in the order of the questions.
            self._waiting.append(answer)
            try:
                self.send(message)
            except (TypeError, ValueError):
                self._waiting.pop()
                raise
        return answer

    def _read(self) -> None:
        for line in self._reader:
            message = json.loads(line)
            if message["type"] == "answer":
                self._waiting.popleft().put(message)
            elif message["type"] == "cancel":
                self.on_cancel(message["run"])
            else:
                self.orders.put(message)
        # No exception, which an app in the middle of a call could catch.
        os._exit(0)


def plain(value: object) -> Any:
    """`value` as the JSON that the harness would see of it."""
    return json.loads(_encode(value))


def _as_json(value: Any) -> object:
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if not isinstance(value, type):
        if dataclasses.is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if hasattr(value, "model_dump"):
            return value.model_dump(mode="json")
    return f"<{type(value).__name__}>"


_encode = json.JSONEncoder(separators=(",", ":"), default=_as_json).encode
