"""The latest events of a runtime, bounded in number and in size."""

import json
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from typing import overload

import orjson

from tracemark.protocol.events import Event

MAX_EVENTS = 10_000
MAX_BYTES = 8 * 2**20


class EventLog(Sequence[Event]):
    """The latest events whose JSON fits in `MAX_BYTES`, and always the last. Safe for threads."""

    def __init__(self) -> None:
        self._entries: deque[tuple[Event, int]] = deque()
        self._bytes = 0
        self._lock = threading.Lock()

    def append(self, event: Event) -> None:
        """Add `event`, and drop the oldest to make room."""
        try:
            size = len(orjson.dumps(event))
        except TypeError:  # An integer past 64 bits, or deep nesting.
            size = len(json.dumps(event))
        entries = self._entries
        with self._lock:
            self._bytes += size
            while entries and (self._bytes > MAX_BYTES or len(entries) >= MAX_EVENTS):
                self._bytes -= entries.popleft()[1]
            entries.append((event, size))

    def clear(self) -> None:
        """Drop all events."""
        with self._lock:
            self._entries.clear()
            self._bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Event]:
        with self._lock:
            return iter([event for event, _ in self._entries])

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        return list(self)[index] if isinstance(index, slice) else self._entries[index][0]

    def __repr__(self) -> str:
        return f"EventLog({list(self)!r})"
