"""Expectations about the order of a request's messages, and the pairing of calls and results."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import Field

from tracemark._support.values import Json, JsonObject, show
from tracemark.suite.model import SuiteModel, Text
from tracemark.suite.patterns import missing_part

# What is expected under which key, and what was found instead.
_Unmet = tuple[str, str, str]


class ExpectedCallInHistory(SuiteModel):
    """A native call as an assistant's message repeats it. Only the given keys are compared."""

    tool: str | None = None
    args: JsonObject | None = Field(None, description="Parts of its arguments.")
    id: str | None = None


class ExpectedMessage(SuiteModel):
    """One message of a request."""

    role: Literal["system", "user", "assistant", "tool"]
    mentions: list[Text] = Field([], description="Text that it holds.")
    calls: list[ExpectedCallInHistory] = Field([], description="All its native calls, in order.")


def unmet_history(
    wanted: Sequence[ExpectedMessage], messages: Sequence[JsonObject]
) -> Iterator[_Unmet]:
    """How `messages` are malformed, or do not end in `wanted`."""
    for found in _malformations(messages):
        yield "history", "a well-formed conversation", found
    if len(messages) < len(wanted):
        yield "history", f"at least {len(wanted)} messages", str(len(messages))
    for index, (expected, message) in enumerate(
        zip(wanted, messages[-len(wanted) :], strict=False)
    ):
        place = f"history[{index}]"
        if message.get("role") != expected.role:
            yield f"{place}.role", show(expected.role), show(message.get("role"))
        for text in expected.mentions:
            if text not in str(message.get("content") or ""):
                yield f"{place}.mentions", show(text), "no such text"
        calls = [call.model_dump(exclude_none=True) for call in expected.calls]
        if differing := missing_part(calls, _calls_in(message)):
            yield f"{place}.calls{differing.where}", differing.expected, differing.actual


def _malformations(messages: Sequence[JsonObject]) -> Iterator[str]:
    """Results follow their calls in order and under their ids, and no message is blank."""
    ids: set[str] = set()
    unanswered: list[Json] = []
    for message in messages:
        calls, content = _calls_in(message), message.get("content")
        if not calls and not (isinstance(content, str) and content.strip()):
            yield "a blank message"
        if message.get("role") == "tool":
            if not unanswered or message.get("tool_call_id") != unanswered.pop(0):
                yield "a result that lacks the id of its call"
            continue
        if unanswered:
            yield "a call with no result"
        unanswered = [call.get("id") for call in calls]
        for call_id in unanswered:
            if not call_id or not isinstance(call_id, str) or call_id in ids:
                yield "a call with no id of its own"
            ids.add(str(call_id))
    if unanswered:
        yield "a call with no result"


def _calls_in(message: JsonObject) -> list[JsonObject]:
    made = message.get("tool_calls")
    return [_read_call(call) for call in made] if isinstance(made, list) else []


def _read_call(call: Json) -> JsonObject:
    """A call in the form of Chat Completions. Any other form has no parts."""
    call_id = call.get("id") if isinstance(call, dict) else None
    match call:
        case {"type": "function", "function": {"name": name, "arguments": str(text)}}:
            with suppress(ValueError, RecursionError):
                if isinstance(args := json.loads(text), dict):
                    return {"id": call_id, "tool": name, "args": args}
    return {}
