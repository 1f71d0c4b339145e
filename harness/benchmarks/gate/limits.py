"""Backends whose time limit can be set for each case."""

from collections.abc import Callable
from typing import Protocol

from tracemark.backends.base import Backend
from tracemark.backends.lines import Channel
from tracemark.backends.wire import WireBackend

# For the unchanged runtime and for each start, so that a busy machine fails neither.
PATIENT_SECONDS = 90.0


class LimitedBackend(Backend, Protocol):
    """A backend whose time limit can be set for each case."""

    def limit(self, seconds: float) -> None:
        """Give each job from now on this long."""


class LimitedWire(WireBackend):
    """The `LimitedBackend` on a channel."""

    def __init__(self, connect: Callable[[], Channel]) -> None:
        super().__init__(connect, timeout=PATIENT_SECONDS)

    def limit(self, seconds: float) -> None:
        self._timeout = seconds
