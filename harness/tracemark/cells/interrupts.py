"""Ctrl-C while wasm is on the stack.

Python runs a signal's handler at its next instruction, which may be the first of wasmtime's
callback. ctypes drops an exception raised there and hands wasmtime an undefined result.
"""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

_Handler = Callable[[int, FrameType | None], Any]


class Interrupts:
    """Holds what an interrupt raised until the cell has ended in good order."""

    def __init__(self) -> None:
        self.held: BaseException | None = None
        self.in_host = False
        """Set while the host's own code runs, which an interrupt must reach at once."""

    def raise_held(self) -> None:
        """Raise what was held, if anything."""
        held, self.held = self.held, None
        if held is not None:
            raise held

    @contextlib.contextmanager
    def holding(self) -> Iterator[None]:
        """Hold what the handlers of SIGINT and SIGTERM raise inside this block."""
        replaced = []
        try:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(theirs := signal.getsignal(number)):
                        replaced.append((number, theirs, ours := self._wrap(theirs)))
                        signal.signal(number, ours)
            yield
        finally:
            for number, theirs, ours in replaced:
                if (current := signal.signal(number, theirs)) is not ours:
                    signal.signal(number, current)  # A host method set its own.

    def _wrap(self, handler: _Handler) -> _Handler:
        def hold(number: int, frame: FrameType | None) -> None:
            try:
                handler(number, frame)
            except BaseException as interrupt:
                if self.in_host:
                    raise
                self.held = interrupt

        return hold
