"""How a command that serves is told to stop."""

import signal
import time
from collections.abc import Iterator

_POLL_SECONDS = 0.05


class StopSignal:
    """Takes over Ctrl-C and SIGTERM, so that neither can break into a verdict or a write."""

    def __init__(self) -> None:
        self._came = False
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._note)

    def _note(self, *arguments: object) -> None:
        self._came = True

    def ticks(self) -> Iterator[None]:
        """Yields again and again, until a signal comes."""
        while not self._came:
            time.sleep(_POLL_SECONDS)
            yield
