"""A user's invariants, held against a recorded run whose values may be hidden."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tracemark._support.values import show
from tracemark.explore.archives.reading import as_object
from tracemark.explore.archives.recorded_run import RecordedRun
from tracemark.explore.archives.scrubbing import HIDDEN
from tracemark.explore.invariants import Invariant, check_trace
from tracemark.ir.catalog import CONFIRM
from tracemark.protocol.events import Event
from tracemark.reference.expressions import INPUTS


class RuleCheck(NamedTuple):
    """What one run shows of a rule."""

    status: Literal["holds", "breached", "undecided"]
    detail: str = ""


def check_rule(rule: Invariant, run: RecordedRun) -> RuleCheck:
    """A rule is decided only if no hidden value could change the answer."""
    if (gap := run.archive.first_gap) is not None:
        return RuleCheck("undecided", f"the recorder left out event {gap + 1}")
    if rule.when is not None:
        return _check_condition(rule, run)
    # An approval can only help a rule about order, so the two extremes bound all other answers.
    best, worst = (
        check_trace(rule, run.workflow, run.scope[INPUTS], list(_events(run, approves=answer)))
        for answer in (True, False)
    )
    if best.breach:
        return RuleCheck("breached", best.breach.summary)
    if worst.breach:
        return RuleCheck("undecided", "the archive hides the answer to a confirmation")
    return RuleCheck("holds", "" if best.exercised else f"the run never gets to {rule.subject}")


def _check_condition(rule: Invariant, run: RecordedRun) -> RuleCheck:
    assert rule.when is not None
    found = RuleCheck("holds", f"the run never gets to {rule.subject}")
    for step, scope in run.with_scopes():
        public = step.public
        subjects = {"stage_started": public.stage_id, "tool_call_started": public.capability}
        if subjects.get(public.kind) != rule.subject:
            continue
        is_forbidden = run.conditions.holds(rule.when, scope, step.args)
        if is_forbidden:
            call = f"calls {rule.subject} with {show(step.args)}"
            return RuleCheck("breached", f"{public.stage_id} {call if step.args else 'starts'}")
        if is_forbidden is None:
            found = RuleCheck("undecided", f"it tests a value that is hidden in {public.stage_id}")
        elif found.status == "holds":
            found = RuleCheck("holds")
    return found


def _events(run: RecordedRun, *, approves: bool) -> Iterator[Event]:
    """The run's events, with `approves` for each hidden answer that the run does not give away."""
    # The confirmations that policies have asked for, and that are not answered yet.
    owed = 0
    for step, following in zip(run.steps, [*run.steps[1:], None], strict=True):
        event = step.event
        if event["kind"] == "policy_checked":
            owed += event["required_capabilities"].count(CONFIRM)
        elif event["kind"] in ("policy_denied", "tool_call_failed"):
            owed = 0
        elif event["kind"] == "tool_call_completed" and event["capability"] == CONFIRM:
            # Both runtimes deny at once on a `false` that a policy asked for.
            was_denied = following is not None and following.public.kind == "policy_denied"
            is_yes = not was_denied if owed and following else approves
            is_bool = step.public.metadata.result_type == "boolean"
            owed = max(owed - 1, 0)
            if event["preview"] == HIDDEN:
                event = {**event, "preview": "true" if is_bool and is_yes else "false"}
        elif event["kind"] == "stage_completed":
            output = as_object(event["output"]).items()
            event = {**event, "output": {k: approves if v == HIDDEN else v for k, v in output}}
        yield event
