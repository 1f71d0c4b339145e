"""What a real provider sent, as the scripted reply that says the same."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from tracemark._support.values import Json, JsonObject, NotJsonError, to_json
from tracemark.provider.request import ApiName

_FINISHES = {
    "length": "length",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "content_filter",
    "refusal": "content_filter",
}


@dataclass
class HeardCall:
    """A tool call, with its arguments in the fragments that brought them."""

    id: str = ""
    name: str = ""
    fragments: list[str] = field(default_factory=list)

    @property
    def args(self) -> JsonObject | None:
        """The arguments, or None if they are no JSON object."""
        return json_object("".join(self.fragments) or "{}")


@dataclass
class Transcript:
    """One reply, in any of the APIs. Reasoning is left out."""

    status: int = 200
    texts: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    calls: list[HeardCall] = field(default_factory=list)
    # The provider's own word, or "" if the reply broke off.
    finish: str = ""
    errored: bool = False
    # The Responses API's last word, which later requests may refer to.
    response: JsonObject | None = None
    _by_index: dict[str, HeardCall] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        """Whether the app got no whole reply."""
        return self.errored or not self.finish

    def scripted(self) -> JsonObject:
        """The reply as a suite writes it. Errors lose their text, which may quote a key."""
        if self.status >= 400:
            return {"status": self.status}
        if self.refusals and not self.failed:
            return {"refusal": "".join(self.refusals)}
        text, reply = "".join(self.texts), JsonObject()
        if text:
            reply |= {"stream": [text]} if self.failed else {"text": text}
        if self.calls:
            reply["calls"] = [_scripted_call(call) for call in self.calls]
        if self.errored:
            return reply | {"error": "the provider failed"}
        if self.failed:
            return reply | {"finish": "none"} if reply else {"disconnect": True}
        finish = _FINISHES.get(self.finish)
        return (reply or {"text": ""}) | ({"finish": finish} if finish else {})

    def _open_call(self, index: Json, call_id: Json, name: Json, arguments: Json = "") -> None:
        call = self._by_index[str(index)] = HeardCall(str(call_id or ""), str(name or ""))
        self.calls.append(call)
        self._add_arguments(index, arguments)

    def _add_arguments(self, index: Json, text: Json) -> None:
        if text and (call := self._by_index.get(str(index))):
            call.fragments.append(text if isinstance(text, str) else json.dumps(text))

    def _take_chat(self, body: Json) -> None:
        match body:
            case {"choices": [dict(choice), *_]} if not choice.get("index"):
                said = choice.get("delta") or choice.get("message")
                self.finish = str(choice.get("finish_reason") or self.finish)
            case _:
                return
        if not isinstance(said, dict):
            return
        for key, texts in (("content", self.texts), ("refusal", self.refusals)):
            if isinstance(text := said.get(key), str) and text:
                texts.append(text)
        for position, part in enumerate(said.get("tool_calls") or ()):
            match part:
                case {"function": dict(function)}:
                    index, call_id = part.get("index", position), part.get("id")
                    call = self._by_index.get(str(index))
                    # Some servers give every call one index, and some repeat the id in each chunk.
                    if call is None or "message" in choice or (call_id and call_id != call.id):
                        self._open_call(index, call_id, function.get("name"))
                    elif not call.name:
                        call.name = str(function.get("name") or "")
                    self._add_arguments(index, function.get("arguments"))

    def _take_messages(self, body: Json) -> None:
        match body:
            case {"content": list(blocks), "stop_reason": reason}:
                for index, block in enumerate(blocks):
                    self._take_messages({"index": index, "content_block": block})
                self.finish = str(reason or "")
            case {"content_block": {"type": "text", "text": str(text)}}:
                self.texts.append(text)
            case {"index": index, "content_block": dict(block)} if block.get("type") == "tool_use":
                self._open_call(index, block.get("id"), block.get("name"), block.get("input"))
            case {"delta": {"type": "text_delta", "text": str(text)}}:
                self.texts.append(text)
            case {"index": index, "delta": {"partial_json": str(text)}}:
                self._add_arguments(index, text)
            case {"delta": {"stop_reason": str(reason)}}:
                self.finish = reason

    def _take_responses(self, body: Json) -> None:
        match body:
            case {"type": "response.failed"}:
                self.errored = True
            case {"type": "response.completed" | "response.incomplete", "response": response}:
                self._take_responses(response)
            case {"output": list(items)} if isinstance(body, dict):
                # It holds the whole reply, in place of the deltas before it.
                self.texts, self.refusals, self.calls, self.response = [], [], [], body
                for index, item in enumerate(items):
                    self._take_responses({"output_index": index, "item": item})
                details = body.get("incomplete_details")
                reason = details.get("reason") if isinstance(details, dict) else None
                self.finish = str(reason or "completed")
            case {"type": "response.output_item.done"}:
                pass
            case {"output_index": index, "item": dict(call)} if call.get("type") == "function_call":
                self._open_call(index, call.get("call_id"), call.get("name"), call.get("arguments"))
            case {"item": {"type": "message", "content": list(parts)}}:
                for part in parts:
                    match part:
                        case {"text": str(text)}:
                            self.texts.append(text)
                        case {"refusal": str(text)}:
                            self.refusals.append(text)
            case {"type": "response.output_text.delta", "delta": str(text)}:
                self.texts.append(text)
            case {
                "type": "response.function_call_arguments.delta",
                "output_index": index,
                "delta": str(text),
            }:
                self._add_arguments(index, text)


def transcribe(api: ApiName, status: int, data: bytes) -> Transcript:
    """The reply in an HTTP body, streamed or not, as far as it has arrived."""
    heard = Transcript(status)
    take = {
        "chat": heard._take_chat,
        "messages": heard._take_messages,
        "responses": heard._take_responses,
    }[api]
    for text in _documents(data.decode(errors="replace")) if status < 400 else ():
        if (body := json_object(text)) is not None:
            heard.errored |= bool(body.get("error")) or body.get("type") == "error"
            take(body)
    return heard


def _documents(text: str) -> Iterator[str]:
    """A whole body, or the data of each server-sent event."""
    if text.lstrip().startswith("{"):
        yield text
        return
    for event in re.sub(r"\r\n?", "\n", text).split("\n\n"):
        yield "\n".join(line[5:] for line in event.split("\n") if line.startswith("data:"))


def json_object(text: str) -> JsonObject | None:
    """The JSON object that `text` is, or None."""
    with suppress(ValueError, RecursionError, NotJsonError):
        if isinstance(value := to_json(json.loads(text)), dict):
            return value
    return None


def _scripted_call(call: HeardCall) -> JsonObject:
    if (args := call.args) is None:
        return {"tool": call.name, "raw_args": "".join(call.fragments)}
    return {"tool": call.name} | ({"args": args} if args else {})
