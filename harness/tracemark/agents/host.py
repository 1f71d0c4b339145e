"""The host's state during one agentic call: its trace, its task and the policies in force."""

import asyncio
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from tracemark.agents.ambient import HOST
from tracemark.agents.declaration import Agent
from tracemark.agents.members import Members
from tracemark.cells.errors import describe_error
from tracemark.protocol.events import AgentEvent, Event

if TYPE_CHECKING:
    from tracemark.agents.guard import Guard


class Host:
    """Call `number` of the method `stage`, made from within `parent`. `record` gets its events.

    Raises `AgentDefinitionError` if the agent's policies are unusable.
    """

    def __init__(
        self,
        members: Members,
        stage: str,
        number: int,
        parent: "Host | None",
        record: Callable[[Event], object],
    ) -> None:
        self.members, self.number, self.stage, self.record = members, number, stage, record
        self.depth: int = parent.depth + 1 if parent else 1
        self.task = _current_task()
        self.thread = threading.current_thread()
        self.guard = _guard_of(members)
        # A call into another agent stays under the policies of those that it came through.
        self.outer: list[Host] = [
            host for host in (parent.guarded if parent else ()) if host.agent is not members.agent
        ]
        # Whether a cell of this call is waiting for the agent's own code.
        self.is_busy = False
        self.listener_errors: list[Exception] = parent.listener_errors if parent else []
        self._cancellations = self.task.cancelling() if self.task else 0

    @property
    def agent(self) -> Agent:
        """The agent whose method was called."""
        return self.members.agent

    @property
    def guarded(self) -> "list[Host]":
        """The calls whose policies are in force, outermost first."""
        return [*self.outer, self] if self.guard else self.outer

    @property
    def runs_here(self) -> bool:
        """Whether the current thread is the call's own."""
        return self.thread is threading.current_thread()

    def emit(self, event: Event) -> None:
        """Record `event` as this call's."""
        placed = cast(AgentEvent, event)
        placed["stage"], placed["call"] = self.stage, self.number
        try:
            self.record(event)
        except Exception as error:
            self.listener_errors.append(error)
            raise

    def emit_refusal(self, name: str, error: Exception) -> None:
        """Record that the member `name` was not read or called."""
        self.emit({"kind": "host_refused", "name": name, "message": describe_error(error)})

    def stop_if_cancelled(self) -> None:
        """Honour a cancellation that is still on its way, or that user code swallowed."""
        if self.task and self.task.cancelling() > self._cancellations:
            raise asyncio.CancelledError


def current_host() -> Host | None:
    """The call that the current context works for."""
    host = HOST.get()
    return host if isinstance(host, Host) else None


def policies_of(owner: object) -> list[str]:
    """The texts of an agent's policies. Any other object has none."""
    if not isinstance(owner, Agent):
        return []
    return type(owner).__tracemark__.policies + ([owner.policies] if owner.policies else [])


def _guard_of(members: Members) -> "Guard | None":
    if not (texts := policies_of(members.agent)):
        return None
    from tracemark.agents.guard import Guard  # It loads the compiler.

    return Guard(members, texts)


def _current_task() -> "asyncio.Task[Any] | None":
    try:
        return asyncio.current_task()
    except RuntimeError:  # A call that never waits needs no event loop.
        return None
