"""A symbolic path, played to the reference as its inputs, its model and its tools."""

from collections import deque

from tracemark._support.values import Json, JsonObject
from tracemark.explore.recording import Chooser, Recorder, Recording
from tracemark.explore.symbolic.paths import SymbolicPath
from tracemark.explore.symbolic.terms import Variable
from tracemark.ir import models as ir
from tracemark.ir.catalog import CONFIRM
from tracemark.protocol.exchange import ModelRequest
from tracemark.reference.expressions import INPUTS

FAILURE: JsonObject = {"error": "unavailable"}


def tool_name(capability: str) -> str:
    """The name of the mock that provides `capability`."""
    return capability.replace(".", "_")


def recorder_for(workflow: ir.Workflow, **options: Json) -> Recorder:
    """Runs `workflow` with a mock for each capability, and the `options` that are not None."""
    options = {name: value for name, value in options.items() if value is not None}
    base: JsonObject = {"workflow": {"ir": workflow.to_json()}}
    base |= {"options": options} if options else {}
    base |= {"inputs": {}} if workflow.inputs else {}
    tools = {tool_name(name): {"capability": name} for name in workflow.capabilities}
    return Recorder(base | ({"tools": tools} if tools else {}))


class Replayer:
    """Runs paths of `workflow`. `max_steps` is the step limit, if it is not the default."""

    def __init__(self, workflow: ir.Workflow, max_steps: int | None = None) -> None:
        self._inputs = [Variable(INPUTS, given.id, given.type) for given in workflow.inputs]
        self._exec = {node.id for node in workflow.nodes if node.execution.kind == "tool"}
        self._recorder = recorder_for(workflow, max_steps=max_steps)

    def run(self, path: SymbolicPath) -> Recording:
        """What the reference does. Past the path's end, the model and the tools fail."""
        value, script = path.values(), _Script()
        for step in reversed(list(path.history())):
            move = step.move
            given = {v.name: value(v) for v in step.assigned if value(v) is not None}
            is_exec = move.stage in self._exec
            if move.kind == "call" and not is_exec:
                call: JsonObject = {"tool": tool_name(move.capability), "args": given}
                script.replies.append({"calls": [call]})
            elif move.kind == "tool" and (move.policy or not is_exec):
                script.results.append({"value": move.capability == CONFIRM or "done"})
            elif move.kind in ("refuse", "tool-fails"):
                script.results.append({"value": False} if move.kind == "refuse" else FAILURE)
            elif move.kind in ("complete", "fault"):
                entry = move.fault or {"value" if is_exec else "output": given}
                (script.results if is_exec else script.replies).append(entry)
                script.last = move.fault or FAILURE
        return self._recorder.run(script, {v.name: value(v) for v in self._inputs})


class _Script(Chooser):
    def __init__(self) -> None:
        self.replies: deque[JsonObject] = deque()
        self.results: deque[JsonObject] = deque()
        # A model that is asked again repeats its fault.
        self.last = FAILURE

    def reply(self, request: ModelRequest) -> JsonObject:
        return self.replies.popleft() if self.replies else self.last

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        return self.results.popleft() if self.results else FAILURE
