"""`snapshot: true`: the whole run is as it was when its snapshot was written."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Annotated, cast

from pydantic import Field

from tracemark._support.masking import Masker
from tracemark._support.values import Json, JsonObject, equal
from tracemark.errors import InputError
from tracemark.judge.diff import diff_traces
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ToolSpec
from tracemark.protocol.masked_trace import mask_trace
from tracemark.protocol.trace import describe
from tracemark.suite.expect import Check, Expectations, Observed
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.patterns import difference
from tracemark.suite.script import SeenRequest
from tracemark.suite.snapshot_files import Snapshot, SnapshotFile

_ROUTE = "expect", "snapshot"
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_snapshot(_: bool, run: Observed) -> Iterator[Mismatch]:
    """The run is the one in its snapshot file, which is written if the run is to update it."""
    end = len(run.seen.events)
    if (file := run.snapshot) is None:
        hint = "pytest and `tracemark test` check snapshots"
        yield Mismatch(_ROUTE, "snapshot: it cannot be checked here", end, hint)
        return
    taken = take_snapshot(run, file)
    try:
        stored = file.read()
    except InputError as error:
        found = [Mismatch(_ROUTE, "snapshot: the file cannot be read", end, str(error))]
    else:
        hint = f"--snapshot-update writes {file.path}"
        missing = Mismatch(_ROUTE, "snapshot: there is none", end, hint)
        found = list(_differences(stored, taken, run, hint)) if stored else [missing]
    if found and (file.update == "all" or (file.update == "new" and not file.path.exists())):
        file.write(taken)
    else:
        yield from found


class SnapshotExpectations(Expectations):
    """The key that every kind of case takes."""

    snapshot: Annotated[bool, Check(check_snapshot)] = Field(
        False, description="The trace and what the model was shown are as in the stored snapshot."
    )


def take_snapshot(run: Observed, file: SnapshotFile) -> Snapshot:
    """The run as `file` would hold it, with credentials masked."""
    outcome, seen = run.outcome, run.seen
    ending: JsonObject = {"status": outcome.status}
    if outcome.status == "completed":
        ending["output"] = outcome.output
    elif outcome.status == "accepted":
        ending["ir"] = outcome.ir
    elif outcome.error:
        ending["error"] = outcome.error
    calls: list[JsonObject] = [{"tool": call.tool, "args": call.args} for call in seen.calls]
    if not file.calls_are_ordered:
        calls.sort(key=lambda call: json.dumps(call, sort_keys=True, default=repr))
    requests = list(_requests(seen.requests))
    mask = Masker(calls, requests, ending)
    trace = mask_trace(seen.events, mask)
    is_traced = any(event["kind"] == "tool_call_started" for event in trace)
    parts = {"ending": ending, "calls": [] if is_traced else calls, "requests": requests}
    whole = {"case": mask(file.case), "trace": trace} | mask(parts)
    # A backend may send what YAML cannot hold, so it is spelled out.
    text = json.dumps(whole, ensure_ascii=False, default=repr)
    text = _SURROGATE.sub(lambda found: f"\\{ascii(found[0])[1:-1]}", text)
    return Snapshot.model_validate(json.loads(text, parse_constant=str))


def _requests(requests: Sequence[SeenRequest]) -> Iterator[JsonObject]:
    """Each request, without what it repeats of the one before."""
    settings_before: JsonObject = {"adapter": "", "tools": [], "output_schema": None}
    messages_before: list[JsonObject] = []
    for request, adapter, *_ in requests:
        settings: JsonObject = {
            "adapter": adapter,
            "generation": asdict(request.generation),
            "tools": [_tool(tool) for tool in request.tools],
            "output_schema": request.output_schema,
        }
        shown: JsonObject = {"stage": request.stage} if request.stage else {}
        shown |= {k: v for k, v in settings.items() if not equal(v, settings_before.get(k))}
        messages, count = list(request.messages), len(messages_before)
        if count and messages[:count] == messages_before:
            yield shown | {"further_messages": messages[count:]}
        else:
            yield shown | {"messages": messages}
        settings_before, messages_before = settings, messages


def _tool(tool: ToolSpec) -> Json:
    given: JsonObject = {"name": tool.name, "description": tool.description}
    given |= {"schema": tool.schema} if tool.schema else {"params": dict(tool.params)}
    return {key: value for key, value in given.items() if value}


def _differences(stored: Snapshot, taken: Snapshot, run: Observed, hint: str) -> Iterator[Mismatch]:
    end = len(run.seen.events)
    if (at := _first_difference(stored.trace, taken.trace)) is not None:
        headline = f"the traces part at event {at + 1}{_field(stored.trace, taken.trace, at)}"
        rows = _rows(stored.trace, taken.trace, at)
        yield _mismatch(f"the traces part at event {at + 1}", headline, at, f"{rows}\n{hint}")
    for noun, old, new, places in (
        ("request", stored.requests, taken.requests, [seen.at for seen in run.seen.requests]),
        ("call", stored.calls, taken.calls, [seen.at for seen in run.seen.calls]),
    ):
        if (index := _first_difference(old, new)) is not None:
            summary = f"{noun} {index + 1} differs"
            how = _field(old, new, index) or f": the snapshot has {len(old)}, the run {len(new)}"
            yield _mismatch(summary, summary + how, [*places, end][min(index, len(places))], hint)
    if how := _field([stored.ending], [taken.ending], 0):
        yield _mismatch("the ending differs", f"the ending differs{how}", end, hint)


def _mismatch(summary: str, shown: str, at: int, note: str) -> Mismatch:
    return Mismatch(_ROUTE, f"snapshot: {summary}", at, note, f"snapshot: {shown}")


def _first_difference(old: Sequence[JsonObject], new: Sequence[JsonObject]) -> int | None:
    shorter = min(len(old), len(new))
    unequal = (index for index in range(shorter) if not equal(old[index], new[index]))
    return next(unequal, None if len(old) == len(new) else shorter)


def _field(old: Sequence[JsonObject], new: Sequence[JsonObject], index: int) -> str:
    if index < min(len(old), len(new)) and (found := difference(old[index], new[index])):
        return f", in {found.where[1:]}: {found.expected} against {found.actual}"
    return ""


def _rows(old: Sequence[JsonObject], new: Sequence[JsonObject], at: int) -> str:
    """The snapshot's events from the first difference on, with `-`, and the run's with `+`."""
    # A hand-edited event may lack its kind.
    left, right = (cast(list[Event], [{"kind": ""} | e for e in t]) for t in (old, new))
    found = diff_traces(left, right, before=0, after=2)
    # `diff_traces` passes over wording, and a snapshot does not.
    rows = found.rows if found and found.first == at else [(at, at, False)]
    return "\n".join(
        f"{sign} {index + 1:>3} {describe(events[index])}"
        for a, b, same in rows
        for sign, index, events in (("-", a, left), ("+", b, right))
        if not same and index is not None
    )
