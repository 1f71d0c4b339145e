"""OpenAI's Responses API, which keeps conversations for `previous_response_id`."""

import time
from collections.abc import Iterator

from tracemark._support.values import Json, JsonObject, show
from tracemark.provider import chat, rules
from tracemark.provider.completion import Completion, dump
from tracemark.provider.request import History, ProviderRequest, function_call
from tracemark.provider.rules import BadRequestError, maybe, need, objects, refuse

_ROLES = ("system", "developer", "user", "assistant")
_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
_UNKNOWN = "a stored id is unknown"
_Event = tuple[str, JsonObject]

error = chat.error


def read(body: JsonObject, history: History) -> ProviderRequest:
    """The request in `body`. Raises `BadRequestError` if OpenAI would refuse it."""
    # A stored prompt may name the model.
    if "prompt" not in body:
        need(body, "model", str)
    tools = [
        rules.openai_function(tool, place)
        for place, tool in objects(maybe(body, "tools", list), "tools")
        if need(tool, "type", str, place) == "function"
    ]
    request = ProviderRequest("responses", body, _messages(body, history), tools)
    choice, name = body.get("tool_choice"), None
    if isinstance(choice, dict) and choice.get("type") == "function":
        name = need(choice, "name", str, "tool_choice")
    request.forced_tool = rules.forced_tool(name, choice == "required", tools)
    form = maybe(maybe(body, "text", dict) or {}, "format", dict, "text")
    if form and form.get("type") == "json_schema":
        request.output_schema = rules.openai_format(form, "text.format")
    return request


def _conversation(body: JsonObject, history: History) -> Iterator[tuple[str, JsonObject]]:
    """The stored items that the request continues, and then its own, each after its place."""
    if previous := maybe(body, "previous_response_id", str):
        if previous not in history.conversations:
            refuse(BadRequestError(_UNKNOWN, "previous_response_id", show(previous)))
        for item in history.conversations.get(previous, ()):
            yield "previous_response_id", item
    if isinstance(text := body.get("input"), str):
        yield "input", {"role": "user", "content": text}
        return
    given = (maybe if previous or "prompt" in body else need)(body, "input", list)
    for place, item in objects(given, "input"):
        if item.get("type") == "item_reference" or item.keys() == {"id"}:
            if (name := need(item, "id", str, place)) not in history.items:
                refuse(BadRequestError(_UNKNOWN, f"{place}.id", show(name), 404))
                continue
            item = history.items[name]
        yield place, item


def _messages(body: JsonObject, history: History) -> list[JsonObject]:
    messages: list[JsonObject] = []
    if instructions := maybe(body, "instructions", str):
        messages.append({"role": "system", "content": instructions})
    called, waiting = set[str](), dict[str, str]()
    for place, item in _conversation(body, history):
        kind = item.get("type", "message")
        if kind == "message":
            role = rules.role_of(item, _ROLES, place).replace("developer", "system")
            messages.append({"role": role, "content": rules.text_of(item, "content", place)})
        elif kind == "function_call":
            call = [need(item, key, str, place) for key in ("call_id", "name", "arguments")]
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": ""})
            calls = messages[-1].setdefault("tool_calls", [])
            assert isinstance(calls, list)
            calls.append(function_call(*call))
            called.add(call[0])
            waiting[call[0]] = place
        elif kind == "function_call_output":
            call_id = need(item, "call_id", str, place)
            # The calls of a `conversation` object are on the provider's side.
            if call_id not in called and not (
                body.get("conversation") and history.call_ids[call_id]
            ):
                refuse(rules.no_call(place, call_id))
            waiting.pop(call_id, None)
            result = rules.text_of(item, "output", place)
            messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
    if waiting:
        refuse(rules.no_result(next(iter(waiting.values())), waiting))
    return messages


def whole(completion: Completion, history: History) -> JsonObject:
    """The body of a reply that is not streamed."""
    return _finished(completion, _items(completion), history)


def events(completion: Completion, history: History) -> Iterator[bytes]:
    """The events of a streamed reply."""
    for position, (kind, fields) in enumerate(_events(completion, history)):
        yield _event(f"response.{kind}", position, fields)


def error_event(message: str, position: int) -> bytes:
    """An error in mid-stream, after `position` events."""
    return _event("error", position, {"code": "server_error", "message": message, "param": None})


def _event(kind: str, position: int, fields: JsonObject) -> bytes:
    data = dump({"type": kind, "sequence_number": position, **fields})
    return b"event: %b\ndata: %b\n\n" % (kind.encode(), data)


