"""A recorded run beside its replay on the reference.

Only effects are compared: stages, refused replies, denials, calls, outputs, transitions and the
ending. A difference is held against the run only if the archive shows all that decided it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import PurePosixPath

from tracemark._support.values import Json, equal, show
from tracemark.explore.archives.recorded_run import ROUND_FAILED, RecordedRun, Step
from tracemark.explore.archives.scrubbing import is_hidden
from tracemark.ir.models import Policy
from tracemark.protocol.events import Event
from tracemark.protocol.trace import comparable

# The kinds of event that are compared, and their fields that are.
_EFFECTS = {
    "stage_started": ("stage",),
    "model_retry": (),
    "policy_denied": ("capability", "policy_id"),
    "tool_call_started": ("capability", "args"),
    "tool_call_completed": ("capability",),
    "tool_call_failed": ("capability",),
    "stage_completed": ("output",),
    "transition_selected": ("to",),
    "run_completed": (),
    "run_failed": ("error",),
}
_PHRASES = {
    "stage_started": "starts the stage {stage}",
    "model_completed": "gets a reply",
    "model_retry": "refuses the reply and asks again",
    "policy_checked": "checks `{policy_id}`",
    "policy_denied": "denies {capability} by `{policy_id}`",
    "tool_call_started": "calls {capability} with {args}",
    "tool_call_completed": "gets {preview} from {capability}",
    "tool_call_failed": "gets an error from {capability}",
    "stage_completed": "completes {stage} with {output}",
    "transition_selected": "goes on to {to}",
    "run_completed": "completes",
    "run_failed": "fails with {error}",
}
_TURN_STARTS = ("stage_started", "model_completed")
_MAX_SHOWN = 300


@dataclass(frozen=True)
class Difference:
    """The first effect in which the two runs part.

    `doubt` says why the archive cannot show that the run is at fault, if it cannot.
    """

    lines: list[str]
    doubt: str
    is_by_design: bool


def first_difference(run: RecordedRun, reference: Sequence[Event]) -> Difference | None:
    """None if the run did what the reference does, as far as it got."""
    indexes = [index for index, step in enumerate(run.steps) if _is_effect(step.event)]
    if run.error == "TraceError":
        del indexes[-1:]
    for index, due in zip_longest(indexes, filter(_is_effect, reference)):
        if index is None and run.is_cut_off:
            return None
        if index is None or due is None or not _same_effect(run, run.steps[index].event, due):
            at = len(run.steps) if index is None else index
            return _difference(run, at, due)
    return None


def unchecked_decisions(run: RecordedRun) -> Iterator[str]:
    """Each call that ran, and each transition, whose condition needs a hidden value."""
    if (gap := run.archive.first_gap) is not None:
        yield f"the recorder left out event {gap + 1}"
    for step, scope in run.with_scopes():
        public = step.public
        if public.kind == "transition_selected":
            if not run.conditions.guards_are_known(run.nodes[public.stage_id], scope):
                yield f"the transitions of {public.stage_id} test a hidden value"
        elif public.kind == "tool_call_started":
            for policy in run.workflow.policies:
                applies = policy.trigger.capability == public.capability
                if applies and run.conditions.holds(policy, scope, step.args) is None:
                    yield f"`{policy.id}` tests a value that is hidden in {public.stage_id}"


def _is_effect(event: Event) -> bool:
    return event["kind"] in _EFFECTS and event.get("category") != ROUND_FAILED


def _same_effect(run: RecordedRun, recorded: Event, due: Event) -> bool:
    left, right = comparable(recorded), comparable(due)
    return recorded["kind"] == due["kind"] and all(
        _same_value(run, left.get(name), right.get(name)) for name in _EFFECTS[due["kind"]]
    )


def _same_value(run: RecordedRun, recorded: object, due: object) -> bool:
    """An absent field is null, and a hidden value may be any."""
    if isinstance(recorded, dict) and isinstance(due, dict):
        return all(_same_value(run, recorded.get(key), due.get(key)) for key in recorded | due)
    if isinstance(recorded, list) and isinstance(due, list) and len(recorded) == len(due):
        return all(_same_value(run, *pair) for pair in zip(recorded, due, strict=True))
    if not isinstance(recorded, str):
        return equal(recorded, due)
    # The Python runtime keeps a path as a `Path`, which drops `./` and a last slash.
    spellings = (due, str(PurePosixPath(due))) if isinstance(due, str) else ()
    return is_hidden(recorded) or any(run.restore.same_text(recorded, s) for s in spellings)


def _is_by_design(run: RecordedRun, at: int) -> bool:
    """A runtime need not take a bare value as a deterministic stage's only output."""
    if at == 0 or at >= len(run.steps) or run.steps[at].public.kind != "run_failed":
        return False
    before = run.steps[at - 1].public
    is_bare = before.kind == "tool_call_completed" and before.metadata.result_type != "object"
    return (
        is_bare
        and len(run.nodes[before.stage_id].writes) == 1
        and run.error == "StageOutputValidationError"
    )


