"""The one way to an agent's capability: the policies in force, then the traced call."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import partial
from inspect import BoundArguments, isawaitable
from pathlib import PurePath
from typing import Any, NamedTuple

from tracemark._support.values import Json, JsonObject, NotJsonError
from tracemark.agents.ambient import ENFORCER_FINDERS, HOST, CapabilityCall
from tracemark.agents.declaration import Agent
from tracemark.agents.errors import ArgumentContractError, MaxDepthExceededError
from tracemark.agents.host import Host, current_host, policies_of
from tracemark.agents.members import Members
from tracemark.agents.running import RUNNING, distinct
from tracemark.agents.values import exact_data
from tracemark.agents.waiting import finish_now, result_on
from tracemark.cells.errors import describe_error
from tracemark.errors import PolicyEvaluationError
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.protocol.exchange import Failure
from tracemark.reference.requests import CallTool
from tracemark.reference.shapes import Shape

_SHAPES = {name: Shape(required_params(params)) for name, params in CATALOG.items()}


class Permit(NamedTuple):
    """A call as the policies see it. Once permitted, an override may pass it on to its base."""

    host: Host
    capability: str
    args: JsonObject
    owner: object


_PERMITTED: ContextVar[Permit | None] = ContextVar("permitted", default=None)


class Enforcer:
    """Applies the policies that are in force during the call `host`."""

    def __init__(self, host: Host) -> None:
        self._host = host

    async def check(self, tool: str, permit: Permit) -> Permit:
        """The call as the method must get it. Raises unless all policies let it go ahead."""
        return await self._check([*self._host.guarded, *self._own_host(permit.owner)], tool, permit)

    async def call(self, call: CapabilityCall) -> Any:
        """Make a call that an agent's own code makes on a cell's behalf."""
        return await self._call(call, is_async=True)

    def call_now(self, call: CapabilityCall) -> Any:
        """As `call`, for a plain method."""
        return finish_now(self._call(call, is_async=False), call.tool)

    async def _call(self, call: CapabilityCall, *, is_async: bool) -> Any:
        host, bound = self._host, call.bound
        asked = Permit(host, call.capability, policy_args(call.capability, bound), call.owner)
        held = _PERMITTED.get()
        token = HOST.set(host)
        try:
            if held is None or held[:3] != asked[:3]:
                permit = await self.check(call.tool, asked)
            elif held.owner is not call.owner and (hosts := self._own_host(call.owner)):
                permit = await self._check(hosts, call.tool, asked)
            else:
                result = call.function(*bound.args, **bound.kwargs)
                return await result if is_async else result
            place_paths(bound, asked.args, permit.args)
            with traced(host, call.tool, asked.args, permit) as completed:
                result = call.function(*bound.args, **bound.kwargs)
                result = await result if is_async else result
                completed(type(result).__name__)  # It stays in Python, and need not be data.
            return result
        finally:
            HOST.reset(token)

    def _own_host(self, owner: object) -> list[Host]:
        """A host for `owner`, if it has policies and is not among the agents of this call."""
        host = self._host
        if not isinstance(owner, Agent) or any(h.agent is owner for h in (*host.outer, host)):
            return []
        if not policies_of(owner):
            return []
        return [Host(Members(owner), host.stage, host.number, host, host.record)]

    async def _check(self, hosts: list[Host], tool: str, permit: Permit) -> Permit:
        guards = [(host, host.guard) for host in hosts if host.guard]
        args = permit.args
        # All agents must judge the same file, so the base of the innermost holds for them all.
        for _, guard in reversed(guards) if len(guards) > 1 else ():
            args = guard.absolute(permit.capability, args)
        given = args
        for host, guard in guards:
            answer = partial(self._call_required, host)
            try:
                placed = await guard.permit(
                    host.stage, tool, permit.capability, args, host.emit, answer
                )
            except PolicyEvaluationError as error:
                host.emit_refusal(tool, error)
                raise
            given = given if placed == args else placed
        self._host.stop_if_cancelled()
        return permit._replace(args=given)

    async def _call_required(self, host: Host, request: CallTool) -> Json | Failure:
        """Make a call that a `before` policy of `host` requires."""
        name = request.tool
        method = getattr(host.agent, name)
        permit = Permit(self._host, host.members.providers()[name], request.args, host.agent)
        permit = await self._check(host.outer, name, permit)
        token = _PERMITTED.set(permit)
        try:
            bound = host.members.signature(method).bind(permit.args, from_cell=False)
            result = method(*bound.args, **bound.kwargs)
            return exact_data(await self._wait_for(result) if isawaitable(result) else result)
        except MaxDepthExceededError:
            raise
        except Exception as error:
            return Failure(describe_error(error), cause=error)
        finally:
            _PERMITTED.reset(token)

    def _wait_for(self, pending: Awaitable[object]) -> Awaitable[object]:
        host = self._host
        if host.task is None and host.is_busy and host.runs_here:
            return pending  # Whoever steps this call without an event loop steps this too.
        return result_on(host.task.get_loop() if host.task else None, pending)


@contextmanager
def traced(
    host: Host, tool: str, args: JsonObject, permit: Permit | None
) -> Iterator[Callable[[str], None]]:
    """The events around a permitted call. Give the result's preview to the function it yields."""
    capability = permit.capability if permit else None

    def completed(text: str) -> None:
        host.emit(
            {"kind": "tool_call_completed", "capability": capability, "tool": tool, "preview": text}
        )

    host.emit({"kind": "tool_call_started", "capability": capability, "tool": tool, "args": args})
    token = _PERMITTED.set(permit) if permit else None
    try:
        yield completed
    except BaseException as error:
        text = describe_error(error)
        host.emit(
            {"kind": "tool_call_failed", "capability": capability, "tool": tool, "message": text}
        )
        raise
    finally:
        if token:
            _PERMITTED.reset(token)


def policy_args(capability: str, bound: BoundArguments) -> JsonObject:
    """The arguments that a policy can name. Raises `ArgumentContractError` if one does not fit."""
    shape = _SHAPES[capability]
    declared = bound.signature.parameters.values()
    values = {p.name: p.default for p in declared if p.default is not p.empty} | bound.arguments
    try:
        args = {name: exact_data(values[name]) for name in shape.types if name in values}
    except NotJsonError as error:
        raise ArgumentContractError(error) from None
    if type_error := shape.type_error(args):
        raise ArgumentContractError(type_error)
    return args


def place_paths(bound: BoundArguments, asked: JsonObject, permitted: JsonObject) -> None:
    """Give the method the paths that were judged, each as the type that it would have got."""
    for name, path in permitted.items():
        if path != asked[name]:
            if name not in bound.arguments:
                bound.apply_defaults()
            value = bound.arguments[name]
            bound.arguments[name] = type(value)(str(path)) if isinstance(value, PurePath) else path


def _find_enforcer(owner: object) -> Enforcer | None:
    host = current_host() or _stand_in(owner)
    return Enforcer(host) if host and (host.guarded or policies_of(owner)) else None


def _stand_in(owner: object) -> Host | None:
    """A host for a call that has no context, under all the policies that may apply to it."""
    if not (callers := RUNNING.callers_of(owner)):
        running, agents = RUNNING.guardians_of(owner)
        callers = [*(Host(Members(a), "", 0, None, lambda event: None) for a in agents), *running]
    if not callers:
        return None
    host = copy(callers[-1])
    others = distinct(outer for caller in callers for outer in caller.guarded)
    host.outer = [outer for outer in others if outer.agent is not host.agent]
    return host


ENFORCER_FINDERS.append(_find_enforcer)
