"""The host's side of one agentic call: each crossing is checked, guarded and traced."""

import asyncio
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import partial
from inspect import BoundArguments, isawaitable, iscoroutine
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import orjson

from tracemark._support.values import Json, JsonObject, NotJsonError
from tracemark.agents.contracts import Violation
from tracemark.agents.declaration import Agent
from tracemark.agents.errors import ArgumentContractError, MaxDepthExceededError
from tracemark.agents.members import Members
from tracemark.agents.sandbox import preview
from tracemark.cells.data import encode
from tracemark.cells.errors import describe_error
from tracemark.errors import PolicyEvaluationError
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure
from tracemark.reference.shapes import Shape

if TYPE_CHECKING:
    from tracemark.agents.guard import Guard
    from tracemark.reference.requests import CallTool

_Values: TypeAlias = Mapping[str, Any]
_SHAPES = {name: Shape(required_params(params)) for name, params in CATALOG.items()}


class _Permit(NamedTuple):
    """A call that the policies have let through. An override may pass it on to its base."""

    host: "Host"
    capability: str
    args: JsonObject
    owner: object


_PERMITTED: ContextVar[_Permit | None] = ContextVar("permitted", default=None)


class Host:
    def __init__(
        self,
        members: Members,
        stage: str,
        number: int,
        parent: "Host | None",
        record: Callable[[Event], object],
    ) -> None:
        self.members, self.number = members, number
        self.depth: int = parent.depth + 1 if parent else 1
        self._stage, self._record = stage, record
        self._task = _current_task()
        self._cancellations = self._task.cancelling() if self._task else 0
        self._guard = _guard_of(members)
        # A call into another agent stays under the policies of those that it came through.
        self._outer: list[Host] = [
            host
            for host in ((*parent._outer, parent) if parent else ())
            if host._guard and host.members.agent is not members.agent
        ]
        self._listener_errors: list[Exception] = parent._listener_errors if parent else []

    @property
    def has_task(self) -> bool:
        return self._task is not None

    def guards(self, owner: object) -> bool:
        """Whether any policy applies to the capabilities of `owner`."""
        return bool(self._guard or self._outer or _policies_of(owner))

    def emit(self, event: Event) -> None:
        event["stage"], event["call"] = self._stage, self.number
        try:
            self._record(event)
        except Exception as error:
            self._listener_errors.append(error)
            raise

    def stop_if_cancelled(self) -> None:
        """Honour a cancellation that is still on its way, or that user code swallowed."""
        if self._task and self._task.cancelling() > self._cancellations:
            raise asyncio.CancelledError

    async def answer(self, name: str, args: list[Json] | None) -> bytes | str:
        """The JSON of `self.name` or `self.name(args)`, or else the text of its error."""
        self.stop_if_cancelled()
        try:
            return await (self._read(name) if args is None else self._call(name, args))
        except MaxDepthExceededError:
            raise  # As feedback it would let every level spend all its cells on the next.
        except Exception as error:
            if error in self._listener_errors:
                raise  # As feedback it would have the model repeat a call that went well.
            return describe_error(error)

    async def call_inner(
        self, owner: object, tool: str, capability: str, values: _Values, call: Callable[[], Any]
    ) -> Any:
        """A capability of `owner` that an agent's own code calls on a cell's behalf."""
        permit = _Permit(self, capability, _policy_args(capability, values), owner)
        held = _PERMITTED.get()
        if held is None or held[:3] != permit[:3]:
            hosts = [*self._outer, self, *self._guest(owner)]
        elif held.owner is owner or not (hosts := self._guest(owner)):
            return await call()
        await self._permit(hosts, tool, permit)
        with _Traced(self, tool, permit.args, permit) as traced:
            return traced.completed(await call())

    def call_inner_now(
        self, owner: object, tool: str, capability: str, values: _Values, call: Callable[[], Any]
    ) -> Any:
        async def as_it_is() -> Any:
            return call()

        steps = self.call_inner(owner, tool, capability, values, as_it_is)
        try:
            steps.send(None)
        except StopIteration as finished:
            return finished.value
        steps.close()
        raise PolicyEvaluationError(
            f"{tool} is called by plain code, which cannot wait for its policies; make it async"
        )

    async def _read(self, name: str) -> bytes:
        try:
            value = self.members.public.field(name)
            data = encode(await value if iscoroutine(value) else value)
        except Exception as error:
            self._refused(name, error)
            raise
        self.emit({"kind": "field_read", "field": name, "preview": preview(data)})
        return data

    async def _call(self, name: str, args: list[Json]) -> bytes:
        permit = None
        try:
            method = self.members.public.method(name)
            signature = self.members.signature(method)
            try:
                named = signature.by_name(args)
                bound = signature.bind(named)
            except Violation as violation:
                raise ArgumentContractError(violation) from None
            if capability := self.members.capability(name, method):
                seen = _policy_args(capability, bound.arguments)
                permit = _Permit(self, capability, seen, getattr(method, "__self__", None))
                named |= seen
        except Exception as error:
            self._refused(name, error)
            raise
        if permit and self.guards(permit.owner):
            await self._permit([*self._outer, self, *self._guest(permit.owner)], name, permit)
        with _Traced(self, name, named, permit) as traced:
            data = encode(await _result(method, bound))
            traced.completed_with(data)
        return data

    def _guest(self, owner: object) -> "list[Host]":
        """A host for `owner`, if it has policies and is not among the agents of this call."""
        is_here = any(host.members.agent is owner for host in (*self._outer, self))
        if is_here or not isinstance(owner, Agent) or not _policies_of(owner):
            return []
        return [Host(Members(owner), self._stage, self.number, self, self._record)]

    async def _permit(self, hosts: "list[Host]", tool: str, permit: _Permit) -> None:
        for host in hosts:
            await host._permit_alone(tool, permit.capability, permit.args, self)
        self.stop_if_cancelled()

    async def _permit_alone(
        self, tool: str, capability: str, args: JsonObject, caller: "Host"
    ) -> None:
        if self._guard is None:
            return
        answer = partial(self._call_required, caller)
        try:
            await self._guard.permit(self._stage, tool, capability, args, self.emit, answer)
        except PolicyEvaluationError as error:
            self._refused(tool, error)
            raise

    async def _call_required(self, caller: "Host", request: "CallTool") -> Json | Failure:
        caller.stop_if_cancelled()
        name, args = request.tool, request.args
        method = getattr(self.members.agent, name)
        capability = self.members.providers()[name]
        for host in self._outer:
            await host._permit_alone(name, capability, args, caller)
        token = _PERMITTED.set(_Permit(caller, capability, args, self.members.agent))
        try:
            bound = self.members.signature(method).bind(args)
            return orjson.loads(encode(await _result(method, bound)))
        except MaxDepthExceededError:
            raise
        except Exception as error:
            return Failure(describe_error(error), cause=error)
        finally:
            _PERMITTED.reset(token)

    def _refused(self, name: str, error: Exception) -> None:
        self.emit({"kind": "host_refused", "name": name, "message": describe_error(error)})


