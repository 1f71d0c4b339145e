"""Anthropic's Messages API."""

import json
import re
from collections.abc import Iterator

from tracemark._support.values import Json, JsonObject, show
from tracemark.provider import rules
from tracemark.provider.completion import Call, Completion, dump
from tracemark.provider.request import History, OfferedTool, ProviderRequest, function_call
from tracemark.provider.rules import BadRequestError, maybe, need, objects, refuse

_MAX_NAME = 128
_CALL_ID = re.compile(r"[a-zA-Z0-9_-]+")
_SIGNATURE = "c2NyaXB0ZWQ="
_STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}
# One script serves every API, and no Messages server says these.
_CHAT_REASONS = ("stop", "tool_calls", "function_call", "length", "content_filter")
_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def read(body: JsonObject, history: History) -> ProviderRequest:
    """The request in `body`. Raises `BadRequestError` if Anthropic would refuse it."""
    need(body, "model", str)
    need(body, "max_tokens", int)
    tools = _tools(body)
    request = ProviderRequest("messages", body, list(_messages(body, history)), tools)
    if choice := maybe(body, "tool_choice", dict):
        name = choice.get("name") if choice.get("type") == "tool" else None
        # The name may also be that of a server tool, which is no function.
        name = name if any(tool.name == name for tool in tools) else None
        request.forced_tool = rules.forced_tool(name, choice.get("type") == "any", tools)
    form = (maybe(body, "output_config", dict) or {}).get("format") or body.get("output_format")
    if isinstance(form, dict):
        schema = request.output_schema = need(form, "schema", dict, "output_config.format")
        rules.check_schema(schema, "output_config.format.schema", any_root=True)
    return request


def _tools(body: JsonObject) -> list[OfferedTool]:
    tools: dict[str, OfferedTool] = {}
    for place, tool in objects(maybe(body, "tools", list), "tools"):
        if tool.get("type") not in (None, "custom"):
            continue
        name = rules.name_of(tool, place, _MAX_NAME)
        if name in tools:
            refuse(BadRequestError("two tools have one name", f"{place}.name", show(name)))
        schema = need(tool, "input_schema", dict, place)
        need(schema, "type", str, f"{place}.input_schema")
        rules.check_schema(schema, f"{place}.input_schema")
        tools[name] = OfferedTool(name, maybe(tool, "description", str, place) or "", schema)
    return list(tools.values())


def _messages(body: JsonObject, history: History) -> Iterator[JsonObject]:
    if system := body.get("system"):
        yield {"role": "system", "content": rules.text_of(body, "system", "")}
        _text_checked(system, "system")
    given = rules.filled(body, "messages")
    # Consecutive messages of one role are one turn. `called` has the latest assistant turn's ids.
    caller, called, waiting, seen = "", set[str](), set[str](), set[str]()
    previous = ""
    for place, message in objects(given, "messages"):
        role = rules.role_of(message, ("user", "assistant", "system"), place)
        text = rules.text_of(message, "content", place)
        if role == "assistant" and previous != role:
            if waiting:
                refuse(rules.no_result(caller, waiting))
            called, waiting = set(), set()
        previous = role
        blocks = _blocks(message, place, may_be_empty=role == "assistant" and message is given[-1])
        calls, said = [], False
        for where, block in blocks:
            if block["type"] == "tool_use":
                call_id = _call_id(block, where, seen, history)
                arguments = dump(need(block, "input", dict, where)).decode()
                calls.append(function_call(call_id, need(block, "name", str, where), arguments))
                caller = place
                called.add(call_id)
                waiting.add(call_id)
            elif block["type"] == "tool_result":
                call_id = need(block, "tool_use_id", str, where)
                if call_id not in called:
                    refuse(rules.no_call(where, call_id))
                elif call_id not in waiting and history.call_ids[call_id] < 2:
                    refuse(rules.second_result(where, call_id))
                waiting.discard(call_id)
                result = rules.text_of(block, "content", where) if block.get("content") else ""
                yield {"role": "tool", "tool_call_id": call_id, "content": result}
            elif role == "user" and waiting:
                # Results come first in their turn.
                refuse(rules.no_result(caller, waiting))
            else:
                said = True
        if calls:
            yield {"role": role, "content": text, "tool_calls": calls}
        elif said:
            yield {"role": role, "content": text}
    if waiting:
        refuse(rules.no_result(caller, waiting))


