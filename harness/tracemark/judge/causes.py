"""The earlier event that explains a mismatch, such as the denial behind a call that never came."""

from collections.abc import Iterator, Sequence

from tracemark.protocol.events import Event
from tracemark.suite.case import Case
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.patterns import matches
from tracemark.suite.script import ScriptPlayer


def with_cause(mismatch: Mismatch, case: Case, seen: ScriptPlayer) -> Mismatch:
    """`mismatch`, led by its cause and placed at that event, if the trace shows one."""
    match mismatch.route:
        case ("expect", "calls", int(index)) | ("expect", "calls", int(index), "any_order", _):
            # What came before the last call that was as expected explains nothing.
            start = seen.calls[index - 1].at if 0 < index <= len(seen.calls) else 0
            places = _refused_calls(seen.events, start, mismatch.at)
        case ("tools", _) if mismatch.at == len(seen.events):
            places = _refused_calls(seen.events, 0, mismatch.at)
        case ("model", _) if 0 < mismatch.at < len(seen.events):
            # The script ran out. A retry just before is why one more reply was asked for.
            places = iter([mismatch.at - 1])
        case _:
            return mismatch
    expected = [p for route, p in case.expectations.patterns() if route[0] != "absent"]
    for at in places:
        event = seen.events[at]
        if (cause := _describe(event)) and not any(matches(p, event) for p in expected):
            return mismatch._replace(at=at, shown=f"{cause}\nso {mismatch.headline}")
    return mismatch


def cause_first(mismatches: Sequence[Mismatch], events: Sequence[Event]) -> list[Mismatch]:
    """In the order for people. With no events to place it, a refused request leads what follows."""
    return sorted(mismatches, key=lambda one: bool(events) or one.route != ("model",))


def _refused_calls(events: list[Event], start: int, end: int) -> Iterator[int]:
    explained = False
    for at in range(start, end):
        event = events[at]
        if event["kind"] == "model_retry":
            # The retry that follows a denial or a tool's own failure only repeats it.
            if event.get("category") == "tool_call" and not explained:
                yield at
            explained = False
        elif event["kind"] in ("policy_denied", "host_refused"):
            explained = True
            yield at
        elif event["kind"] == "tool_call_failed":
            explained = True


def _describe(event: Event) -> str:
    if event["kind"] == "policy_denied":
        return f"a call of {event.get('capability')} was denied by `{event.get('policy_id')}`"
    what = {
        "model_retry": "the model's reply was refused",
        "contract_violated": "the returned value was refused",
        "host_refused": "the host refused a cell",
    }.get(event["kind"])
    return f"{what}: {str(event.get('message'))[:400]}" if what else ""
