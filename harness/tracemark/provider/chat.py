"""OpenAI's Chat Completions API."""

import time
from collections import Counter
from collections.abc import Iterator

from tracemark._support.values import Json, JsonObject
from tracemark.provider import rules
from tracemark.provider.completion import Completion, dump
from tracemark.provider.request import History, ProviderRequest, function_call
from tracemark.provider.rules import BadRequestError, maybe, need, objects, refuse

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


def read(body: JsonObject, history: History) -> ProviderRequest:
    """The request in `body`. Raises `BadRequestError` if OpenAI would refuse it."""
    need(body, "model", str)
    tools = [
        rules.openai_function(need(tool, "function", dict, place), f"{place}.function")
        for place, tool in objects(maybe(body, "tools", list), "tools")
        if need(tool, "type", str, place) == "function"
    ]
    request = ProviderRequest("chat", body, _messages(body, history), tools)
    if body.get("stream_options") is not None and not request.streamed:
        refuse(BadRequestError("an option needs another", "stream_options", "stream must be true"))
    choice, name = body.get("tool_choice"), None
    if isinstance(choice, dict) and choice.get("type") == "function":
        name = need(need(choice, "function", dict, "tool_choice"), "name", str, "tool_choice")
    request.forced_tool = rules.forced_tool(name, choice == "required", tools)
    if choice not in (None, "none") and not body.get("tools"):
        refuse(BadRequestError("an option needs another", "tool_choice", "tools must be given"))
    form = maybe(body, "response_format", dict)
    if form and form.get("type") == "json_schema":
        named = need(form, "json_schema", dict, "response_format")
        request.output_schema = rules.openai_format(named, "response_format.json_schema")
    return request


def _messages(body: JsonObject, history: History) -> list[JsonObject]:
    messages = []
    # The latest assistant message: its place, the results that each id may get, and the open ids.
    caller, called, waiting = "", Counter[str](), set[str]()
    for place, given in objects(rules.filled(body, "messages"), "messages"):
        role = rules.role_of(given, _ROLES, place)
        message: JsonObject = {"role": "system" if role == "developer" else role}
        if role == "tool":
            call_id = message["tool_call_id"] = need(given, "tool_call_id", str, place)
            if call_id not in called:
                refuse(rules.no_call(place, call_id))
            elif called[call_id] < 1 and history.call_ids[call_id] < 2:
                refuse(rules.second_result(place, call_id))
            called[call_id] -= 1
            waiting.discard(call_id)
        else:
            if waiting:
                refuse(rules.no_result(caller, waiting))
            calls: list[JsonObject] = []
            if role == "assistant" and given.get("tool_calls") is not None:
                calls = list(_calls(given, place))
                message["tool_calls"] = calls
            caller, called = place, Counter(str(call["id"]) for call in calls)
            waiting = set(called)
        if given.get("content") is None and (role == "function" or _says_more(role, given)):
            message["content"] = maybe(given, "refusal", str, place) or ""
        else:
            message["content"] = rules.text_of(given, "content", place)
        messages.append(message)
    if waiting:
        refuse(rules.no_result(caller, waiting))
    return messages


def _says_more(role: str, message: JsonObject) -> bool:
    keys = ("tool_calls", "function_call", "refusal", "audio")
    return role == "assistant" and any(map(message.get, keys))


def _calls(message: JsonObject, place: str) -> Iterator[JsonObject]:
    for where, call in objects(rules.filled(message, "tool_calls", place), f"{place}.tool_calls"):
        is_custom = need(call, "type", str, where) == "custom"
        key, arguments = ("custom", "input") if is_custom else ("function", "arguments")
        function = need(call, key, dict, where)
        yield function_call(
            need(call, "id", str, where),
            need(function, "name", str, f"{where}.{key}"),
            need(function, arguments, str, f"{where}.{key}"),
        )


def whole(completion: Completion, history: History) -> JsonObject:
    """The body of a reply that is not streamed."""
    message: JsonObject = {"role": "assistant", "content": None, "refusal": None}
    if (text := "".join(completion.texts())) or not completion.calls:
        message["refusal" if completion.delivery.is_refusal else "content"] = text
    if reasoning := completion.texts("reasoning"):
        message["reasoning_content"] = "".join(reasoning)
    if completion.calls:
        message["tool_calls"] = [function_call(*call) for call in completion.calls]
    choice: Json = {
        "index": 0,
        "message": message,
        "logprobs": None,
        "finish_reason": _finish_reason(completion),
    }
    return _head(completion, "chat.completion") | {"choices": [choice], "usage": _usage(completion)}


def events(completion: Completion, history: History) -> Iterator[bytes]:
    """The events of a streamed reply."""
    head, delivery = _head(completion, "chat.completion.chunk"), completion.delivery
    # All chunks begin alike, and a long reply has thousands.
    start = b'data: %b,"choices":[{"index":0,"logprobs":null,"delta":' % dump(head)[:-1]

    def chunk(delta: Json, finish: bytes = b"null") -> bytes:
        return b'%b%b,"finish_reason":%b}]}\n\n' % (start, dump(delta), finish)

    if delivery.padding:
        # Azure opens a stream with a chunk that has no choice.
        yield b"data: %b\n\n" % dump(head | {"choices": []})
    key = "refusal" if delivery.is_refusal else "content"
    is_silent = delivery.is_refusal or (completion.calls and not completion.texts())
    yield chunk({"role": "assistant", "content": None if is_silent else "", "refusal": None})
    for piece in completion.pieces:
        yield chunk({key if piece.channel == "assistant" else "reasoning_content": piece.text})
    for index, call, text in completion.call_steps():
        if delivery.whole and text is not None:
            continue
        part: JsonObject = {"index": delivery.first_index + (0 if delivery.shared_index else index)}
        if delivery.ids == "every" or (delivery.ids == "first" and text is None):
            part["id"] = call.id
        if text is None or delivery.repeat_name:
            arguments = call.arguments if delivery.whole else text or ""
            part |= {"type": "function", "function": {"name": call.name, "arguments": arguments}}
        else:
            part["function"] = {"arguments": text}
        yield chunk({"tool_calls": [part]})
    if completion.finish == "none":
        return
    yield chunk({}, dump(_finish_reason(completion)))
    options = completion.request.body.get("stream_options")
    if delivery.padding or (isinstance(options, dict) and options.get("include_usage")):
        yield b"data: %b\n\n" % dump(head | {"choices": [], "usage": _usage(completion)})
    yield b"data: [DONE]\n\n"


def error(status: int, message: str, place: str | None = None) -> JsonObject:
    """The body of an HTTP error."""
    kind = "server_error" if status >= 500 else "invalid_request_error"
    kind = "requests" if status == 429 else kind
    return {"error": {"message": message, "type": kind, "param": place, "code": _CODES.get(status)}}


def error_event(message: str, position: int) -> bytes:
    """An error in mid-stream, after `position` events."""
    return b"data: %b\n\n" % dump(error(500, message))


def _head(completion: Completion, kind: str) -> JsonObject:
    return {
        "id": f"chatcmpl-tm{completion.number}",
        "object": kind,
        "created": int(time.time()),
        "model": completion.request.model,
    }


def _finish_reason(completion: Completion) -> str:
    if completion.delivery.finish_reason:
        return completion.delivery.finish_reason
    if completion.finish in ("length", "content_filter") and not completion.delivery.is_refusal:
        return completion.finish
    return "tool_calls" if completion.calls else "stop"


def _usage(completion: Completion) -> Json:
    asked, said = completion.input_tokens, completion.output_tokens
    return {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}
