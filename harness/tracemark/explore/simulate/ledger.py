"""What the runs of a simulation have shown, with the few runs that are worth keeping."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tracemark.explore.coverage.measure import Coverage, Part, PolicyOutcome
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.chart import Chart
from tracemark.explore.simulate.findings import (
    EXPLAINED,
    UNFINISHED,
    Cause,
    Failure,
    blocked_befores,
    cause_of,
)
from tracemark.explore.simulate.invariants import Invariant, check, moments
from tracemark.explore.simulate.walk import Walk

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Kept:
    title: str
    run: Recording
    reached: set[Part]


class Ledger:
    """`achieved` holds the keys of the aims that need no more attempts."""

    def __init__(self, chart: Chart, invariants: Sequence[Invariant]) -> None:
        self._chart, self._invariants = chart, invariants
        self.coverage = Coverage(chart.workflow)
        self.achieved: set[Hashable] = set()
        self.exercised: Counter[Invariant] = Counter()
        self.breaches: dict[Invariant, Failure] = {}
        self._failures: dict[tuple[str, str], Failure] = {}
        self._blocked: dict[str, Failure] = {}
        self._kept: list[Kept] = []
        self._completed = False

    def add(self, run: Recording, walk: Walk, title: str) -> bool:
        """Whether the run shows a fault."""
        reached = self.coverage.add(run.events)
        completed = run.outcome.status == "completed"
        self._completed |= completed
        if not reached <= self.achieved:
            self._kept.append(Kept(title, run, reached))
        self.achieved |= reached
        self.achieved.update(
            ("completes", event["stage"])
            for event in run.events
            if event["kind"] == "stage_completed"
        )
        is_fault = False
        if not completed:
            cause = cause_of(run, walk, title)
            _keep_smaller(self._failures, (cause.kind, cause.summary), Failure(cause, run))
            is_fault = cause.kind not in EXPLAINED
        if any(type(part) is PolicyOutcome for part in reached):
            for cause in blocked_befores(run.events):
                _keep_smaller(self._blocked, str(cause.part), Failure(cause, run))
        seen = list(moments(self._chart, run.events)) if self._invariants else []
        for rule in self._invariants:
            found = check(rule, self._chart, seen, run.base.get("inputs", {}), completed)
            if found.exercised:
                self.exercised[rule] += 1
                self.achieved.add(("exercised", rule))
            if found.breach:
                cause = Cause(
                    "invariant", found.stage, f'"{rule.name}" is breached: {found.breach}'
                )
                _keep_smaller(self.breaches, rule, Failure(cause, run))
                self.achieved.add(rule)
        return is_fault

    def failures(self) -> list[Failure]:
        """Some causes turn into faults once the search has found no run that gets past them."""
        certain = {
            f.cause.part for f in self._failures.values() if f.cause.kind == "before-never-met"
        }
        unmet = [
            failure
            for policy, failure in self._blocked.items()
            if PolicyOutcome(policy, "met") not in self.achieved and policy not in certain
        ]
        failures = [self._judged(failure) for failure in self._failures.values()]
        if not self._completed and all(failure.cause.kind in EXPLAINED for failure in failures):
            failures = [_never_completes(failure) for failure in failures]
        failures = [failure for failure in failures if failure.cause.kind != UNFINISHED]
        return [*failures, *unmet, *self.breaches.values()]

    def _judged(self, failure: Failure) -> Failure:
        kind, stage, summary, policy = failure.cause
        by_a_deny = kind == "denial" and failure.run.events[-3].get("denied")
        if by_a_deny and ("completes", stage) not in self.achieved:
            cause = Cause(
                "always-denied", stage, f"{summary}, and no run was found that gets past it", policy
            )
            return Failure(cause, failure.run)
        return failure

    def covering(self) -> list[Kept]:
        """Runs that together reach all that was reached, none of which can be left out."""
        count = Counter(part for kept in self._kept for part in kept.reached)
        needed = set()
        # A run that fails goes first, so that coverage rests on runs that complete.
        for kept in sorted(
            self._kept, key=lambda k: (k.run.outcome.status == "completed", len(k.reached))
        ):
            if all(count[part] > 1 for part in kept.reached):
                count.subtract(kept.reached)
            else:
                needed.add(kept)
        return [kept for kept in self._kept if kept in needed]


def _keep_smaller(failures: dict[Key, Failure], key: Key, failure: Failure) -> None:
    if key not in failures or len(failure.run.events) < len(failures[key].run.events):
        failures[key] = failure


def _never_completes(failure: Failure) -> Failure:
    if failure.cause.kind != UNFINISHED:
        return failure
    summary = "no run was found that completes within the step limit"
    return Failure(Cause("long-route", failure.cause.stage, summary), failure.run)