def _blocks(message: JsonObject, place: str, may_be_empty: bool) -> list[tuple[str, JsonObject]]:
    content, place = message["content"], f"{place}.content"
    if not content:
        if not may_be_empty and message["role"] != "system":
            refuse(BadRequestError("a message is empty", place, "only a last assistant's may be"))
        return []
    return _text_checked(content, place)


def _text_checked(content: Json, place: str) -> list[tuple[str, JsonObject]]:
    """The blocks of `content`, of which no text block may be empty."""
    parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
    blocks = list(objects(parts, place))
    for where, block in blocks:
        if block["type"] == "text" and not block["text"]:
            refuse(BadRequestError("a text block is empty", where, "leave the block out"))
    return blocks


def _call_id(block: JsonObject, place: str, seen: set[str], history: History) -> str:
    call_id = need(block, "id", str, place)
    # An app is not to blame for an id that the script gave it.
    issued = history.call_ids[call_id]
    if not issued and not _CALL_ID.fullmatch(call_id):
        detail = f"{show(call_id)} is not letters, digits, underscores and dashes"
        refuse(BadRequestError("a call's id is illegal", f"{place}.id", detail))
    if call_id in seen and issued < 2:
        refuse(BadRequestError("two calls have one id", f"{place}.id", show(call_id)))
    seen.add(call_id)
    return call_id


def whole(completion: Completion, history: History) -> JsonObject:
    """The body of a reply that is not streamed."""
    content: list[Json] = []
    if reasoning := "".join(completion.texts("reasoning")):
        content.append({"type": "thinking", "thinking": reasoning, "signature": _SIGNATURE})
    if text := "".join(completion.texts()):
        content.append({"type": "text", "text": text})
    content += [_tool_use(call, _input(call)) for call in completion.calls]
    return _message(completion, content, _stop_reason(completion), completion.output_tokens)


def events(completion: Completion, history: History) -> Iterator[bytes]:
    """The events of a streamed reply. Blocks come one after another, never interleaved."""
    yield _event("message_start", message=_message(completion, [], None, 1))
    blocks: list[tuple[Json, list[Json]]] = []
    if reasoning := completion.texts("reasoning"):
        deltas: list[Json] = [{"type": "thinking_delta", "thinking": text} for text in reasoning]
        deltas.append({"type": "signature_delta", "signature": _SIGNATURE})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if texts := completion.texts():
        deltas = [{"type": "text_delta", "text": text} for text in texts]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for call in completion.calls:
        fragments = ("", *completion.fragments_of(call))
        deltas = [{"type": "input_json_delta", "partial_json": text} for text in fragments]
        blocks.append((_tool_use(call, {}), deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield _event("content_block_start", index=index, content_block=block)
        if completion.delivery.padding:
            yield _event("ping")
        for delta in deltas:
            yield _event("content_block_delta", index=index, delta=delta)
        if completion.finish != "none" or index + 1 < len(blocks):
            yield _event("content_block_stop", index=index)
    if completion.finish != "none":
        ending = {"stop_reason": _stop_reason(completion), "stop_sequence": None}
        usage = {"output_tokens": completion.output_tokens}
        yield _event("message_delta", delta=ending, usage=usage)
        yield _event("message_stop")


def error(status: int, message: str, place: str | None = None) -> JsonObject:
    """The body of an HTTP error."""
    kind = _ERRORS.get(status, "api_error" if status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": message}}


def error_event(message: str, position: int) -> bytes:
    """An error in mid-stream, after `position` events."""
    return _event("error", error=error(500, message)["error"])


def _event(kind: str, **fields: Json) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (kind.encode(), dump({"type": kind, **fields}))


def _message(completion: Completion, content: Json, stop: str | None, tokens: int) -> JsonObject:
    return {
        "id": f"msg_tm{completion.number}",
        "type": "message",
        "role": "assistant",
        "model": completion.request.model,
        "content": content,
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": {"input_tokens": completion.input_tokens, "output_tokens": tokens},
    }


def _tool_use(call: Call, arguments: Json) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}


def _input(call: Call) -> Json:
    """A whole message holds arguments only as an object, so any others arrive as an empty one."""
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def _stop_reason(completion: Completion) -> str:
    usual = _STOP_REASONS.get(completion.finish, "tool_use" if completion.calls else "end_turn")
    given = completion.delivery.finish_reason
    return usual if given in ("", *_CHAT_REASONS) else given
