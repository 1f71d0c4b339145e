"""An invariant, held against the trace of one run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracemark._support.values import JsonObject, show
from tracemark.errors import PolicyEvaluationError
from tracemark.explore.coverage.measure import Requirements
from tracemark.explore.invariants.loading import Invariant
from tracemark.explore.symbolic.graph import Moment
from tracemark.explore.symbolic.moves import Types, approval_output, scope_types
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM
from tracemark.protocol.events import Event
from tracemark.reference.expressions import INPUTS, Compiler, Scope
from tracemark.reference.paths import UnresolvedPathError


class Breach(NamedTuple):
    """The stage in which a rule is broken, and how."""

    stage: str
    summary: str


class TraceCheck(NamedTuple):
    """`exercised` says that the run got to the rule's subject."""

    exercised: bool
    breach: Breach | None = None


def advance(rule: Invariant, is_met: bool, moments: Iterable[Moment]) -> bool | None:
    """Whether a rule about order has what it needs after `moments`. None if they breach it.

    A run begins with `rule.is_met_at_first`.
    """
    for what, name, only_for in moments:
        if what == "done" and name == rule.other:
            is_met |= rule.form != "confirmed" or only_for in ("", rule.subject)
        elif rule.form == "then":
            if what == "ends" and not is_met:
                return None
            is_met &= (what, name) != ("starts", rule.subject)
        elif what == "starts":
            if name == rule.subject and not is_met:
                return None
            is_met &= name != rule.since
    return is_met


def check_trace(
    rule: Invariant, workflow: ir.Workflow, inputs: JsonObject, events: Sequence[Event]
) -> TraceCheck:
    """Hold a run of `workflow` against `rule`. The events may come from any runtime.

    A condition that cannot be evaluated has not been shown to hold, so it counts as a breach.
    """
    types = scope_types(workflow)
    scope: Scope = {owner: dict.fromkeys(names) for owner, names in types.items()}
    scope[INPUTS] = scope[INPUTS] | inputs
    is_met, latest = rule.is_met_at_first, ""
    for event, moment in _moments(workflow, events):
        if event["kind"] == "stage_completed" and isinstance(output := event.get("output"), dict):
            scope[event["stage"]] = dict.fromkeys(types.get(event["stage"], ())) | output
        is_subject = moment[:2] == ("starts", rule.subject)
        latest = str(event.get("stage")) if is_subject else latest
        if rule.form == "never":
            args = event.get("args")
            if is_subject and _is_forbidden(rule, types, scope, args):
                given = f" with {show(args)}" if args is not None else ""
                return TraceCheck(True, Breach(latest, _start(rule, latest) + given))
        elif (state := advance(rule, is_met, [moment])) is None:
            return TraceCheck(True, Breach(latest, _start(rule, latest) + _lacking(rule)))
        else:
            is_met = state
    return TraceCheck(bool(latest))


def _moments(workflow: ir.Workflow, events: Sequence[Event]) -> Iterator[tuple[Event, Moment]]:
    """A confirmation is done only if the answer is yes."""
    flags = {node.id: approval_output(node) for node in workflow.nodes}
    requirements = Requirements()
    for event in events:
        requirements.see(event)
        if event["kind"] == "stage_started":
            yield event, Moment("starts", event["stage"])
        elif event["kind"] == "stage_completed":
            output, flag = event.get("output"), flags.get(event["stage"])
            if flag and isinstance(output, dict) and output.get(flag) is True:
                yield event, Moment("done", CONFIRM)
            yield event, Moment("done", event["stage"])
        elif event["kind"] == "tool_call_started":
            yield event, Moment("starts", event.get("capability") or "")
        elif event["kind"] == "tool_call_completed":
            capability, waiting = event.get("capability") or "", requirements.waiting
            if capability != CONFIRM or event.get("preview") == "true":
                yield event, Moment("done", capability, waiting[-1].capability if waiting else "")
        elif event["kind"] == "run_completed":
            yield event, Moment("ends")


def _start(rule: Invariant, stage: str) -> str:
    return f"{stage} starts" if stage == rule.subject else f"{stage} calls {rule.subject}"


def _lacking(rule: Invariant) -> str:
    if rule.form == "then":
        return f", and the run completes without {rule.other}"
    if rule.form == "confirmed":
        return " without an approval of its own"
    return f" without {rule.other}" + (rule.since and f" since the last {rule.since}")


def _is_forbidden(rule: Invariant, types: Types, scope: Scope, args: object) -> bool:
    if rule.when is None or rule.when.condition is None:
        return True
    bind = rule.when.trigger.bind
    bound = {name: (arg.name, CATALOG[rule.subject][arg.name]) for name, arg in bind.items()}
    given = args if isinstance(args, dict) else {}
    if any(parameter not in given for parameter, _ in bound.values()):
        return True
    try:
        return Compiler(types, bound).expr(rule.when.condition)(scope, given) is True
    except (PolicyEvaluationError, UnresolvedPathError):
        return True