def _events(completion: Completion, history: History) -> Iterator[_Event]:
    begun = _response(completion)
    yield "created", {"response": begun}
    yield "in_progress", {"response": begun}
    items = _items(completion)
    first_call = len(items) - len(completion.calls)
    # An item that breaks off is never said to be done.
    broken = len(items) - 1 if completion.finish == "none" else None
    for index, item in enumerate(items[:first_call]):
        yield from _text_events(completion, item, index, index != broken)
    unsent = [len(call.arguments) for call in completion.calls]
    for number, call, text in completion.call_steps():
        item = items[index := first_call + number]
        place: JsonObject = {"item_id": item["id"], "output_index": index}
        if text is None:
            empty: JsonObject = item | {"arguments": "", "status": "in_progress"}
            yield "output_item.added", {"output_index": index, "item": empty}
        else:
            unsent[number] -= len(text)
            yield "function_call_arguments.delta", place | {"delta": text}
        if not unsent[number] and index != broken:
            said = {"name": call.name, "arguments": call.arguments}
            yield "function_call_arguments.done", place | said
            yield "output_item.done", {"output_index": index, "item": item}
    # The client has its id, so it is stored even if its stream breaks off.
    response = _finished(completion, items, history)
    if completion.finish != "none":
        yield str(response["status"]), {"response": response}


def _text_events(
    completion: Completion, item: JsonObject, index: int, ends: bool
) -> Iterator[_Event]:
    place: JsonObject = {"item_id": item["id"], "output_index": index}
    channel = "reasoning" if item["type"] == "reasoning" else "assistant"
    if channel == "reasoning":
        part, kind, key = "reasoning_summary_part", "reasoning_summary_text", "text"
        place["summary_index"] = 0
        empty: JsonObject = {**item, "summary": []}
    else:
        is_refusal = completion.delivery.is_refusal
        part, kind, key = (
            "content_part",
            *(("refusal",) * 2 if is_refusal else ("output_text", "text")),
        )
        place["content_index"] = 0
        empty = item | {"content": [], "status": "in_progress"}
    texts = completion.texts(channel)
    logprobs: JsonObject = {"logprobs": []} if kind == "output_text" else {}
    yield "output_item.added", {"output_index": index, "item": empty}
    yield f"{part}.added", place | {"part": _part(completion, channel, "")}
    for text in texts:
        yield f"{kind}.delta", {**place, "delta": text, **logprobs}
    if ends:
        yield f"{kind}.done", {**place, key: "".join(texts), **logprobs}
        yield f"{part}.done", place | {"part": _part(completion, channel, "".join(texts))}
        yield "output_item.done", {"output_index": index, "item": item}


def _part(completion: Completion, channel: str, text: str) -> Json:
    if channel == "reasoning":
        return {"type": "summary_text", "text": text}
    if completion.delivery.is_refusal:
        return {"type": "refusal", "refusal": text}
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}


def _items(completion: Completion) -> list[JsonObject]:
    number = completion.number
    items: list[JsonObject] = []
    if reasoning := "".join(completion.texts("reasoning")):
        summary = [_part(completion, "reasoning", reasoning)]
        items.append({"id": f"rs_tm{number}", "type": "reasoning", "summary": summary})
    if (text := "".join(completion.texts())) or not (completion.calls or items):
        message: JsonObject = {"id": f"msg_tm{number}", "type": "message", "role": "assistant"}
        content = [_part(completion, "assistant", text)]
        items.append(message | {"content": content, "status": "completed"})
    for index, (call_id, name, arguments) in enumerate(completion.calls):
        call: JsonObject = {"id": f"fc_tm{number}_{index}", "type": "function_call"}
        call |= {"call_id": call_id, "name": name, "arguments": arguments, "status": "completed"}
        items.append(call)
    if _incomplete(completion) and "status" in items[-1]:
        items[-1]["status"] = "incomplete"
    return items


def _incomplete(completion: Completion) -> str | None:
    return None if completion.delivery.is_refusal else _INCOMPLETE.get(completion.finish)


def _response(completion: Completion) -> JsonObject:
    body = completion.request.body
    return {
        "id": f"resp_tm{completion.number}",
        "object": "response",
        "created_at": int(time.time()),
        "status": "in_progress",
        "error": None,
        "incomplete_details": None,
        "instructions": body.get("instructions"),
        "model": completion.request.model,
        "output": [],
        "parallel_tool_calls": body.get("parallel_tool_calls") is not False,
        "previous_response_id": body.get("previous_response_id"),
        "tool_choice": body.get("tool_choice") or "auto",
        "tools": body.get("tools") or [],
        "usage": None,
    }


def _finished(completion: Completion, items: list[JsonObject], history: History) -> JsonObject:
    asked, said, reason = completion.input_tokens, completion.output_tokens, _incomplete(completion)
    response: JsonObject = {
        **_response(completion),
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "output": items,
        "usage": {
            "input_tokens": asked,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": said,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": asked + said,
        },
    }
    store(response, completion.request.body, history)
    return response


def store(response: JsonObject, body: JsonObject, history: History) -> None:
    """Keep the `response` to the request `body` for later requests, unless that says not to."""
    if body.get("store") is not False:
        with rules.tolerating():
            earlier = [item for _, item in _conversation(body, history)]
        output = response.get("output")
        items = (
            [item for item in output if isinstance(item, dict)] if isinstance(output, list) else []
        )
        history.conversations[str(response.get("id"))] = earlier + items
        history.items.update((str(item.get("id")), item) for item in items)
