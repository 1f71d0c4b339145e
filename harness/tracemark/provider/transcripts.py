"""What a real provider sent, as the scripted reply that says the same."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from tracemark._support.values import Json, JsonObject, NotJsonError, to_json
from tracemark.provider.request import ApiName
from tracemark.runtime.finish_reasons import finish_of
from tracemark.runtime.streamed_calls import StreamedCall, StreamedCalls


@dataclass
class Transcript:
    """One reply, in any of the APIs. Reasoning is left out."""

    status: int = 200
    texts: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    # The provider's own word, or "" if the reply broke off.
    finish: str = ""
    errored: bool = False
    # The Responses API's last word, which later requests may refer to.
    response: JsonObject | None = None
    _calls: StreamedCalls = field(default_factory=StreamedCalls)

    @property
    def calls(self) -> list[StreamedCall]:
        """The tool calls."""
        return self._calls.calls

    @property
    def failed(self) -> bool:
        """Whether the app got no whole reply."""
        return self.errored or finish_of(self.finish) == "none"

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
        finish = finish_of(self.finish)
        return (reply or {"text": ""}) | ({} if finish == "stop" else {"finish": finish})

    def _add(self, index: Json, arguments: Json, call_id: Json = "", name: Json = "") -> None:
        text = (
            arguments if isinstance(arguments, str) else json.dumps(arguments) if arguments else ""
        )
        self._calls.add(str(index), str(call_id or ""), str(name or ""), text)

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
        parts = said.get("tool_calls")
        for position, part in enumerate(parts if isinstance(parts, list) else ()):
            match part:
                case {"function": dict(function)}:
                    index = position if "message" in choice else part.get("index")
                    self._add(
                        index, function.get("arguments"), part.get("id"), function.get("name")
                    )

    def _take_messages(self, body: Json) -> None:
        match body:
            case {"content": list(blocks), "stop_reason": reason}:
                for index, block in enumerate(blocks):
                    self._take_messages({"index": index, "content_block": block})
                self.finish = str(reason or "")
            case {"content_block": {"type": "text", "text": str(text)}}:
                self.texts.append(text)
            case {"index": index, "content_block": dict(block)} if block.get("type") == "tool_use":
                self._add(index, block.get("input"), block.get("id"), block.get("name"))
            case {"delta": {"type": "text_delta", "text": str(text)}}:
                self.texts.append(text)
            case {"index": index, "delta": {"partial_json": str(text)}}:
                # The provider's own tools stream their input too, and are no calls of the app's.
                if self._calls.has(str(index)):
                    self._add(index, text)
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
                self.texts, self.refusals, self._calls = [], [], StreamedCalls()
                self.response = body
                for index, item in enumerate(items):
                    self._take_responses({"output_index": index, "item": item})
                details = body.get("incomplete_details")
                reason = details.get("reason") if isinstance(details, dict) else None
                self.finish = str(reason or "completed")
            case {"type": "response.output_item.done"}:
                pass
            case {"output_index": index, "item": dict(call)} if call.get("type") == "function_call":
                self._add(index, call.get("arguments"), call.get("call_id"), call.get("name"))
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
                self._add(index, text)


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


def args_of(call: StreamedCall) -> JsonObject | None:
    """A call's arguments, or None if they are no JSON object."""
    return json_object(call.arguments or "{}")


def _scripted_call(call: StreamedCall) -> JsonObject:
    if (args := args_of(call)) is None:
        return {"tool": call.name, "raw_args": call.arguments}
    return {"tool": call.name} | ({"args": args} if args else {})
