"""The answers to a cell's uses of `self`. Each is checked, guarded and traced."""

from inspect import isawaitable, iscoroutine

from tracemark._support.values import Json
from tracemark.agents.contracts import Violation
from tracemark.agents.enforcement import Enforcer, Permit, place_paths, policy_args, traced
from tracemark.agents.errors import ArgumentContractError, MaxDepthExceededError
from tracemark.agents.host import Host
from tracemark.agents.sandbox import preview
from tracemark.cells.data import encode
from tracemark.cells.errors import describe_error


async def answer(host: Host, name: str, args: list[Json] | None) -> bytes | str:
    """The JSON of `self.name` or `self.name(args)`, or else the text of its error."""
    host.stop_if_cancelled()
    host.is_busy = True
    try:
        return await (_read(host, name) if args is None else _call(host, name, args))
    except MaxDepthExceededError:
        raise  # As feedback it would let every level spend all its cells on the next.
    except Exception as error:
        if error in host.listener_errors:
            raise  # As feedback it would have the model repeat a call that went well.
        return describe_error(error)
    finally:
        host.is_busy = False


async def _read(host: Host, name: str) -> bytes:
    try:
        value = host.members.public.field(name)
        data = encode(await value if iscoroutine(value) else value)
    except Exception as error:
        host.emit_refusal(name, error)
        raise
    host.emit({"kind": "field_read", "field": name, "preview": preview(data)})
    return data


async def _call(host: Host, name: str, args: list[Json]) -> bytes:
    permit = None
    try:
        method = host.members.public.method(name)
        signature = host.members.signature(method)
        try:
            named = signature.by_name(args)
            bound = signature.bind(named)
        except Violation as violation:
            raise ArgumentContractError(violation) from None
        if capability := host.members.capability(name, method):
            seen = policy_args(capability, bound)
            permit = Permit(host, capability, seen, getattr(method, "__self__", None))
            named |= seen
    except Exception as error:
        host.emit_refusal(name, error)
        raise
    if permit:
        asked, permit = permit, await Enforcer(host).check(name, permit)
        place_paths(bound, asked.args, permit.args)
    with traced(host, name, named, permit) as completed:
        result = method(*bound.args, **bound.kwargs)
        data = encode(await result if isawaitable(result) else result)
        completed(preview(data))
    return data
