"""Which stages, transitions and policy outcomes some runs reached, read from their events."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from tracemark._support.values import JsonObject
from tracemark.ir import models as ir
from tracemark.ir.catalog import CONFIRM
from tracemark.ir.guard_text import guard_text
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.events import Event
from tracemark.runner import Result


class Stage(NamedTuple):
    """Reached when it starts."""

    id: str


class Transition(NamedTuple):
    """Reached when it is taken."""

    stage: str
    to: str
    priority: int


class PolicyOutcome(NamedTuple):
    """A `deny` allows or denies. A `before` is met, or refused if it asks for approval."""

    policy: str
    outcome: str


Part: TypeAlias = Stage | Transition | PolicyOutcome
GROUPS = {"stages": Stage, "transitions": Transition, "policy_outcomes": PolicyOutcome}


@dataclass(slots=True)
class Waiting:
    """A `before` policy that holds back a call of `capability` until `required` are made."""

    policy: str
    capability: str
    required: list[str]


class Requirements:
    """Follows a run's events. While `waiting` has entries, a call is made for the last of them."""

    def __init__(self) -> None:
        self.waiting: list[Waiting] = []

    def see(self, event: Event) -> str | None:
        """The id of the policy that this event shows to be met."""
        waiting, met = self.waiting, None
        if event["kind"] == "policy_checked" or event["kind"] == "tool_call_started":
            # Only the run's going on shows that the last answer was no refusal.
            if waiting and not waiting[-1].required:
                met = waiting.pop().policy
            if event["kind"] == "policy_checked" and event.get("policy_kind") == "before":
                required = list(event.get("required_capabilities") or ())
                waiting.append(
                    Waiting(event.get("policy_id", ""), event.get("capability", ""), required)
                )
        elif waiting and event["kind"] == "tool_call_completed":
            del waiting[-1].required[:1]
        elif waiting and event["kind"] in ("policy_denied", "tool_call_failed"):
            waiting.clear()
        return met


class Coverage:
    """`hits` counts the runs that reached each part. `parts` says each one in words."""

    def __init__(self, workflow: ir.Workflow) -> None:
        self.workflow = workflow
        self.parts = dict(_parts(workflow))
        self.guards = {
            Transition(node.id, edge.to, edge.priority): guard_text(edge.guard, node.id)
            for node in workflow.nodes
            for edge in node.transitions
        }
        self.hits: Counter[Part] = Counter()
        self.runs = 0

    def add(self, events: Iterable[Event]) -> set[Part]:
        """Count one run, and return what it reached."""
        reached = self.parts.keys() & set(_reached(events))
        self.hits.update(reached)
        self.runs += 1
        return reached

    def group(self, name: str) -> list[Part]:
        """The parts in one of `GROUPS`."""
        return [part for part in self.parts if type(part) is GROUPS[name]]

    def figures(self) -> dict[str, tuple[int, int]]:
        """For each group, how many parts were reached and how many there are."""
        groups = {name: self.group(name) for name in GROUPS}
        return {
            name: (sum(part in self.hits for part in parts), len(parts))
            for name, parts in groups.items()
        }

    def not_reached(self) -> list[str]:
        """The parts that no run reached, in words."""
        return [
            self.parts[part] for name in GROUPS for part in self.group(name) if not self.hits[part]
        ]

    def to_json(self, more: Callable[[Part], JsonObject] = lambda part: {}) -> JsonObject:
        """The figures and the parts of each group. `more` adds keys to a part."""

        def entry(part: Part) -> JsonObject:
            guard = {"guard": self.guards[part]} if isinstance(part, Transition) else {}
            return part._asdict() | guard | {"runs": self.hits[part]} | more(part)

        return {
            name: {"reached": reached, "total": total, "parts": list(map(entry, self.group(name)))}
            for name, (reached, total) in self.figures().items()
        }


def _parts(workflow: ir.Workflow) -> Iterator[tuple[Part, str]]:
    for node in workflow.nodes:
        yield Stage(node.id), f"stage {node.id}"
        for edge in sorted(node.transitions, key=lambda edge: edge.priority):
            guard = guard_text(edge.guard, node.id)
            when = f" if {guard}" if guard else " otherwise" * (len(node.transitions) > 1)
            yield Transition(node.id, edge.to, edge.priority), f"{node.id} => {edge.to}{when}"
    for policy in workflow.policies:
        outcomes = {"allows": "allows a call", "denies": "denies a call"}
        if policy.requires:
            asks = any(call.capability == CONFIRM for call in policy.requires)
            outcomes = {"met": "is met"} | ({"refused": "is refused"} if asks else {})
        for outcome, words in outcomes.items():
            yield PolicyOutcome(policy.id, outcome), f"`{policy.id}` {words}"


def _reached(events: Iterable[Event]) -> Iterator[Part]:
    requirements = Requirements()
    for event in events:
        # A backend may leave a field out, and what then results is no part of the workflow.
        if event["kind"] == "stage_started":
            yield Stage(event.get("stage", ""))
        elif event["kind"] == "transition_selected":
            yield Transition(event.get("stage", ""), event.get("to", ""), event.get("priority", -1))
        elif event["kind"] == "policy_checked" and "denied" in event:
            yield PolicyOutcome(
                event.get("policy_id", ""), "denies" if event["denied"] else "allows"
            )
        elif event["kind"] == "policy_denied":
            yield PolicyOutcome(event.get("policy_id", ""), "refused")
        if met := requirements.see(event):
            yield PolicyOutcome(met, "met")


class SuiteCoverage:
    """The coverage of each workflow that some cases run. Only a case that passes counts."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[str, Coverage]] = {}

    def add(self, result: Result) -> None:
        """Count a case's run, if it ran a workflow."""
        case = result.case
        if not isinstance(case, WorkflowCase) or case.expect.rejected or case.expect.compiles:
            return
        if (workflow := case.compiled.workflow) is None:
            return
        if case.compiled.text not in self._found:
            place = f"{os.path.relpath(case.origin.file)}:{case.origin.line('workflow')}"
            if case.workflow.file:
                place = os.path.relpath(case.origin.file.parent / case.workflow.file)
            self._found[case.compiled.text] = place, Coverage(workflow)
        if result.verdict == "pass":
            self._found[case.compiled.text][1].add(result.events)

    def by_place(self) -> list[tuple[str, Coverage]]:
        """Each workflow's file or line, and its coverage."""
        return sorted(self._found.values(), key=itemgetter(0))

    def dump(self) -> str:
        """The counts as ASCII, for `merge` in another process."""
        return json.dumps(
            [
                [
                    text,
                    place,
                    found.workflow.to_json(),
                    found.runs,
                    [found.hits[p] for p in found.parts],
                ]
                for text, (place, found) in self._found.items()
            ]
        )

    def merge(self, dumped: str) -> None:
        """Add the counts that `dump` gave."""
        for text, place, workflow, runs, hits in json.loads(dumped):
            if text not in self._found:
                self._found[text] = place, Coverage(ir.Workflow.from_json(workflow))
            found = self._found[text][1]
            found.runs += runs
            found.hits += Counter(dict(zip(found.parts, hits, strict=True)))