class _Traced:
    """The events around one permitted call."""

    def __init__(self, host: Host, tool: str, args: JsonObject, permit: _Permit | None) -> None:
        capability = permit.capability if permit else None
        self._host, self._call = host, {"capability": capability, "tool": tool}
        host.emit({"kind": "tool_call_started", **self._call, "args": args})
        self._token = _PERMITTED.set(permit) if permit else None

    def __enter__(self) -> "_Traced":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._token:
            _PERMITTED.reset(self._token)
        if error is not None:
            message = describe_error(error)
            self._host.emit({"kind": "tool_call_failed", **self._call, "message": message})

    def completed_with(self, data: bytes) -> None:
        self._host.emit({"kind": "tool_call_completed", **self._call, "preview": preview(data)})

    def completed(self, result: Any) -> Any:
        """The result stays in Python, where it need not be data."""
        self.completed_with(type(result).__name__.encode())
        return result


async def _result(method: Callable[..., Any], bound: BoundArguments) -> object:
    result = method(*bound.args, **bound.kwargs)
    return await result if isawaitable(result) else result


def _policy_args(capability: str, values: _Values) -> JsonObject:
    """The arguments that a policy can name, exactly as the method is about to get them."""
    shape = _SHAPES[capability]
    try:
        args: JsonObject = orjson.loads(
            encode({name: values[name] for name in shape.types if name in values})
        )
    except NotJsonError as error:
        raise ArgumentContractError(error) from None
    if type_error := shape.type_error(args):
        raise ArgumentContractError(type_error)
    return args


def _policies_of(owner: object) -> list[str]:
    if not isinstance(owner, Agent):
        return []
    return type(owner).__tracemark__.policies + ([owner.policies] if owner.policies else [])


def _guard_of(members: Members) -> "Guard | None":
    if not (texts := _policies_of(members.agent)):
        return None
    from tracemark.agents.guard import Guard  # It loads the compiler.

    return Guard(members, texts)


def _current_task() -> "asyncio.Task[Any] | None":
    try:
        return asyncio.current_task()
    except RuntimeError:  # A call that never waits needs no event loop.
        return None
