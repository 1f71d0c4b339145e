"""Why a run failed, and whether the workflow is to blame."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracemark.errors import PolicyEvaluationError
from tracemark.explore.coverage.measure import Requirements, Transition
from tracemark.explore.recording import Recording
from tracemark.explore.simulate.chart import Chart, Edge
from tracemark.explore.simulate.loops import PERSISTS
from tracemark.explore.simulate.playing import tool_name
from tracemark.explore.simulate.walk import Walk
from tracemark.ir.guard_text import guard_text
from tracemark.protocol.events import Event
from tracemark.reference.expressions import INPUTS

# A run that met the step limit on its way to something else. By itself it shows nothing.
UNFINISHED = "unfinished"
# What explains a failure without any fault in the workflow.
EXPLAINED = ("injected-fault", "denial", "persistent-model", UNFINISHED)
HINTS = {
    "no-transition": "add `transition else`, or a guard for these values",
    "missing-read": "make the read optional, or let no route skip the stage that gives the value",
    "division-by-zero": "test the divisor first, as in `n > 0 and total / n > 1`",
    "overflow": "bound the operands before they are combined",
    "before-never-met": "forward the argument, or let the required call past the other policies",
    "always-denied": "change the stage's arguments, or the policy",
    "step-limit": "let a stage in the loop decide when it ends",
    "long-route": "raise `max_steps` where the workflow runs, and --max-steps here",
}


class Cause(NamedTuple):
    """Failures with the same `kind` and `summary` are one.

    `part` is the transition or the id of the policy at fault, where the stage as a whole is not.
    """

    kind: str
    stage: str
    summary: str
    part: Transition | str | None = None


class Failure(NamedTuple):
    """A way to fail, with the smallest run that shows it. A finding has its `line`."""

    cause: Cause
    run: Recording
    line: int | None = None


def cause_of(run: Recording, walk: Walk, title: str) -> Cause:
    """`run` failed. `title` is the aim of the walk that it played."""
    error, message, last = run.outcome.error, run.outcome.message, run.events[-2]
    stage = last.get("to") or last.get("stage") or walk.chart.entry
    if error == "NoTransitionMatchedError":
        return Cause("no-transition", stage, f"no transition of {stage} matches")
    if error == "DataUnavailableError":
        return Cause("missing-read", stage, message.removeprefix("stage "))
    if error == "MaxStepsExceededError":
        return _step_limit(run, walk, str(last.get("stage")), title)
    if error == "PolicyDeniedError":
        return Cause("denial", stage, f"`{last['policy_id']}` stops {stage}", last["policy_id"])
    if error == "PolicyEvaluationError":
        if "cannot call" in message:
            policy, lack = _last_waiting(run.events)[-1], message.rpartition(": ")[2]
            return Cause("before-never-met", stage, f"`{policy}` can never be met: {lack}", policy)
        kind = "division-by-zero" if "zero" in message else "overflow"
        if last["kind"] == "stage_completed":
            edge = _failing_edge(run, walk.chart, stage)
            guard = guard_text(edge.guard, stage)
            return Cause(kind, stage, f"{message} in the guard `{guard}` of {stage}", edge.part)
        policy = _failing_policy(run, walk.chart, stage)
        return Cause(kind, stage, f"{message} in `{policy}`", policy)
    return Cause("injected-fault", stage, title)


def _last_waiting(events: Sequence[Event]) -> list[str]:
    requirements = Requirements()
    for event in events:
        requirements.see(event)
    return [waiting.policy for waiting in requirements.waiting]


def path_of(run: Recording) -> list[str]:
    return [event["stage"] for event in run.events if event["kind"] == "stage_started"]


def _step_limit(run: Recording, walk: Walk, stage: str, title: str) -> Cause:
    path = path_of(run)
    if walk.trap:
        stages = [name for name in walk.chart.depth if name in walk.trap]
        named = ", ".join(stages[:8]) + ", …" * (len(stages) > 8)
        summary = (
            f"the loop of {named} reaches the step limit, and no reply was found that leaves it"
        )
        return Cause("step-limit", stages[0], summary)
    if len({*path, run.events[-2].get("to")}) > len(path):
        summary = f"a route that repeats no stage needs more than {walk.limit} steps"
        return Cause("long-route", stage, summary)
    return Cause("persistent-model" if title == PERSISTS else UNFINISHED, stage, PERSISTS)


def _failing_edge(run: Recording, chart: Chart, stage: str) -> Edge:
    scope = {name: dict.fromkeys(place.outputs) for name, place in chart.places.items()}
    scope |= {e["stage"]: e["output"] for e in run.events if e["kind"] == "stage_completed"}
    scope[INPUTS] = run.base.get("inputs", {})
    for edge in chart.places[stage].edges:
        try:
            if holds := chart.compiler.guard(edge.guard):
                holds(scope, {})
        except PolicyEvaluationError:
            break
    return edge


def _failing_policy(run: Recording, chart: Chart, stage: str) -> str:
    """The `deny` that follows the checks which the last call passed."""
    place, passed = chart.places[stage], 0
    for event in reversed(run.events):
        if event["kind"] in ("stage_started", "model_completed"):
            break
        passed += event.get("policy_kind") == "deny"
    called = place.calls
    if not place.exec:
        tool = run.replies[stage][-1]["calls"][0]["tool"]
        called = [capability for capability in called if tool_name(capability) == tool]
    denies = [
        step.policy for step in chart.outline(called[0]) if step.kind == "deny" and step.policy
    ]
    return denies[passed].id


def blocked_befores(events: Sequence[Event]) -> Iterator[Cause]:
    """The `before` policies of a run whose required call a `deny` stopped."""
    requirements = Requirements()
    for event in events:
        requirements.see(event)
        if event.get("denied"):
            why = f"`{event['policy_id']}` denied the call that it requires"
            for waiting in requirements.waiting:
                summary = f"`{waiting.policy}` was never met: {why}"
                yield Cause("before-never-met", event["stage"], summary, waiting.policy)
