"""The model loop: ask for replies, and make their calls, until one is a valid answer.

It serves a workflow's model stage and a loop case alike.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

import orjson

from tracemark._support.values import Json, JsonObject, NotJsonError, to_json, type_name
from tracemark.errors import (
    ModelOutputValidationError,
    ModelProviderError,
    PolicyDeniedError,
    ToolInvocationError,
)
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Delta, Failure, Reply, ToolCall
from tracemark.reference.options import RunOptions
from tracemark.reference.prompts import History, RefusedReply, ToolRound
from tracemark.reference.repetition import RepetitionGuard
from tracemark.reference.replies import UnreadableReply, parse_reply
from tracemark.reference.requests import AskModel, Emit, ReadStream, Steps, Validate
from tracemark.reference.task import Task
from tracemark.reference.tools import BoundTool

# Makes a call whose arguments fit. Raises `PolicyDeniedError` or `ToolInvocationError`.
ToolCaller: TypeAlias = Callable[[BoundTool, JsonObject], Steps[Json]]

_CUT_SHORT = {
    "length": "it reached the token limit; answer more briefly",
    "interrupt": "it was interrupted before its end; do not repeat yourself",
    "content_filter": "a content filter stopped it",
    "none": "it broke off before its end",
}


def run_model_loop(
    task: Task, context: JsonObject, options: RunOptions, call_tool: ToolCaller, emit: Emit
) -> Steps[JsonObject | str]:
    """The answer to `task`: its outputs, or text if it declares none.

    Raises `ModelOutputValidationError` when the retries or tool rounds are spent, and
    `ModelProviderError` when the provider fails.
    """
    history: History = None
    retries = rounds = 0
    while True:
        reply = yield AskModel(task.id, task, options, context, history)
        if type(reply) is Delta:
            reply = yield from _read_stream(task, reply, emit)

        if type(reply) is Failure:
            if not reply.malformed:
                raise ModelProviderError(f"{_name(task)}: {reply.message}") from reply.cause
            category, refused = "tool_call_parse", RefusedReply("", reply.message)
        else:
            emit({"kind": "model_completed", "stage": task.id})
            try:
                action = _read_action(task, reply, options)
            except UnreadableReply as error:
                category, refused = "stage_output", RefusedReply(reply.text, str(error))
            else:
                if isinstance(action, str):
                    return action
                if not isinstance(action, dict):
                    rounds += 1
                    limit = options.max_tool_rounds
                    if limit is not None and rounds > limit:
                        raise ModelOutputValidationError(
                            f"{_name(task)} needs more than {limit} tool rounds"
                        )
                    results, failed = yield from _make_calls(task, action, call_tool)
                    history = history, ToolRound(action, results)
                    if failed:
                        emit(_retry(task, "tool_call", rounds, limit, failed.message))
                    continue
                objection = (yield Validate(task.id, action, context)) if task.validated else None
                if objection is None:
                    return action
                category, refused = "semantic_output", RefusedReply(reply.text, objection)

        retries += 1
        if retries > options.max_model_retries:
            raise ModelOutputValidationError(
                f"{_name(task)} got no valid reply in {retries} attempts: {refused.reason}"
            )
        history = history, refused
        emit(_retry(task, category, retries, options.max_model_retries, refused.reason))


def _read_stream(task: Task, piece: Delta | Reply | Failure, emit: Emit) -> Steps[Reply | Failure]:
    guards: defaultdict[str, RepetitionGuard] = defaultdict(RepetitionGuard)
    while isinstance(piece, Delta):
        emit(
            {"kind": "model_delta", "stage": task.id, "channel": piece.channel, "text": piece.text}
        )
        if guards[piece.channel].feed(piece.text):
            yield ReadStream.INTERRUPT
            return Reply(finish="interrupt")
        piece = yield ReadStream.NEXT
    return piece


def _read_action(
    task: Task, reply: Reply, options: RunOptions
) -> JsonObject | str | Sequence[ToolCall]:
    """The valid answer, or the calls that the reply asks for."""
    if reply.finish != "stop":
        raise UnreadableReply(_CUT_SHORT[reply.finish])
    if reply.calls and options.protocol == "native":
        return reply.calls
    if not reply.text:
        raise ModelProviderError(f"{_name(task)}: the model's reply is empty")
    if task.outputs is None:
        return reply.text
    output = parse_reply(reply.text)
    if task.offered and options.protocol == "envelope":
        match output:
            case {"kind": "tool_call", "tool": str(tool), "args": dict(args)}:
                return [ToolCall(tool, args)]
            case {"kind": "final", "output": dict(final)}:
                output = final
            case _:
                raise UnreadableReply("it is neither a `tool_call` nor a `final` envelope")
    if type_error := task.outputs.type_error(output):
        raise UnreadableReply(type_error)
    return task.outputs.as_output(output)


def _make_calls(
    task: Task, calls: Sequence[ToolCall], call_tool: ToolCaller
) -> Steps[tuple[list[Json | Failure], Failure | None]]:
    """Each call's result, and the first failure. A failure does not stop the later calls."""
    results: list[Json | Failure] = []
    failed = None
    for call in calls:
        try:
            args = _checked_args(task, call)
            result = yield from call_tool(task.offered[call.tool], args)
        except (PolicyDeniedError, ToolInvocationError) as error:
            result = Failure(str(error))
            failed = failed or result
        results.append(result)
    return results, failed


def _checked_args(task: Task, call: ToolCall) -> JsonObject:
    if call.tool not in task.offered:
        raise ToolInvocationError(f"{call.tool!r} is not one of the tools {list(task.offered)}")
    try:
        args = to_json(call.args if call.raw_args is None else _parse_args(call.raw_args))
    except (NotJsonError, orjson.JSONDecodeError) as error:
        raise ToolInvocationError(f"the arguments of {call.tool}: {error}") from None
    if not isinstance(args, dict):
        raise ToolInvocationError(f"the arguments must be an object, got {type_name(args)}")
    if type_error := task.offered[call.tool].params.type_error(args):
        raise ToolInvocationError(f"the arguments of {call.tool}: {type_error}")
    return args


def _parse_args(text: str) -> object:
    # Never repaired: a guess would become an effect. Providers send "" for no arguments.
    return orjson.loads(text) if text.strip() else {}


def _name(task: Task) -> str:
    return f"stage {task.id}" if task.id else "the loop"


def _retry(task: Task, category: str, attempt: int, limit: int | None, message: str) -> Event:
    return {
        "kind": "model_retry",
        "stage": task.id,
        "category": category,
        "attempt": attempt,
        "max_retries": limit,
        "message": message,
    }
