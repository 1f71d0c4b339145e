"""The messages that a model sees. No rule of the semantics depends on their wording."""

import json
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import orjson

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol, Failure, ToolCall
from tracemark.reference.task import Task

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
    task: Task, context: JsonObject, history: History, protocol: ActionProtocol
) -> list[JsonObject]:
    enveloped = protocol == "envelope" and bool(task.offered)
    messages = [_message("user", task.prompt + (f"\n\nData:\n{_text(context)}" if context else ""))]
    if task.outputs is not None:
        schema = _text(task.outputs.json_schema())
        messages.insert(0, _message("system", _instructions(task, schema, enveloped)))
    used_ids: set[str] = set()
    turns = []
    while history:
        history, turn = history
        turns.append(turn)
    for number, turn in enumerate(reversed(turns)):
        if isinstance(turn, RefusedReply):
            if turn.text:
                messages.append(_message("assistant", turn.text[:_MAX_ECHO]))
            messages.append(_message("user", f"Answer again, and mend this:\n{turn.reason}"))
        elif enveloped:
            messages += _envelope_round(turn)
        else:
            messages += _native_round(turn, number, used_ids)
    return messages


def _instructions(task: Task, schema: str, enveloped: bool) -> str:
    opening = f"You carry out the step {task.id} of a workflow. " if task.id else ""
    if not enveloped:
        return f"{opening}Answer with one JSON object and nothing else. Its schema: {schema}"
    tools = "\n".join(
        f"- {name}({', '.join(f'{p}: {kind}' for p, kind in tool.spec.params.items())}) "
        f"{tool.spec.description}".rstrip()
        for name, tool in task.offered.items()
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


def _native_round(turn: ToolRound, number: int, used_ids: set[str]) -> list[JsonObject]:
    ids = []
    for index, call in enumerate(turn.calls):
        # Some providers repeat an id, and others refuse a history that does.
        id_ = call.id or f"call_{number}_{index}"
        while id_ in used_ids:
            id_ += f"_{number}_{index}"
        used_ids.add(id_)
        ids.append(id_)
    calls = [
        {"id": id_, "type": "function", "function": {"name": c.tool, "arguments": _arguments(c)}}
        for id_, c in zip(ids, turn.calls, strict=True)
    ]
    return [
        _message("assistant", "") | {"tool_calls": calls},
        *(
            _message("tool", _result(result)) | {"tool_call_id": id_}
            for id_, result in zip(ids, turn.results, strict=True)
        ),
    ]


def _arguments(call: ToolCall) -> str:
    if call.raw_args is None:
        return _text(call.args)
    # Servers that parse the history refuse arguments that are no JSON object.
    try:
        return call.raw_args if isinstance(orjson.loads(call.raw_args), dict) else "{}"
    except orjson.JSONDecodeError:
        return "{}"


def _result(result: Json | Failure) -> str:
    if isinstance(result, Failure):
        return f"The call failed: {result.message}"
    return result if isinstance(result, str) else _text(result)


def _message(role: str, content: str) -> JsonObject:
    # A refused reply may hold a lone surrogate, which no adapter could encode.
    return {"role": role, "content": content.encode(errors="backslashreplace").decode()}


def _text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)
