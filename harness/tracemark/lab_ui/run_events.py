"""One run as messages to its page, with credentials masked."""

import threading
from asyncio import CancelledError
from collections.abc import Callable, Iterable, Mapping

from tracemark._support.masking import Masker
from tracemark.explore.live.cases import LiveCase
from tracemark.explore.live.runs import Watcher
from tracemark.lab_ui.conclusion import MAX_EVENTS, ReferenceRun, clip, conclude, event_cell
from tracemark.lab_ui.messages import Done, Question
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.protocol.masked_trace import TraceMasker
from tracemark.runner import Result

_MAX_REPLIES = 200
_MAX_PIECES = 10_000


class RunEvents(Watcher):
    """The page gets one `done`, and nothing after it: later news raises `CancelledError`."""

    def __init__(self, send: Callable[[Mapping[str, object]], None]) -> None:
        self._masker = Masker()
        self._send = send
        self._lock = threading.Lock()
        self._is_over = False
        self._events, self._pieces = TraceMasker(self._masker), TraceMasker(self._masker)
        self._event_count = self._piece_count = self._reply_count = 0
        # As they were sent, since a credential may be recognized only later in the run.
        self._replies: list[tuple[Question, list[str]]] = []

    def status(self, text: str) -> None:
        """Say what the lab is doing."""
        self._tell({"type": "status", "text": text})

    def step(self, title: str) -> None:
        """Name a step of an installation or a build, which a stop does not cut short."""
        self._send_unless_over({"type": "step", "text": title})

    def begin(self, case: LiveCase) -> None:
        """Say that `case` starts, and learn its credentials."""
        self._masker.learn(case.written.origin.raw)
        self.status("Running")

    def asked(self, request: ModelRequest) -> None:
        self._send_pieces(self._pieces.flush())
        self._reply_count += 1
        if self._reply_count > _MAX_REPLIES:
            return
        prompt = "\n\n".join(f"[{m.get('role')}]\n{m.get('content')}" for m in request.messages)
        question: Question = {
            "stage": request.stage,
            "prompt": clip(self._masker(prompt)),
            "constrained": request.output_schema is not None,
        }
        self._replies.append((question, []))
        self._tell({"type": "asked", **question})

    def heard(self, text: str) -> None:
        self._send_pieces(self._pieces.feed({"kind": "model_delta", "text": text}))

    def saw(self, event: Event) -> None:
        if event["kind"] != "model_delta":
            self._send_pieces(self._pieces.flush())
        self._check_not_over()
        if self._event_count >= MAX_EVENTS:
            return
        for masked in self._events.feed(event):
            self._event_count += 1
            self._tell({"type": "event", "event": event_cell(masked, self._event_count)})

    def abandon(self, verdict: str, cause: str = "") -> None:
        """From any thread: end a run that has no outcome, unless it is over."""
        headline, _, detail = self._masker(cause).partition("\n")
        self._end({"type": "done", "verdict": verdict, "headline": headline, "detail": detail})

    def conclude(
        self, result: Result, reference: ReferenceRun, platform: str, *, live: bool
    ) -> None:
        """End the run with its verdict."""
        self._send_pieces(self._pieces.flush())
        if result.outcome is None:
            self.abandon(result.verdict, result.reason)
            return
        self._masker.learn([call.args for call in result.script.calls])
        done = conclude(result, result.outcome, reference, self._masker, live=live)
        replies = [{**question, "text": "".join(pieces)} for question, pieces in self._replies]
        if (masked := self._masker(replies)) != replies:
            self._tell({"type": "replies", "replies": masked})
        done["platform"] = platform
        self._end(done)

    def _send_pieces(self, pieces: Iterable[Event]) -> None:
        self._check_not_over()
        for piece in pieces:
            self._piece_count += 1
            if 0 < self._reply_count <= _MAX_REPLIES and self._piece_count <= _MAX_PIECES:
                text = clip(str(piece.get("text")))
                self._replies[-1][1].append(text)
                self._tell({"type": "heard", "text": text})

    def _check_not_over(self) -> None:
        if self._is_over:
            raise CancelledError

    def _tell(self, message: Mapping[str, object]) -> None:
        self._check_not_over()
        self._send_unless_over(message)

    def _send_unless_over(self, message: Mapping[str, object]) -> None:
        with self._lock:
            if not self._is_over:
                self._send(message)

    def _end(self, done: Done) -> None:
        with self._lock:
            if not self._is_over:
                self._is_over = True
                self._send(done)
