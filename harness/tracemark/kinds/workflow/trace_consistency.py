"""What holds in every workflow run: its trace tells the truth about what the harness saw."""

from collections.abc import Iterator, Mapping
from operator import itemgetter

from tracemark._support.values import equal
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, Reply
from tracemark.protocol.jobs import Outcome
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.script import ScriptPlayer

_kind = itemgetter("kind")


def check_trace_consistency(outcome: Outcome, script: ScriptPlayer) -> list[Mismatch]:
    """Where the events disagree with the replies, calls and ending that the harness saw."""
    events = script.events
    kinds = list(map(_kind, events))
    found = []
    if fault := _ending_fault(outcome, script, kinds):
        found.append((fault, len(events) - 1))
    if outcome.status != "cancelled":
        given = len(script.requests) - script.failed_requests
        told = kinds.count("model_completed")
        if told != given and not given - _refusable(script) <= told < given:
            found.append((f"{given} replies were given, and it tells of {told}", len(events)))
    # A consumer that has left reads no events; any call after that fails the case anyway.
    if (script.calls or "tool_call_completed" in kinds) and script.cancelled_by != "close":
        found += _call_faults(script, kinds)
    if "policy_denied" in kinds:
        found += _calls_despite_denial(events, kinds)
    return [Mismatch((), f"the trace is untrue: {fault}", at) for fault, at in found]


def _refusable(script: ScriptPlayer) -> int:
    """Replies on which an adapter may rightly raise: cut or raw ones, and streams it interrupts."""
    answers = (answer for _, _, answer, _ in script.requests)
    return sum(
        isinstance(reply, Reply)
        and (
            bool(stream)
            or reply.finish != "stop"
            or any(c.raw_args is not None for c in reply.calls)
        )
        for reply, stream in answers
    )


def _ending_fault(outcome: Outcome, script: ScriptPlayer, kinds: list[str]) -> str | None:
    last: Mapping[str, object] = script.events[-1] if kinds else {}
    if outcome.status == "completed":
        if last.get("kind") != "run_completed":
            return "the run completed, and it does not end with run_completed"
        told = last.get("output")
        if told is not outcome.output and not equal(told, outcome.output):
            return "run_completed holds another output than the caller got"
    elif "run_completed" in kinds:
        return "it holds run_completed, and the run did not complete"
    elif outcome.status == "failed" and (kinds or script.requests or script.calls):
        if last.get("kind") != "run_failed":
            return "the run failed, and it does not end with run_failed"
        if last.get("error") != outcome.error:
            return "run_failed names another error than the caller got"
    return None


def _call_faults(script: ScriptPlayer, kinds: list[str]) -> Iterator[tuple[str, int]]:
    """Events come before the request that follows them, so each call has its own just before."""
    events, announced, succeeded = script.events, -1, 0
    for tool, args, result, at in script.calls:
        start = at - 1
        while start > announced and kinds[start] != "tool_call_started":
            start -= 1
        if start <= announced or events[start].get("tool") != tool:
            yield f"{tool} ran with no tool_call_started", at - 1
            return
        told = events[start].get("args")
        if told is not args and not equal(told, args):
            yield f"{tool} got other arguments than tool_call_started holds", start
            return
        announced = start
        succeeded += type(result) is not Failure
    if (completed := kinds.count("tool_call_completed")) > succeeded:
        yield f"{succeeded} calls succeeded, and it tells of {completed}", len(events)


def _calls_despite_denial(events: list[Event], kinds: list[str]) -> Iterator[tuple[str, int]]:
    """After a denial, the next that is heard of its capability must be a new check."""
    at = -1
    for _ in range(kinds.count("policy_denied")):
        at = kinds.index("policy_denied", at + 1)
        capability = events[at].get("capability")
        for later in range(at + 1, len(events)):
            if events[later].get("capability") == capability:
                if kinds[later] == "tool_call_started":
                    yield f"{capability} was denied and then called with no new check", later
                    return
                if kinds[later] in ("policy_checked", "policy_denied"):
                    break
