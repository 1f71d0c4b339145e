"""What an agent asks of a cell VM, and how its work shows in a trace."""

import re
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from typing import Protocol

from tracemark.cells import Bridge, CellOutcome
from tracemark.cells.data import Encoded
from tracemark.protocol.events import CellCompleted

_PREVIEW_BYTES = 200
_VMS_KEPT = 8
_POSITION = re.compile(r" \(line (\d+), column (\d+)\)\Z")


class Sandbox(Protocol):
    """The part of `CellVM` that agents and suites use. It must be deterministic."""

    def reset(self, *, variables: Mapping[str, object] | Encoded, bridge: Bridge) -> None:
        """Replace all variables, and what `self` stands for."""

    def run(self, source: str, fuel: int | None = None) -> CellOutcome:
        """Run one cell."""


class SandboxPool:
    """Idle VMs, since making one costs more than a whole call."""

    def __init__(self, new_vm: Callable[[], Sandbox]) -> None:
        self._new_vm = new_vm
        self._idle: deque[Sandbox] = deque(maxlen=_VMS_KEPT)
        # This also runs at exit. Any later, wasmtime may be torn down and unable to free them.
        weakref.finalize(self, self._idle.clear)

    def take(self) -> Sandbox:
        """An idle VM, or else a new one."""
        try:
            return self._idle.pop()
        except IndexError:
            return self._new_vm()

    def give_back(self, vm: Sandbox) -> None:
        """Keep a VM that nothing uses any longer."""
        self._idle.append(vm)


def cell_completed(index: int, outcome: CellOutcome) -> CellCompleted:
    """The event for the outcome of the cell with this index."""
    event: CellCompleted = {"kind": "cell_completed", "cell": index, "outcome": outcome.kind}
    if outcome.message is None:
        event["value"] = outcome.value
    else:
        event["message"] = outcome.message
        if position := _POSITION.search(outcome.message):
            event["line"], event["column"] = map(int, position.groups())
    event["prints"], event["fuel"] = outcome.prints, outcome.fuel
    return event


def preview(data: bytes) -> str:
    """The start of a value's JSON, for an event."""
    return data[:_PREVIEW_BYTES].decode(errors="ignore")
