"""A trace as we write it: with credentials masked, also where a stream splits them into pieces."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tracemark._support.masking import Masker, may_hold_credentials
from tracemark.protocol.events import Event, ModelDelta

# Longer than any of the words by which a credential is recognized.
_OVERLAP = 20


def mask_trace(events: Sequence[Event], masker: Masker | None = None) -> list[Event]:
    """`events` masked. `masker` may know credentials from elsewhere in the run."""
    masker = masker or Masker()
    masker.learn(events)
    # What only a stream gives away may also stand earlier in the trace.
    for is_stream, run in groupby(events, lambda event: event["kind"] == "model_delta"):
        if is_stream:
            masker.learn("".join(str(piece.get("text")) for piece in run))
    if not masker.found_any:
        return list(events)
    trace = TraceMasker(masker)
    return [masked for event in events for masked in trace.feed(event)] + list(trace.flush())


class TraceMasker:
    """Masks events as they come. A stream is held back from where a credential may follow."""

    def __init__(self, masker: Masker) -> None:
        self._mask = masker
        self._passed: list[str] = []
        self._held: list[ModelDelta] = []
        self._tail = ""

    def feed(self, event: Event) -> Iterator[Event]:
        """The events that can be written once `event` has come."""
        if event["kind"] != "model_delta" or not isinstance(text := event.get("text"), str):
            yield from self.flush()
            yield self._mask(event)
        elif self._held or self._mask.secrets or may_hold_credentials(self._tail + text):
            self._held.append(event)
        else:
            self._passed.append(text)
            self._tail = (self._tail + text)[-_OVERLAP:]
            yield event

    def flush(self) -> Iterator[Event]:
        """The pieces held back. If they hold a credential, the first gets the text of all."""
        passed, held = "".join(self._passed), self._held
        self._passed, self._held, self._tail = [], [], ""
        whole = passed + "".join(piece["text"] for piece in held)
        if not held or (masked := self._mask(whole)) == whole:
            yield from held
            return
        for index, piece in enumerate(held):
            yield piece | {"text": "" if index else masked.removeprefix(passed)}
