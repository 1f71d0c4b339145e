"""A run of the reference whose script is chosen as it goes, and the case that repeats it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from tracemark._support.values import Json, JsonObject
from tracemark.backends.reference import ReferenceBackend
from tracemark.ir.catalog import CATALOG, CONFIRM
from tracemark.kinds.loading import parse_case
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, ModelRequest
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.protocol.jobs import Answer, CancelBy, Job, Outcome
from tracemark.suite.mocks import ScriptedResult, ScriptedVerdict
from tracemark.suite.replies import ScriptedReply

# Enough to tell events apart, and the same on every runtime.
_CANCEL_FIELDS = ("kind", "stage", "tool", "to", "attempt")
_UNRUN: JsonObject = {"name": "recorded", "expect": {"compiles": True}}


class Chooser:
    """Gives each entry of a script, as a suite writes it and without `times`, when it is needed."""

    def reply(self, request: ModelRequest) -> JsonObject:
        """The model's answer to `request`."""
        raise NotImplementedError

    def result(self, stage: str, tool: str, args: Json) -> JsonObject:
        """Not asked for a tool that has `always`."""
        raise NotImplementedError

    def verdict(self, stage: str, output: Json) -> JsonObject:
        """Asked for the stages that are keys of the case's `validators`."""
        return {"accept": True}

    def cancels(self) -> bool:
        """Whether to cancel during this call. Asked only where a case can name the moment."""
        return False

    def see(self, event: Event) -> None:
        """Told of each event as it happens."""


@dataclass(slots=True)
class Recording:
    """One run, and its script. `base` is the raw case that it began with."""

    base: JsonObject
    events: list[Event]
    outcome: Outcome
    replies: dict[str, list[JsonObject]]
    results: dict[str, list[JsonObject]]
    verdicts: dict[str, list[JsonObject]]
    cancel: JsonObject | None
    # Of each request to the model: its stage, and the number of events before it.
    asked: list[tuple[str, int]] = field(default_factory=list)

    @property
    def inputs(self) -> JsonObject:
        """The workflow's inputs."""
        return _mapping(self.base, "inputs")

    def case(self, name: str = "recorded") -> JsonObject:
        """A raw case that the reference passes, and that expects nothing of its wording."""
        tools = {
            tool: given | {"results": _folded(self.results[tool])}
            if tool in self.results
            else given
            for tool, given in _mapping(self.base, "tools").items()
        }
        verdicts = _mapping(self.base, "validators") | self.verdicts
        script: JsonObject = {
            "tools": tools,
            "model": {stage: _folded(replies) for stage, replies in self.replies.items()},
            "validators": {stage: _folded(given) for stage, given in verdicts.items()},
            "cancel": self.cancel,
        }
        written = {key: value for key, value in script.items() if value}
        return {"name": name} | self.base | written | {"name": name, "expect": self._expect()}

    def _expect(self) -> JsonObject:
        outcome = self.outcome
        if outcome.status == "rejected":
            case = parse_case(self.base | _UNRUN)
            assert isinstance(case, WorkflowCase)
            return {"rejected": case.compiled.rules[0]}
        endings: dict[str, JsonObject] = {
            "completed": {"output": outcome.output},
            "failed": {"error": outcome.error},
            "cancelled": {"cancelled": True},
        }
        return endings[outcome.status] | {
            "path": [event["stage"] for event in self.events if event["kind"] == "stage_started"],
            "calls": [
                {"tool": event["tool"]}
                | ({} if event["capability"] == CONFIRM else {"args": event["args"]})
                for event in self.events
                if event["kind"] == "tool_call_started"
            ],
        }


