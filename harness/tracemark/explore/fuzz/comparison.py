"""One case on the reference and on a backend, and how the two differ."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias, cast

from tracemark._support.values import JsonObject
from tracemark.explore.fuzz.triggers import main_triggers, template, triggers
from tracemark.judge.events import check_each
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.events import CellCompleted, Event
from tracemark.protocol.jobs import Outcome
from tracemark.protocol.trace import comparable
from tracemark.runner import Result
from tracemark.suite.expect import Observed
from tracemark.suite.patterns import matches

# The events by which a run stops or refuses something, and the field that says why.
_REFUSALS = {"run_failed": "error", "model_retry": "category", "policy_denied": None}
# The reference's event and the backend's. None is the end of a trace.
_EventPair: TypeAlias = tuple[Event | None, Event | None]


@dataclass(frozen=True)
class Signature:
    """What a disagreement is grouped by. `symptom` is its first difference, without names."""

    triggers: frozenset[str]
    symptom: str

    @property
    def main_triggers(self) -> frozenset[str]:
        """The triggers that name the cause."""
        return main_triggers(self.triggers)

    def __str__(self) -> str:
        return ": ".join(filter(None, [" and ".join(sorted(self.main_triggers)), self.symptom]))


@dataclass(frozen=True)
class Disagreement:
    """The runs of one case on the reference and on the backend, which differ."""

    signature: Signature
    reference: Result
    backend: Result

    def case(self) -> JsonObject:
        """The raw case, expecting no more events than it takes for the backend to fail."""
        raw: JsonObject = self.reference.case.origin.raw | {"name": str(self.signature)}
        difference = _first_difference(self.reference, self.backend)
        if difference is None or self.backend.verdict != "pass":
            return raw
        trace = list(map(_pattern, self.reference.events))
        kinds = sorted({event["kind"] for event in difference if event})
        each: dict[str, list[JsonObject]] = {
            kind: [_fields(e) for e in trace if e["kind"] == kind] for kind in kinds
        }
        shows = any(check_each(each, Observed(Outcome("completed"), self.backend.script)))
        more: JsonObject = {"each": each} if shows else {"trace": trace}
        return raw | {"expect": cast(JsonObject, raw["expect"]) | more}


def compare(reference: Result, backend: Result) -> Disagreement | None:
    """How the backend's run differs, or None if it does not or the case is unsupported."""
    if backend.verdict == "unsupported":
        return None
    difference = _first_difference(reference, backend)
    if backend.verdict == "pass" and difference is None:
        return None
    signature = Signature(triggers(reference), _symptom(reference, backend, difference))
    return Disagreement(signature, reference, backend)


def _pattern(event: Event) -> JsonObject:
    pattern = cast(JsonObject, comparable(event))
    # A pattern compares arguments whole, and those of a confirmation hold wording.
    return pattern if pattern.get("args") is event.get("args") else _without(pattern, "args")


def _fields(pattern: JsonObject) -> JsonObject:
    return _without(pattern, "kind")


def _without(mapping: JsonObject, key: str) -> JsonObject:
    return {name: value for name, value in mapping.items() if name != key}


def _first_difference(reference: Result, backend: Result) -> _EventPair | None:
    """The first two events that differ in what a suite can state."""
    if not isinstance(reference.case, WorkflowCase):
        return None
    for due, seen in zip_longest(reference.events, backend.events):
        if not (due and seen and matches(_pattern(due), seen)):
            return due, seen
    return None


def _symptom(reference: Result, backend: Result, difference: _EventPair | None) -> str:
    outcome, due = backend.outcome, reference.outcome
    if outcome is None or due is None:
        return backend.verdict
    if due.status == "rejected" and outcome.status != "failed":
        return "it is accepted"
    if outcome.status == "rejected":
        return f"the workflow is refused ({template(outcome.message)})"
    if outcome.status == "failed" and outcome.phase != "run" and outcome.error != due.error:
        return f"{outcome.error} in the {outcome.phase} phase ({template(outcome.message)})"
    for mismatch in backend.mismatches:
        if mismatch.summary.startswith("ir"):
            place = re.sub(r"\[\d+\]", "", mismatch.summary.partition(":")[0]).split(".")
            return f"the IR differs in {'.'.join(dict.fromkeys([*place[1:2], place[-1]]))}"
    if difference:
        return _event_symptom(*difference)
    for left, right in zip(_cell_outcomes(reference), _cell_outcomes(backend), strict=False):
        if left["outcome"] != right["outcome"]:
            cause = f" ({template(right['message'])})" if "message" in right else ""
            return f"the outcome is {right['outcome']}{cause}".replace("signal", "result")
        shown = {key: value for key, value in _pattern(left).items() if key in ("value", "prints")}
        if not matches(shown, right):
            return "another value"
    return template(backend.mismatches[0].summary.partition(", got")[0])


def _cell_outcomes(run: Result) -> list[CellCompleted]:
    return [event for event in run.events if event["kind"] == "cell_completed"]


def _event_symptom(due: Event | None, seen: Event | None) -> str:
    """What a run does instead of stopping or retrying depends on the case, so it is left out."""
    if due and seen and _name(due) == _name(seen):
        field = next(key for key, value in _pattern(due).items() if not matches({key: value}, seen))
        return f"{due['kind']} has another `{field}`"
    stops, should_stop = (not event or event["kind"] in _REFUSALS for event in (seen, due))
    if should_stop and not stops:
        return f"the run goes on where {_name(due)} is due"
    if stops and not should_stop:
        return f"{_name(seen)} where the run should go on"
    return f"{_name(seen)} where {_name(due)} is due"


def _name(event: Event | None) -> str:
    if not event:
        return "the end"
    detail = event.get(_REFUSALS.get(event["kind"]) or "")
    return f"{event['kind']} ({detail})" if detail else str(event["kind"])