def _difference(run: RecordedRun, at: int, due: Event | None) -> Difference:
    step = run.steps[at] if at < len(run.steps) else None
    stages = (earlier.public.stage_id for earlier in reversed(run.steps[: at + 1]))
    place = f"at event {step.public.sequence}" if step else "at its end"
    place += f", in {stage}" if (stage := next(filter(None, stages), "")) else ""
    why = due.get("message") if due else None
    lines = [f"The run and the reference part {place}."]
    lines += [f"  before it, the run {_phrase(run.steps[at - 1].event)}"] if at else []
    lines += [f"  the run {_phrase(step.event if step else None)}"]
    lines += [f"  the reference {_phrase(due)}"]
    if why and due:
        lines[-1] += f": {str(why).rpartition('`: ')[2]}"
    return Difference(lines, _doubt(run, at, due), _is_by_design(run, at))


def _phrase(event: Event | None) -> str:
    if event is None:
        return "has ended"
    fields: Mapping[str, object] = event
    values = {key: show(fields.get(key), _MAX_SHOWN) for key in ("args", "output")}
    values["preview"] = str(fields.get("preview"))[:_MAX_SHOWN]
    return _PHRASES[event["kind"]].format_map({**fields, **values})


def _doubt(run: RecordedRun, at: int, due: Event | None) -> str:
    if at == len(run.steps) or due is None:
        return "the recorder left out an event" if run.archive.first_gap is not None else ""
    step, gap = run.steps[at], run.archive.first_gap
    if gap is not None and gap < step.public.sequence:
        return "the recorder left out an event"
    if due["kind"] == "run_failed" and due["error"] == "DataUnavailableError":
        # A stand-in has the type of the value that it hides.
        return ""
    policies = {policy.id: policy for policy in run.workflow.policies}
    for denial in (step.event, due):
        policy = policies[denial["policy_id"]] if denial["kind"] == "policy_denied" else None
        if policy and policy.kind == "deny" and (doubt := _policy_doubt(run, at, policy)):
            return doubt
    if "transition_selected" in (step.public.kind, due["kind"]) and at:
        scope = next(scope for other, scope in run.with_scopes() if other is step)
        node = run.nodes.get(run.steps[at - 1].public.stage_id)
        if node and not run.conditions.guards_are_known(node, scope):
            return f"the transitions of {node.id} test a hidden value"
    is_spent = step.public.kind == "run_failed" and run.error == "ModelOutputValidationError"
    if (
        is_spent
        and due["kind"] == "stage_completed"
        and run.archive.manifest.provenance.target == "web"
    ):
        return "a validator of the app may have refused the reply"
    # A call that ran although the reference denies it is no refused call.
    ran_denied = due["kind"] == "policy_denied" and step.public.kind == "tool_call_started"
    is_call = due["kind"] in ("tool_call_started", "policy_denied")
    if is_call and not ran_denied and _refused_a_call(run, at):
        return "the runtime refused a call, perhaps by a check that the tool's schema does not show"
    return ""


def _policy_doubt(run: RecordedRun, at: int, policy: Policy) -> str:
    def is_unsure(value: Json) -> bool:
        return is_hidden(value) or (isinstance(value, str) and value in run.restore.inexact)

    conditions = replace(run.conditions, is_unknown=is_unsure)
    call = next(_showing_the_call(run, at, policy), None)
    if call and conditions.holds(policy, run.scope, call.args) is None:
        return f"`{policy.id}` tests a value that the archive does not show exactly"
    was_denied = run.steps[at].public.kind == "policy_denied"
    if conditions.compares_paths(policy) and (was_denied or run.restore.saw_links):
        return f"a symbolic link may have decided `{policy.id}`"
    return ""


def _showing_the_call(run: RecordedRun, at: int, policy: Policy) -> Iterator[Step]:
    """Steps with the arguments of the call that `policy` guards at the difference."""
    for step in reversed(run.steps[:at]):
        if _is_effect(step.event):
            break
        if step.policy is policy and step.args:
            yield step
    for step in run.steps[at:]:
        is_start = step.public.kind == "tool_call_started"
        if step.public.capability == policy.trigger.capability and (is_start or step.policy):
            yield step


def _refused_a_call(run: RecordedRun, at: int) -> bool:
    """Whether a call near the difference failed before any policy or tool saw it."""
    # The difference may show only after further replies, whose calls were refused too.
    since = max((i + 1 for i in range(at) if _is_effect(run.steps[i].event)), default=0)
    since = max(
        (i for i in range(since) if run.steps[i].public.kind in _TURN_STARTS), default=since
    )
    is_explained = False
    for index, step in enumerate(run.steps[since:], since):
        if step.public.kind in _TURN_STARTS:
            if index > at:
                break
            is_explained = False
        is_explained |= step.public.kind in ("policy_denied", "tool_call_failed")
        if step.public.metadata.category == ROUND_FAILED and not is_explained:
            return True
    return False
