"""The harness's side of one run: it answers from the script and sees every effect for itself."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from operator import attrgetter, length_hint
from typing import NamedTuple, Never, TypeVar

from tracemark._support.values import Json, JsonObject
from tracemark.errors import TracemarkError
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, ModelRequest
from tracemark.protocol.jobs import Answer, CancelBy
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.mocks import Cancel, ScriptedResults
from tracemark.suite.model import expand
from tracemark.suite.patterns import matches, missing_part
from tracemark.suite.replies import ScriptedReply

MAX_CALLS = 200_000
_MAX_FAULTS = 100
Item = TypeVar("Item")
_EMPTY: Iterator[Never] = iter(())
# Every run starts with it, so a cancellation after it needs no trace.
_START = {"kind": "run_started"}
RAN_OUT = Failure("the script has run out")


class EndlessRunError(TracemarkError):
    """The run goes on asking far past its script."""


class Condition(NamedTuple):
    """The calls of a mock that take their results from the queue `name`."""

    name: str
    stage: str | None
    args: JsonObject


@dataclass(frozen=True)
class Script:
    """A case's script, rendered for one protocol. Many runs can share it."""

    replies: Mapping[str, Sequence[Answer]] = field(default_factory=dict)
    # By the name of a mock, or of one of its conditions.
    results: Mapping[str, Sequence[Json | Failure]] = field(default_factory=dict)
    always: Mapping[str, Json] = field(default_factory=dict)
    conditions: Mapping[str, Sequence[Condition]] = field(default_factory=dict)
    verdicts: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    cancel: Cancel | None = None
    # By stage, how many of the last replies may be left unused.
    optional: Mapping[str, int] = field(default_factory=dict)

    def player(self) -> "ScriptPlayer":
        """The harness's side of one new run."""
        return ScriptPlayer(self)

    def with_tools(self, tools: Mapping[str, ScriptedResults]) -> "Script":
        """This script, with the results of these mocks."""
        results: dict[str, list[Json | Failure]] = {}
        always = {name: tool.always for name, tool in tools.items() if tool.gives("always")}
        conditions: dict[str, dict[str, Condition]] = {}
        for name, tool in tools.items():
            for result in tool.results:
                queue = name + (f" in {result.stage}" if result.stage is not None else "")
                queue += f" with {json.dumps(result.args, sort_keys=True)}" if result.args else ""
                if result.is_conditional:
                    condition = Condition(queue, result.stage, result.args)
                    conditions.setdefault(name, {})[queue] = condition
                if result.gives("always"):
                    always.setdefault(queue, result.always)
                else:
                    results.setdefault(queue, []).extend([result.render()] * result.times)
        by_tool = {name: list(named.values()) for name, named in conditions.items()}
        return replace(self, results=results, always=always, conditions=by_tool)

    @property
    def needs_events(self) -> bool:
        """Whether a mock answers by stage, or a cancellation waits for an event."""
        if self.cancel and self.cancel.after != _START:
            return True
        return any(c.stage is not None for given in self.conditions.values() for c in given)

    def with_replies(
        self,
        model: Mapping[str, Sequence[ScriptedReply]],
        render: Callable[[str, ScriptedReply], Answer] = lambda stage, reply: reply.render(),
    ) -> "Script":
        """This script, with each stage's replies. `render` gets the stage and one reply."""
        replies = {stage: expand(given, partial(render, stage)) for stage, given in model.items()}
        optional = {
            stage: sum(reply.times for reply in takewhile(attrgetter("optional"), reversed(given)))
            for stage, given in model.items()
        }
        return replace(self, replies=replies, optional=optional)


class SeenRequest(NamedTuple):
    """A request to the model, the adapter that it went to, and its answer."""

    request: ModelRequest
    adapter: str
    answer: Answer
    at: int


class SeenCall(NamedTuple):
    """A call that reached a tool, and its result."""

    tool: str
    args: Json
    result: Json | Failure
    at: int


