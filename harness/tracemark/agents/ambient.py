"""How the decorators of an agent's methods reach the runtime, which they cannot import."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from inspect import BoundArguments
from typing import Any, NamedTuple, Protocol


class CapabilityCall(NamedTuple):
    """A call of a `@capability` method that has not run yet."""

    owner: object
    tool: str
    capability: str
    function: Callable[..., Any]
    bound: BoundArguments


class PolicyEnforcer(Protocol):
    """Makes a call only if the policies permit it, and raises otherwise."""

    async def call(self, call: CapabilityCall, /) -> Any:
        """The result of an async method."""

    def call_now(self, call: CapabilityCall, /) -> Any:
        """The result of a plain method."""


class AgenticRunner(Protocol):
    """What `Runtime.bind` binds."""

    async def carry_out(
        self, agent: Any, spec: Any, args: Sequence[object], kwargs: Mapping[str, object]
    ) -> Any:
        """The result of an agentic method."""


class AgenticCall(Protocol):
    """The agentic call that the current task works for."""

    def stop_if_cancelled(self) -> None:
        """Raise `CancelledError` if the call is cancelled."""


RUNTIME: ContextVar[AgenticRunner | None] = ContextVar("runtime", default=None)
HOST: ContextVar[AgenticCall | None] = ContextVar("host", default=None)
# `enforcement` adds itself here as it is imported, which is before any agentic call.
ENFORCER_FINDERS: list[Callable[[object], PolicyEnforcer | None]] = []


def enforcer_for(owner: object) -> PolicyEnforcer | None:
    """What must permit a call of `owner`'s capabilities here and now, if any policy applies."""
    for find in ENFORCER_FINDERS:
        if enforcer := find(owner):
            return enforcer
    return None