class Recorder:
    """Prepares a raw case that has no script and no expectations, for any number of runs.

    A workflow file is looked for beside `file`.
    """

    def __init__(self, base: JsonObject, file: Path = Path("generated.suite.yaml")) -> None:
        self._base = base
        self._backend = ReferenceBackend()
        case = parse_case(base | {"name": "recorded", "expect": {"path": []}}, file)
        plan = case.plan_for(self._backend.start())
        if isinstance(plan, str):
            raise ValueError(f"the reference cannot run the case: {plan}")
        self._body = cast(WorkflowJob, plan.job.body).copy()
        # A finished case gives a mock the optional parameters that its script passes.
        self._body["tools"] = [
            tool | {"params": CATALOG[tool["capability"]] | tool["params"]}
            for tool in self._body["tools"]
        ]
        self._job: Job = Job(plan.job.kind, self._body)
        self._always = dict(plan.script.always)

    def run(self, chooser: Chooser, inputs: JsonObject | None = None) -> Recording:
        """One run. `inputs` replace those of the case."""
        base = self._base | {"inputs": inputs} if inputs else self._base
        # The backend keeps what it prepared by job, and reads the inputs anew for each run.
        self._body["inputs"] = _mapping(base, "inputs")
        harness = _RecordingHarness(chooser, self._always)
        outcome = self._backend.run(self._job, harness)
        return Recording(
            base,
            harness.events,
            outcome,
            harness.replies,
            harness.results,
            harness.verdicts,
            harness.cancellation,
            harness.asked,
        )


def record(base: JsonObject, chooser: Chooser) -> Recording:
    """One run of the raw case `base`, with the script that `chooser` gives."""
    return Recorder(base).run(chooser)


class _RecordingHarness:
    def __init__(self, chooser: Chooser, always: Mapping[str, Json | Failure]) -> None:
        self.events: list[Event] = []
        self.replies: dict[str, list[JsonObject]] = {}
        self.results: dict[str, list[JsonObject]] = {}
        self.verdicts: dict[str, list[JsonObject]] = {}
        self.asked: list[tuple[str, int]] = []
        self.cancel: CancelBy | None = None
        self.cancellation: JsonObject | None = None
        self._chooser = chooser
        self._always = always
        self._watched = 0
        self._named: set[tuple[object, ...]] = set()
        self._may_cancel = type(chooser).cancels is not Chooser.cancels

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self._chooser.see(event)

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        entry = self._chooser.reply(request)
        self.replies.setdefault(request.stage, []).append(entry)
        self.asked.append((request.stage, len(self.events)))
        reply = ScriptedReply.model_validate(entry)
        enveloped = request.protocol == "envelope"
        if enveloped and not reply.fits_an_envelope:
            raise ValueError("an envelope holds one call and nothing else")
        self._offer_cancellation()
        return reply.render(protocol=request.protocol, has_tools=enveloped and bool(request.tools))

    def tool(self, name: str, args: Json) -> Json | Failure:
        if name in self._always:
            result = self._always[name]
        else:
            entry = self._chooser.result(str(self.events[-1].get("stage")), name, args)
            self.results.setdefault(name, []).append(entry)
            result = ScriptedResult.model_validate(entry).render()
        self._offer_cancellation()
        return result

    def validate(self, stage: str, output: Json) -> str | None:
        entry = self._chooser.verdict(stage, output)
        self.verdicts.setdefault(stage, []).append(entry)
        return ScriptedVerdict.model_validate(entry).reject

    def _offer_cancellation(self) -> None:
        """A case cancels after the first event that fits, so no earlier one may fit."""
        if not self._may_cancel:
            return
        fresh = None
        for event in self.events[self._watched :]:
            key = tuple(map(event.get, _CANCEL_FIELDS))
            if key not in self._named:
                self._named.add(key)
                fresh = event
        self._watched = len(self.events)
        if fresh and self._chooser.cancels():
            after = {key: cast(Json, fresh.get(key)) for key in _CANCEL_FIELDS if key in fresh}
            self.cancel, self.cancellation = "signal", {"after": after}


def _mapping(case: JsonObject, key: str) -> dict[str, Any]:
    """A key of a raw case, which was validated when it was first parsed."""
    return cast(dict[str, Any], case.get(key, {}))


def _folded(entries: Iterable[JsonObject]) -> list[JsonObject]:
    # Compared as text, since Python holds `true` equal to `1`.
    runs = (list(run) for _, run in groupby(entries, json.dumps))
    return [run[0] | {"times": len(run)} if len(run) > 1 else run[0] for run in runs]
