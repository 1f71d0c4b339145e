"""The reference, run on the replies and results of a recorded run."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from tracemark._support.values import Json, JsonObject
from tracemark.explore.archives.mocks import Mocks
from tracemark.explore.archives.recorded_run import ROUND_FAILED, UNREADABLE, RecordedRun
from tracemark.explore.archives.turns import Turn, TurnReader
from tracemark.explore.entries import END_OF_RECORDING, verdict_entry
from tracemark.explore.recording import Chooser, Recorder, Recording
from tracemark.ir.queries import model_capabilities
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.reference.options import RunOptions

_DEFAULTS = RunOptions()


def replay(run: RecordedRun, workflow: Path) -> tuple[Recording, list[Turn]]:
    """What the reference does with the workflow in this file, and the recorded turns."""
    mocks = Mocks(run)
    reader = TurnReader(run, mocks)
    turns = list(reader.turns())
    options = _limits(run, turns)
    # Raw text in a stage with tools is the only entry whose meaning depends on the protocol.
    if any("text" in turn.reply and model_capabilities(run.nodes[turn.stage]) for turn in turns):
        options["protocol"] = "envelope" if reader.is_enveloped else "native"
    base: JsonObject = {
        "workflow": {"file": str(workflow.resolve())},
        "inputs": run.inputs(typed=True),
        "options": options,
        "tools": mocks.written(),
        "validators": {turn.stage: [] for turn in turns if turn.is_rejected},
    }
    recorder = Recorder({key: value for key, value in base.items() if value})
    return recorder.run(_TurnByTurn(run, turns)), turns


def _limits(run: RecordedRun, turns: Sequence[Turn]) -> JsonObject:
    """The archive states few limits, so the others are the defaults unless the run shows more."""
    events = run.archive.events
    visits = sum(event.kind == "stage_started" for event in events)
    limits: JsonObject = {}
    if run.error == "MaxStepsExceededError":
        limits["max_steps"] = visits
    elif visits >= _DEFAULTS.max_steps:
        limits["max_steps"] = visits + 1
    replies = [event.stage_visit_id for event in events if event.kind == "model_completed"]
    refused = Counter[str]()
    for event in events:
        if event.kind == "model_retry" and event.metadata.category != ROUND_FAILED:
            limits["max_model_retries"] = event.metadata.max_retries
            refused[event.stage_visit_id] += event.metadata.category not in UNREADABLE
        elif event.kind == "model_retry":
            # "No limit" is recorded as 0, with which no round could have failed.
            limits["max_tool_rounds"] = event.metadata.max_retries or None
    # In each visit, every reply but the last was refused or was a tool round.
    rounds = {visit: count - refused[visit] - 1 for visit, count in Counter(replies).items()}
    if max(rounds.values(), default=0) >= (_DEFAULTS.max_tool_rounds or 0):
        limits.setdefault("max_tool_rounds", None)
    if run.error == "ModelOutputValidationError" and turns:
        if "calls" in turns[-1].reply:
            limits["max_tool_rounds"] = limits.get("max_tool_rounds") or rounds[replies[-1]]
        else:
            limits.setdefault("max_model_retries", 0)
    return {name: limit for name, limit in limits.items() if limit != getattr(_DEFAULTS, name)}


class _TurnByTurn(Chooser):
    """A result goes only to a call of its own turn, also after the reference has skipped one."""

    def __init__(self, run: RecordedRun, turns: Sequence[Turn]) -> None:
        self._run = run
        self._deterministic = {n.id for n in run.nodes.values() if n.execution.kind == "tool"}
        self._turns: defaultdict[str, deque[Turn]] = defaultdict(deque)
        for turn in turns:
            self._turns[turn.stage].append(turn)
        self._turn, self._capability, self._has_ended = Turn(""), "", False

    def see(self, event: Event) -> None:
        if event["kind"] == "tool_call_started":
            self._capability = event["capability"] or ""
        elif event["kind"] == "stage_started" and event["stage"] in self._deterministic:
            self._take_turn(event["stage"])

    def reply(self, request: ModelRequest) -> JsonObject:
        self._take_turn(request.stage)
        return self._turn.reply or self._end()

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        waiting = self._turn.results[self._capability]
        return waiting.popleft() if waiting else self._end()

    def verdict(self, stage: str, output: Json) -> JsonObject:
        is_spent = self._run.error == "ModelOutputValidationError" and not any(self._turns.values())
        return verdict_entry("rejected" if self._turn.is_rejected or is_spent else None)

    def cancels(self) -> bool:
        return self._has_ended and self._run.archive.manifest.status == "interrupted"

    def _take_turn(self, stage: str) -> None:
        self._turn = self._turns[stage].popleft() if self._turns[stage] else Turn(stage)

    def _end(self) -> JsonObject:
        self._has_ended = True
        return END_OF_RECORDING
