"""A model stage: replies are asked for until one is a valid output or a budget is spent."""

from collections import defaultdict
from collections.abc import Sequence

from tracemark._support.values import Json, JsonObject, NotJsonError, to_json, type_name
from tracemark.errors import (
    ModelOutputValidationError,
    ModelProviderError,
    PolicyDeniedError,
    ToolInvocationError,
)
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Delta, Failure, Reply, ToolCall
from tracemark.reference.expressions import Scope
from tracemark.reference.options import RunOptions
from tracemark.reference.policies import Policies
from tracemark.reference.program import Stage
from tracemark.reference.prompts import History, RefusedReply, ToolRound
from tracemark.reference.repetition import RepetitionGuard
from tracemark.reference.replies import UnreadableReply, parse_reply
from tracemark.reference.requests import AskModel, Emit, ReadStream, Steps, Validate

_CUT_SHORT = {
    "length": "it reached the token limit; answer more briefly",
    "interrupt": "it was interrupted before its end; do not repeat yourself",
}


def run_model_stage(
    stage: Stage,
    context: JsonObject,
    options: RunOptions,
    policies: Policies,
    scope: Scope,
    emit: Emit,
) -> Steps[JsonObject]:
    history: History = None
    retries = rounds = 0
    while True:
        reply = yield AskModel(stage.id, stage, options, context, history)
        if type(reply) is Delta:
            reply = yield from _read_stream(stage, reply, emit)

        if type(reply) is Failure:
            if not reply.malformed:
                raise ModelProviderError(f"stage {stage.id}: {reply.message}") from reply.cause
            category, refused = "tool_call_parse", RefusedReply("", reply.message)
        else:
            emit({"kind": "model_completed", "stage": stage.id})
            try:
                action = _read_action(stage, reply, options)
            except UnreadableReply as error:
                category, refused = "stage_output", RefusedReply(reply.text, str(error))
            else:
                if not isinstance(action, dict):
                    rounds += 1
                    limit = options.max_tool_rounds
                    if limit is not None and rounds > limit:
                        raise ModelOutputValidationError(
                            f"stage {stage.id} needs more than {limit} tool rounds"
                        )
                    results, failed = yield from _make_calls(stage, action, policies, scope, emit)
                    history = history, ToolRound(action, results)
                    if failed:
                        emit(_retry(stage, "tool_call", rounds, limit, failed.message))
                    continue
                objection = (yield Validate(stage.id, action, context)) if stage.validated else None
                if objection is None:
                    return action
                category, refused = "semantic_output", RefusedReply(reply.text, objection)

        retries += 1
        if retries > options.max_model_retries:
            raise ModelOutputValidationError(
                f"stage {stage.id} got no valid reply in {retries} attempts: {refused.reason}"
            )
        history = history, refused
        emit(_retry(stage, category, retries, options.max_model_retries, refused.reason))


def _read_stream(
    stage: Stage, piece: Delta | Reply | Failure, emit: Emit
) -> Steps[Reply | Failure]:
    guards: defaultdict[str, RepetitionGuard] = defaultdict(RepetitionGuard)
    while isinstance(piece, Delta):
        emit(
            {"kind": "model_delta", "stage": stage.id, "channel": piece.channel, "text": piece.text}
        )
        if guards[piece.channel].feed(piece.text):
            yield ReadStream.INTERRUPT
            return Reply(finish="interrupt")
        piece = yield ReadStream.NEXT
    return piece


def _read_action(
    stage: Stage, reply: Reply, options: RunOptions
) -> JsonObject | Sequence[ToolCall]:
    """The stage's valid output, or the calls that the reply asks for."""
    if reply.finish != "stop":
        raise UnreadableReply(_CUT_SHORT[reply.finish])
    if reply.calls and options.protocol == "native":
        return reply.calls
    if not reply.text:
        raise ModelProviderError(f"stage {stage.id}: the model's reply is empty")
    output = parse_reply(reply.text)
    if stage.offered and options.protocol == "envelope":
        match output:
            case {"kind": "tool_call", "tool": str(tool), "args": dict(args)}:
                return [ToolCall(tool, args)]
            case {"kind": "final", "output": dict(final)}:
                output = final
            case _:
                raise UnreadableReply("it is neither a `tool_call` nor a `final` envelope")
    if type_error := stage.outputs.type_error(output):
        raise UnreadableReply(type_error)
    return stage.outputs.as_output(output)


def _make_calls(
    stage: Stage, calls: Sequence[ToolCall], policies: Policies, scope: Scope, emit: Emit
) -> Steps[tuple[list[Json | Failure], Failure | None]]:
    """Each call's result, and the first failure. A failure does not stop the later calls."""
    results: list[Json | Failure] = []
    failed = None
    for call in calls:
        try:
            args = _checked_args(stage, call)
            result = yield from policies.call(stage.id, stage.offered[call.tool], args, scope, emit)
        except (PolicyDeniedError, ToolInvocationError) as error:
            result = Failure(str(error))
            failed = failed or result
        results.append(result)
    return results, failed


def _checked_args(stage: Stage, call: ToolCall) -> JsonObject:
    if call.tool not in stage.offered:
        raise ToolInvocationError(f"{call.tool!r} is not one of the tools {list(stage.offered)}")
    try:
        args = to_json(call.args)
    except NotJsonError as error:
        raise ToolInvocationError(f"the arguments of {call.tool}: {error}") from None
    if not isinstance(args, dict):
        raise ToolInvocationError(f"the arguments must be an object, got {type_name(args)}")
    if type_error := stage.offered[call.tool].params.type_error(args):
        raise ToolInvocationError(f"the arguments of {call.tool}: {type_error}")
    return args


def _retry(stage: Stage, category: str, attempt: int, limit: int | None, message: str) -> Event:
    return {
        "kind": "model_retry",
        "stage": stage.id,
        "category": category,
        "attempt": attempt,
        "max_retries": limit,
        "message": message,
    }
