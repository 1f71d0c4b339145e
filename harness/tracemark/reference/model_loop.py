"""The model loop: ask for replies, and make their calls, until one is a valid answer.

It serves a workflow's model stage and a loop case alike.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from tracemark._support.surrogates import join_halves
from tracemark._support.values import JsonObject
from tracemark.errors import ModelOutputValidationError, ModelProviderError
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Delta, Failure, Reply, ToolCall
from tracemark.reference.history import History
from tracemark.reference.markup import text_answer
from tracemark.reference.options import RunOptions
from tracemark.reference.prompts import RefusedReply
from tracemark.reference.replies import UnreadableReply, parse_reply
from tracemark.reference.requests import AskModel, Listener, Steps, Validate
from tracemark.reference.streams import read_stream
from tracemark.reference.task import Task
from tracemark.reference.tool_round import ToolCaller, make_calls

_Category: TypeAlias = Literal["stage_output", "semantic_output", "tool_call_parse", "tool_call"]
_Action: TypeAlias = JsonObject | str | Sequence[ToolCall] | RefusedReply
_CUT_SHORT = {
    "length": "it reached the token limit; answer more briefly",
    "interrupt": "it was interrupted before its end; do not repeat yourself",
    "content_filter": "a content filter stopped it",
    "none": "it broke off before its end",
}


def run_model_loop(
    task: Task, context: JsonObject, options: RunOptions, call_tool: ToolCaller, emit: Listener
) -> Steps[JsonObject | str]:
    """The answer to `task`: its outputs, or text if it declares none.

    Raises `ModelOutputValidationError` when the retries or tool rounds are spent, and
    `ModelProviderError` when the provider fails.
    """
    # prompt.fresh-visit, retry.per-visit
    history = None
    retries = rounds = 0
    while True:
        reply = yield AskModel(task.id, task, options, context, history, retries + rounds)
        if type(reply) is Delta:
            reply = yield from read_stream(task.id, reply, emit)

        category: _Category = "stage_output"
        action: _Action
        if type(reply) is Failure:
            if not reply.malformed:  # retry.provider-failure
                raise ModelProviderError(f"{_name(task)}: {reply.message}") from reply.cause
            # retry.adapter-asks
            category, action = "tool_call_parse", RefusedReply("", reply.message)
        else:
            if emit:
                emit({"kind": "model_completed", "stage": task.id})
            action = _read_action(task, reply, options)

        if isinstance(action, (dict, str)):
            if isinstance(action, str) or not task.validated:
                return action
            objection = yield Validate(task.id, action, context)  # validator.scope
            if objection is None:
                return action
            category, action = "semantic_output", RefusedReply(reply.text, objection)

        history = history or History(task, context, options.protocol)
        # rounds.apart-from-retries
        if isinstance(action, RefusedReply):
            retries += 1
            if retries > options.max_model_retries:  # retry.budget
                raise ModelOutputValidationError(
                    f"{_name(task)} got no valid reply in {retries} attempts: {action.reason}"
                )
            history.turns.append(action)
            if emit:
                emit(_retry(task, category, retries, options.max_model_retries, action.reason))
        else:
            rounds += 1
            limit = options.max_tool_rounds
            if limit is not None and rounds > limit:  # rounds.budget, rounds.unlimited
                raise ModelOutputValidationError(
                    f"{_name(task)} needs more than {limit} tool rounds"
                )
            failures = yield from make_calls(task, action, call_tool, history)
            if failures and emit:  # event.round-retry
                emit(_retry(task, "tool_call", rounds, limit, "\n".join(failures)))


def _read_action(task: Task, reply: Reply, options: RunOptions) -> _Action:
    """The valid answer, the calls that the reply asks for, or why it is refused."""
    if reply.finish != "stop":
        return RefusedReply(reply.text, _CUT_SHORT[reply.finish])
    if reply.calls and options.protocol == "native":  # protocol.native.text-ignored
        return reply.calls
    if not reply.text:  # retry.empty-reply
        raise ModelProviderError(f"{_name(task)}: the model's reply is empty")
    text, outputs = join_halves(reply.text), task.outputs
    enveloped = task.uses_envelopes(options.protocol)
    try:
        if outputs is None:
            return text_answer(text)  # loop.reasoning
        output = parse_reply(text, _is_complete_envelope if enveloped else outputs.is_complete)
    except UnreadableReply as error:
        return RefusedReply(text, str(error))
    if enveloped:
        match output:
            case {"kind": "tool_call", "tool": str(tool), "args": dict(args)}:
                return [ToolCall(tool, args)]  # protocol.envelope.call
            case {"kind": "final", "output": dict(final)}:
                output = final  # protocol.envelope.final
            case _:  # protocol.envelope.malformed
                return RefusedReply(text, "it is neither a `tool_call` nor a `final` envelope")
    if type_error := outputs.type_error(output):
        return RefusedReply(text, type_error)
    return outputs.as_output(output)


def _is_complete_envelope(given: JsonObject) -> bool:
    return given.keys() >= {"kind", "tool", "args"} or given.keys() >= {"kind", "output"}


def _name(task: Task) -> str:
    return f"stage {task.id}" if task.id else "the loop"


def _retry(task: Task, category: _Category, attempt: int, limit: int | None, message: str) -> Event:
    return {
        "kind": "model_retry",
        "stage": task.id,
        "category": category,
        "attempt": attempt,
        "max_retries": limit,
        "message": message,
    }
