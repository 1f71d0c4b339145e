"""The calls of one reply: each is checked and made, and its result goes into the history."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from tracemark._support.surrogates import join_halves
from tracemark._support.values import Json, JsonObject, to_json, type_name
from tracemark.errors import PolicyDeniedError, ToolInvocationError
from tracemark.protocol.exchange import Failure, ToolCall
from tracemark.reference.history import History
from tracemark.reference.prompts import AnsweredCall
from tracemark.reference.replies import UnreadableReply, parse_json
from tracemark.reference.requests import Steps
from tracemark.reference.task import Task
from tracemark.reference.tools import BoundTool

# Makes a call whose arguments fit. Raises `PolicyDeniedError` or `ToolInvocationError`.
ToolCaller: TypeAlias = Callable[[BoundTool, JsonObject], Steps[Json]]


def make_calls(
    task: Task, calls: Sequence[ToolCall], call_tool: ToolCaller, history: History
) -> Steps[list[str]]:
    """Make `calls` in order, add them to `history` as one turn, and return each failure's text."""
    answered, failures = [], []
    for call in calls:
        args: JsonObject = {}
        result: Json | Failure
        try:
            args = _read_args(call)
            result = yield from call_tool(_fitting_tool(task, call.tool, args), args)
        except (PolicyDeniedError, ToolInvocationError) as error:
            # policy.denial, protocol.native.in-order: the later calls are still made.
            result = Failure(str(error))
            failures.append(result.message)
        answered.append(AnsweredCall(history.unused_id(call.id), call.tool, args, result))
    history.turns.append(answered)
    return failures


def _read_args(call: ToolCall) -> JsonObject:
    try:
        if call.raw_args is None:
            args = to_json(call.args)
        else:
            # Never repaired: a guess would become an effect. Providers send "" for no arguments.
            args = parse_json(join_halves(call.raw_args).strip() or "{}")
    except (ValueError, UnreadableReply) as error:
        raise ToolInvocationError(f"the arguments of {call.tool!r}: {error}") from None
    if not isinstance(args, dict):
        raise ToolInvocationError(f"the arguments must be an object, got {type_name(args)}")
    return args


def _fitting_tool(task: Task, name: str, args: JsonObject) -> BoundTool:
    """protocol.bad-call, policy.arguments-checked"""
    tool = task.offered.get(name)
    if tool is None:
        raise ToolInvocationError(f"{name!r} is not one of the tools {list(task.offered)}")
    if type_error := tool.params.type_error(args):
        raise ToolInvocationError(f"the arguments of {name}: {type_error}")
    return tool
