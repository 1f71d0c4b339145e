"""A symbolic path, played to both workflows on the reference, and where their runs part."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from tracemark._support.values import Json, JsonObject, show
from tracemark.explore.compare.changes import Witness
from tracemark.explore.coverage.measure import Requirements
from tracemark.explore.recording import Chooser, Recording
from tracemark.explore.simulate.wording import story
from tracemark.explore.symbolic.moves import WorkflowGraph
from tracemark.explore.symbolic.paths import SymbolicPath
from tracemark.explore.symbolic.replay import FAILURE, tool_name
from tracemark.ir.catalog import CONFIRM
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest

_IN_A_CALL = ("policy_checked", "tool_call_started")
_MAX_VALUE = 10_000


class PathChooser(Chooser):
    """The values of a path for either workflow, whichever calls its policies require."""

    def __init__(self, graph: WorkflowGraph, path: SymbolicPath) -> None:
        self._graph, self._value = graph, path.values()
        self._requirements = Requirements()
        self._entries: dict[str, deque[JsonObject]] = defaultdict(deque)
        for step in reversed(list(path.history())):
            move, version = step.move, step.assigned[0].version if step.assigned else 1
            if move.kind == "call" and move.assigns:
                args = {variable.name: self._value(variable) for variable in step.assigned}
                call: JsonObject = {"tool": tool_name(move.capability), "args": args}
                self._entries[move.stage].append({"calls": [call]})
            elif move.kind == "complete" and move.stage in graph.nodes:
                self._entries[move.stage].append({"output": self._output(move.stage, version)})

    def _output(self, stage: str, version: int) -> JsonObject:
        values = {
            v.name: self._value(v._replace(version=version)) for v in self._graph.outputs(stage)
        }
        return {name: value for name, value in values.items() if value is not None}

    def see(self, event: Event) -> None:
        self._requirements.see(event)

    def reply(self, request: ModelRequest) -> JsonObject:
        entries = self._entries[request.stage]
        return entries.popleft() if entries else FAILURE

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        if self._requirements.waiting or self._graph.nodes[stage].execution.kind == "model":
            return {"value": tool == tool_name(CONFIRM) or "done"}
        entries = self._entries[stage]
        while entries:
            if "output" in (entry := entries.popleft()):
                return {"value": entry["output"]}
        return {"value": self._output(stage, 1)}


@dataclass
class _Visit:
    """What a run does in a stage. `start` and `end` are the indexes of its first and last event."""

    stage: str
    start: int
    end: int = 0
    calls: list[str] = field(default_factory=list)
    output: str = ""
    leaves: str = ""


def find_witness(old: Recording, new: Recording, visit: int, *, is_call: bool) -> Witness | None:
    """Where the runs part: in the calls of the visit with that index, in its end, or earlier."""
    for index, (was, now) in enumerate(zip(_visits(old), _visits(new), strict=False)):
        is_earlier = index < visit
        if was.stage != now.stage:
            words = f"starts at {was.stage}", f"starts at {now.stage}"
            return Witness(old, new, index, story(new, 0), *words, is_earlier or is_call)
        if index == visit and is_call:
            if was.calls == now.calls:
                return None
            words = _tell_calls(was), _tell_calls(now)
            asked = (
                i for i, e in enumerate(new.events) if i > now.start and e["kind"] in _IN_A_CALL
            )
            return Witness(old, new, index, story(new, next(asked, now.end)), *words)
        if was.leaves != now.leaves:
            gives = f"gives {was.output} and " * (was.output not in ("", now.output))
            words = f"{was.stage} {gives}{was.leaves}", f"{now.stage} {now.leaves}"
            return Witness(old, new, index, story(new, now.end), *words, is_earlier)
        if not is_earlier:
            break
    return None


def _tell_calls(visit: _Visit) -> str:
    return f"{visit.stage} {', then '.join(visit.calls) or 'calls no tool'}"


def _visits(run: Recording) -> list[_Visit]:
    visits: list[_Visit] = []
    for index, event in enumerate(run.events):
        if event["kind"] == "stage_started":
            visits.append(_Visit(event["stage"], index))
        if not visits or (visit := visits[-1]).leaves:
            continue
        visit.end = index
        if event["kind"] == "tool_call_started":
            visit.calls.append(f"calls {event['capability']} {show(event['args'], _MAX_VALUE)}")
        elif event["kind"] == "policy_denied":
            visit.calls.append(f"is denied {event['capability']}")
        elif event["kind"] == "stage_completed":
            visit.output = show(event["output"], _MAX_VALUE)
        elif event["kind"] == "transition_selected":
            visit.leaves = f"goes to {event['to']}"
        elif event["kind"] == "run_completed":
            visit.leaves = "ends the run"
        elif event["kind"] == "run_failed":
            visit.leaves = f"fails with {event['error']}"
            if event["error"] == "PolicyEvaluationError" and not visit.output:
                visit.calls.append(visit.leaves)
    return visits
