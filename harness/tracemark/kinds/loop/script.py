"""A loop's script and its player, which adds approvals and a cancellation by count."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import orjson

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import Failure, ModelRequest, Reply, ToolCall
from tracemark.protocol.jobs import Answer
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.patterns import missing_part
from tracemark.suite.script import Script, ScriptPlayer


@dataclass(frozen=True)
class LoopScript(Script):
    """The replies stand under the empty name, since a loop has no stages."""

    # For each tool that needs approval: the answer, or the arguments of the calls that get it.
    approvals: Mapping[str, bool | JsonObject] = field(default_factory=dict)
    # `("request", 2)`: the run is cancelled during its second request.
    cancel_at: tuple[str, int] | None = None
    output_fields: Collection[str] = ()

    def player(self) -> "LoopPlayer":
        return LoopPlayer(self)


class SeenApproval(NamedTuple):
    """A question to the person, their answer, and how many calls had been made by then."""

    tool: str
    args: Json
    granted: bool
    calls_before: int


class LoopPlayer(ScriptPlayer):
    """A `LoopHarness` for one run."""

    def __init__(self, script: LoopScript) -> None:
        super().__init__(script)
        self.loop = script
        self.approvals: list[SeenApproval] = []

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        answer = super().model(request, adapter)
        self._count("request", len(self.requests))
        if _has_checked_arguments(request):
            answer = _with_object_arguments(answer)
        return self._as_asked_for(request, answer) if self.loop.output_fields else answer

    def tool(self, name: str, args: Json) -> Json | Failure:
        result = super().tool(name, args)
        self._count("call", len(self.calls))
        return result

    def approve(self, tool: str, args: Json) -> bool:
        """The person's answer. They allow any call of a tool for which the case gives none."""
        rule = self.loop.approvals.get(tool, True)
        granted = rule if isinstance(rule, bool) else missing_part(rule, args) is None
        self.approvals.append(SeenApproval(tool, args, granted, len(self.calls)))
        return granted

    def leftovers(self) -> list[Mismatch]:
        unused = super().leftovers()
        if self.loop.cancel_at and not self.cancelled_by:
            step, number = self.loop.cancel_at
            unused.append(Mismatch(("cancel",), f"{step} {number}, which cancels, never came", 0))
        return unused

    def _as_asked_for(self, request: ModelRequest, answer: Answer) -> Answer:
        """Some loops ask for the output under one key of their own, and a model would comply."""
        reply, keys = answer.reply, (request.output_schema or {}).get("properties")
        if not (isinstance(reply, Reply) and reply.delivery.is_output and isinstance(keys, dict)):
            return answer
        if len(keys) != 1 or (key := next(iter(keys))) in self.loop.output_fields:
            return answer
        return Answer(replace(reply, text=f"{{{json.dumps(key)}:{reply.text}}}"))

    def _count(self, step: str, number: int) -> None:
        self.cancel = None
        if self.cancelled_by:
            self.fault(("cancel",), f"a {step} started after the cancellation")
        elif self.loop.cancel_at == (step, number):
            self.cancel = self.cancelled_by = "signal"


def _has_checked_arguments(request: ModelRequest) -> bool:
    """Messages sends a finished call's arguments as an object, unless a tool opts out of that."""
    if getattr(request, "api", "") != "messages":
        return False
    tools = getattr(request, "body", {}).get("tools")
    return not isinstance(tools, list) or not any(
        isinstance(tool, dict) and tool.get("eager_input_streaming") for tool in tools
    )


def _with_object_arguments(answer: Answer) -> Answer:
    """No loop is to be blamed for a reply that its API cannot send. A cut one it can."""
    reply = answer.reply
    if not isinstance(reply, Reply) or reply.finish != "stop":
        return answer
    calls = [call if _is_object(call) else ToolCall(call.tool, {}, call.id) for call in reply.calls]
    return Answer(replace(reply, calls=calls), answer.stream)


def _is_object(call: ToolCall) -> bool:
    try:
        return isinstance(call.args if call.raw_args is None else orjson.loads(call.raw_args), dict)
    except orjson.JSONDecodeError:
        return False