class ScriptPlayer:
    """A `Harness` for one run. A record's `at` is the number of events seen before it."""

    __slots__ = (
        "_replies",
        "_results",
        "_script",
        "_verdicts",
        "_watched",
        "calls",
        "cancel",
        "cancelled_by",
        "emit",
        "events",
        "failed_requests",
        "faults",
        "pause",
        "requests",
    )

    def __init__(self, script: Script) -> None:
        self.events: list[Event] = []
        self.emit: Callable[[Event], object] = self.events.append
        self.requests: list[SeenRequest] = []
        self.calls: list[SeenCall] = []
        self.failed_requests = 0
        self.faults: list[Mismatch] = []
        self.cancel: CancelBy | None = None
        # Called while the run waits for a reply or a result.
        self.pause: Callable[[], object] | None = None
        self._script = script
        self._replies = _cursors(script.replies)
        self._results = _cursors(script.results)
        self._verdicts = _cursors(script.verdicts)
        self._watched = 0
        self.cancelled_by: CancelBy | None = None

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        """The next reply of the request's stage, or a failure if the script has run out."""
        if self.pause:
            self.pause()
        stage = request.stage
        answer: Answer | None = next(self._replies.get(stage, _EMPTY), None)
        if answer is None:
            who = f"stage {stage}" if stage else "the app"
            self._ran_out("model", stage, f"{who} asked for another reply")
            answer = Answer(RAN_OUT)
        if type(answer.reply) is Failure:
            self.failed_requests += 1
        if self._script.cancel:
            self._watch(self._script.cancel, f"a model call of {stage}", bool(answer.stream))
        self.requests.append(SeenRequest(request, adapter, answer, len(self.events)))
        return answer

    def tool(self, name: str, args: Json) -> Json | Failure:
        """The next result of the mock `name`, or a failure if the script has run out."""
        if self.pause:
            self.pause()
        for queue in (*self._fitting(name, args), name):
            result = next(self._results.get(queue, _EMPTY), self._script.always.get(queue, RAN_OUT))
            if result is not RAN_OUT:
                break
        else:
            self._ran_out("tools", name, f"tool {name} was asked for another result")
        if self._script.cancel:
            self._watch(self._script.cancel, f"tool {name}", False)
        self.calls.append(SeenCall(name, args, result, len(self.events)))
        if len(self.calls) > MAX_CALLS:
            raise EndlessRunError(f"the run passed the limit of {MAX_CALLS:,} tool calls")
        return result

    def validate(self, stage: str, output: Json) -> str | None:
        """The next verdict of the stage's validator: None, or its objection."""
        verdict: str | Failure | None = next(self._verdicts.get(stage, _EMPTY), RAN_OUT)
        if isinstance(verdict, Failure):
            self._ran_out("validators", stage, f"stage {stage} asked for another verdict")
            return None
        return verdict

    def leftovers(self) -> list[Mismatch]:
        """What the script holds that the run never asked for."""
        at = len(self.events)
        unused = []
        for key, noun, cursors in (
            ("model", "replies", self._replies),
            ("tools", "results", self._results),
            ("validators", "verdicts", self._verdicts),
        ):
            for name, cursor in cursors.items():
                spare = self._script.optional.get(name, 0) if key == "model" else 0
                if (count := length_hint(cursor) - spare) > 0:
                    whose = f" of {name}" if name else ""
                    summary = f"the script is not used up: {count} of the {noun}{whose} left"
                    unused.append(Mismatch((key, name.partition(" ")[0]), summary, at))
        if self._script.cancel and not self.cancelled_by:
            unused.append(Mismatch(("cancel",), "no call followed the event that cancels", at))
        return unused

    def _fitting(self, tool: str, args: Json) -> Iterator[str]:
        for name, stage, parts in self._script.conditions.get(tool, ()):
            in_stage = stage is None or (self.events and self.events[-1].get("stage") == stage)
            if in_stage and not (parts and missing_part(parts, args)):
                yield name

    def _watch(self, cancel: Cancel, call: str, streamed: bool) -> None:
        self.cancel = None
        if self.cancelled_by:
            self.fault(("cancel",), f"{call} started after the cancellation")
        elif cancel.after == _START or any(
            matches(cancel.after, event) for event in self.events[self._watched :]
        ):
            self.cancelled_by = self.cancel = cancel.by
            if cancel.by == "close" and not streamed:
                self.cancel = "signal"
                self.fault(("cancel",), f"`by: close` needs a streamed reply, and met {call}")
        self._watched = len(self.events)

    def _ran_out(self, key: str, name: str, what: str) -> None:
        self.fault((key, name), f"the script ran out: {what}")

    def fault(self, route: tuple[str, ...], summary: str, note: str = "") -> None:
        """Fail the case, however the run ends. Raises `EndlessRunError` after too many faults."""
        self.faults.append(Mismatch(route, summary, len(self.events), note))
        if len(self.faults) > _MAX_FAULTS:
            raise EndlessRunError(f"the run asks without end; {summary}")


def _cursors(lists: Mapping[str, Sequence[Item]]) -> dict[str, Iterator[Item]]:
    return {name: iter(items) for name, items in lists.items()} if lists else {}
