"""A finished run for the page: its verdict, how it ended, and its trace beside the reference's."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from tracemark._support.masking import Masker
from tracemark._support.values import equal, show, show_apart
from tracemark.judge.diff import Row, TraceDiff, diff_traces
from tracemark.lab_ui.messages import Done, Ending, EventCell, EventField, TraceRow
from tracemark.protocol.events import Event
from tracemark.protocol.jobs import Outcome
from tracemark.protocol.masked_trace import mask_trace
from tracemark.protocol.trace import comparable
from tracemark.runner import Result
from tracemark.suite.patterns import difference

# A case may hold a million events or megabytes of text, and a page would freeze over them.
MAX_EVENTS = 1000
MAX_TEXT = 20_000
_MAX_VALUE = 300
_ROWS_AFTER_DIFFERENCE = 200
_ENDED = {
    "completed": "The run completed",
    "failed": "The run failed",
    "cancelled": "The run was cancelled",
    "rejected": "The workflow was refused",
    "accepted": "The workflow compiled",
}


class ReferenceRun(NamedTuple):
    """What the reference did with the same replies. Without an outcome, it cannot run the case."""

    events: Sequence[Event]
    outcome: Outcome | None


def conclude(
    result: Result, outcome: Outcome, reference: ReferenceRun, masker: Masker, *, live: bool
) -> Done:
    """The last message of a run that has an outcome. Traces are compared before they are masked."""
    masker.learn([result.events, reference.events, outcome.output])
    comparison, rows = _compare(result.events, reference, masker)
    findings = [
        (masker(mismatch.headline), clip(masker(result.case.locate_note(mismatch.note))))
        for mismatch in result.mismatches
    ]
    ending = _ending(result, outcome, masker)
    if live and findings and not result.script.requests:
        # The first finding would be that the model never answered, which is not the cause.
        findings[0] = f"{ending['title']} before the model was asked.", ""
    why = "and the reference does the same with these replies" if live else "as the case expects"
    (headline, note), *others = findings or [(f"{_ENDED[outcome.status]}, {why}.", "")]
    if note == ending["text"]:
        note = ""
    done: Done = {
        "type": "done",
        "verdict": result.verdict,
        "headline": headline,
        "detail": "\n".join(filter(None, [note, *(line for pair in others for line in pair)])),
        "ending": ending,
        "comparison": comparison,
        "rows": rows,
    }
    due = reference.outcome
    # Only the reference's refusal has a place in the user's files.
    if due and (due.status == "rejected" or not equal(_compared(outcome), _compared(due))):
        done["reference_ending"] = _ending(result, due, masker)
    return done


def event_cell(event: Event, number: int, other: Event | None = None) -> EventCell:
    """An event, with each value that is not `other`'s cut around the difference."""
    own = comparable(event)
    theirs = comparable(other) if other and other["kind"] == event["kind"] else own
    fields: list[EventField] = []
    for name, value in own.items():
        differs = name not in theirs or not equal(value, theirs[name])
        text = show(value, _MAX_VALUE)
        if differs and name in theirs:
            text = show_apart(value, _ordered_like(theirs[name], value), _MAX_VALUE)[0]
        if name != "kind":
            fields.append({"name": name, "value": text, "differs": differs})
    wording = clip(str(event.get("message") or event.get("preview") or ""), _MAX_VALUE)
    return {"number": number, "kind": event["kind"], "fields": fields, "wording": wording}


def clip(text: str, limit: int = MAX_TEXT) -> str:
    """`text`, or its first `limit` characters and an ellipsis."""
    return text if len(text) <= limit else f"{text[:limit]}…"


def _ordered_like(value: object, model: object) -> object:
    """The order of keys is no difference, and must not draw the cut to itself."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {k: _ordered_like(value[k], model[k]) for k in model if k in value} | {
            k: item for k, item in value.items() if k not in model
        }
    if isinstance(value, list) and isinstance(model, list):
        return [*map(_ordered_like, value, model), *value[len(model) :]]
    return value


def _compared(outcome: Outcome) -> list[object]:
    return [outcome.status, outcome.error, outcome.output]


def _ending(result: Result, outcome: Outcome, masker: Masker) -> Ending:
    title, text = _ENDED[outcome.status], masker(result.case.locate_note(outcome.message))
    if outcome.status == "failed" and outcome.phase != "run":
        title = f"The run did not start: the {outcome.phase} step failed"
    if outcome.error:
        title += f" with {masker(outcome.error)}"
    if outcome.output is not None:
        text = json.dumps(masker(outcome.output), ensure_ascii=False, indent=2)
    return {"status": outcome.status, "title": title, "text": text}


def _compare(
    events: Sequence[Event], reference: ReferenceRun, masker: Masker
) -> tuple[str, list[TraceRow]]:
    ours, theirs = mask_trace(events, masker), mask_trace(reference.events, masker)
    shown = range(min(len(ours), MAX_EVENTS))
    if reference.outcome is None:
        alone = [_row(Row(at, None, True), ours, theirs) for at in shown]
        return "The reference does not run this case, so there is one trace.", alone
    found = diff_traces(events, reference.events, before=MAX_EVENTS, after=_ROWS_AFTER_DIFFERENCE)
    rows = found.rows if found else [Row(at, at, True) for at in shown]
    return _comparison(found, ours, theirs), [_row(row, ours, theirs) for row in rows]


def _comparison(found: TraceDiff | None, ours: Sequence[Event], theirs: Sequence[Event]) -> str:
    if not found:
        if not ours:
            return "Neither side has an event, so there are no traces to compare."
        shown = f" The first {MAX_EVENTS:,} are shown." * (len(ours) > MAX_EVENTS)
        return f"The traces agree in all {len(ours):,} events.{shown}"
    place, at = f"The traces part at event {found.first + 1}", found.first
    left, right = (trace[at]["kind"] if at < len(trace) else "ended" for trace in (ours, theirs))
    if left == right:
        if not (part := difference(comparable(ours[at]), comparable(theirs[at]))):
            return f"{place}, in a credential."
        place, left, right = f"{place}, in {part.where[1:]}", part.expected, part.actual
    return f"{place}: the browser has {left}, and the reference has {right}."


def _row(row: Row, ours: Sequence[Event], theirs: Sequence[Event]) -> TraceRow:
    a, b, same = row
    return {
        "browser": None if a is None else event_cell(ours[a], a + 1, _at(theirs, b)),
        "reference": None if b is None else event_cell(theirs[b], b + 1, _at(ours, a)),
        "same": same,
    }


def _at(events: Sequence[Event], index: int | None) -> Event | None:
    return None if index is None else events[index]
