"""The messages that a model sees. No rule of the semantics depends on their wording."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol, Failure, ToolCall

if TYPE_CHECKING:
    from tracemark.reference.program import Stage

# A degenerate reply would fill the context window, and invite its own echo.
_MAX_ECHO = 2000


class RefusedReply(NamedTuple):
    text: str
    reason: str


class ToolRound(NamedTuple):
    calls: Sequence[ToolCall]
    results: Sequence[Json | Failure]


Turn: TypeAlias = RefusedReply | ToolRound
# The earlier turns and the latest. Each request keeps the history as it was, with no copy.
History: TypeAlias = tuple["History", Turn] | None


def render_messages(
    stage: "Stage", context: JsonObject, history: History, protocol: ActionProtocol
) -> list[JsonObject]:
    enveloped = protocol == "envelope" and bool(stage.offered)
    task = stage.prompt + (f"\n\nData:\n{_text(context)}" if context else "")
    messages = [_message("system", _instructions(stage, enveloped)), _message("user", task)]
    turns = []
    while history:
        history, turn = history
        turns.append(turn)
    for number, turn in enumerate(reversed(turns)):
        if isinstance(turn, RefusedReply):
            if turn.text:
                messages.append(_message("assistant", turn.text[:_MAX_ECHO]))
            messages.append(_message("user", f"Answer again, and mend this:\n{turn.reason}"))
        else:
            messages += _envelope_round(turn) if enveloped else _native_round(turn, number)
    return messages


def _instructions(stage: "Stage", enveloped: bool) -> str:
    schema = _text(stage.outputs.json_schema())
    opening = f"You carry out the step {stage.id} of a workflow. "
    if not enveloped:
        return f"{opening}Answer with one JSON object and nothing else. Its schema: {schema}"
    tools = "\n".join(
        f"- {name}({', '.join(f'{p}: {kind}' for p, kind in tool.spec.params.items())}) "
        f"{tool.spec.description}".rstrip()
        for name, tool in stage.offered.items()
    )
    return (
        f"{opening}Each of your replies is one JSON object and nothing else.\n"
        'To use a tool: {"kind":"tool_call","tool":NAME,"args":{...}}\n'
        'To finish: {"kind":"final","output":OUTPUT}\n'
        f"The schema of OUTPUT: {schema}\nTools:\n{tools}"
    )


def _envelope_round(turn: ToolRound) -> list[JsonObject]:
    (call,), (result,) = turn
    envelope = {"kind": "tool_call", "tool": call.tool, "args": call.args}
    return [
        _message("assistant", _text(envelope)),
        _message("user", f"Result of {call.tool}: {_result(result)}"),
    ]


def _native_round(turn: ToolRound, number: int) -> list[JsonObject]:
    ids = [call.id or f"call_{number}_{index}" for index, call in enumerate(turn.calls)]
    calls = [
        {"id": id_, "type": "function", "function": {"name": c.tool, "arguments": _text(c.args)}}
        for id_, c in zip(ids, turn.calls, strict=True)
    ]
    return [
        _message("assistant", "") | {"tool_calls": calls},
        *(
            _message("tool", _result(result)) | {"tool_call_id": id_}
            for id_, result in zip(ids, turn.results, strict=True)
        ),
    ]


def _result(result: Json | Failure) -> str:
    if isinstance(result, Failure):
        return f"The call failed: {result.message}"
    return result if isinstance(result, str) else _text(result)


def _message(role: str, content: str) -> JsonObject:
    # A refused reply may hold a lone surrogate, which no adapter could encode.
    return {"role": role, "content": content.encode(errors="backslashreplace").decode()}


def _text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)
