"""One run as messages to the page. `browser-lab/src/lab-ui/messages.ts` has their types."""

from asyncio import CancelledError
from collections import Counter
from collections.abc import Callable, Sequence

from tracemark._support.values import JsonObject
from tracemark.explore.live.runs import Watcher
from tracemark.judge.diff import Row, diff_traces
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.protocol.trace import comparable, describe
from tracemark.runner import Result

# A case may hold a million events or megabytes of text, and a page would freeze over them.
MAX_MESSAGES = {"event": 1000, "asked": 200, "heard": 10_000}
_MAX_TEXT = 20_000
_MAX_VALUE = 300
_ROWS_AFTER_PARTING = 200


class Feed(Watcher):
    """Once `is_stopped` is set, the next news of the run raises `CancelledError`."""

    def __init__(self, send: Callable[[JsonObject], None]) -> None:
        self.is_stopped = False
        self._send = send
        self._sent: Counter[str] = Counter()

    def status(self, text: str) -> None:
        self._tell("status", text=text)

    def asked(self, request: ModelRequest) -> None:
        prompt = "\n\n".join(f"[{m.get('role')}]\n{m.get('content')}" for m in request.messages)
        constrained = request.output_schema is not None
        self._tell("asked", stage=request.stage, prompt=_clip(prompt), constrained=constrained)

    def heard(self, text: str) -> None:
        if self._sent["asked"] <= MAX_MESSAGES["asked"]:
            self._tell("heard", text=_clip(text))

    def saw(self, event: Event) -> None:
        self._tell("event", event=_cell(event))

    def abandon(self, verdict: str, detail: str = "") -> None:
        """End a run that has no traces to compare."""
        self._send({"type": "done", "verdict": verdict, "detail": detail})

    def conclude(self, result: Result, reference: Sequence[Event], platform: str) -> None:
        if result.outcome is None:
            return self.abandon(result.verdict, result.reason)
        events, limit = result.events, MAX_MESSAGES["event"]
        found = diff_traces(events, reference, before=limit, after=_ROWS_AFTER_PARTING)
        rows = found.rows if found else [Row(at, at, True) for at in range(len(events[:limit]))]
        summary = f"The traces agree in all {len(events)} events."
        if found:
            summary = f"The traces part at event {found.first + 1}."
        return self._send(
            {
                "type": "done",
                "verdict": result.verdict,
                "detail": "\n".join(_findings(result)),
                "summary": summary,
                "platform": platform,
                "rows": [
                    {"browser": _at(events, a), "reference": _at(reference, b), "same": same}
                    for a, b, same in rows
                ],
            }
        )

    def _tell(self, kind: str, **fields: object) -> None:
        if self.is_stopped:
            raise CancelledError
        self._sent[kind] += 1
        if self._sent[kind] <= MAX_MESSAGES.get(kind, self._sent[kind]):
            self._send({"type": kind, **fields})


def _findings(result: Result) -> list[str]:
    notes = ((found.summary, _clip(found.note)) for found in result.mismatches)
    return [f"{summary}\n  {note}" if note else summary for summary, note in notes]


def _at(events: Sequence[Event], at: int | None) -> JsonObject | None:
    return None if at is None else _cell(events[at]) | {"number": at + 1}


def _cell(event: Event) -> JsonObject:
    kind, _, fields = describe(comparable(event), _MAX_VALUE).partition(" ")
    wording = event.get("message") or event.get("preview") or ""
    return {"kind": kind, "fields": fields, "wording": _clip(str(wording), _MAX_VALUE)}


def _clip(text: str, limit: int = _MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
