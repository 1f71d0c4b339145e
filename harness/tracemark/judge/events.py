"""Expectations about the events of a run."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from tracemark._support.documents import Route
from tracemark._support.values import JsonObject, show
from tracemark.protocol.events import Event
from tracemark.protocol.trace import describe
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.patterns import CONTAINS, difference, matches, without_wording


def check_path(path: list[str], run: Observed) -> list[Mismatch]:
    """These are all the stages that started, in order."""
    events = run.seen.events
    started = [event.get("stage") for event in events if event["kind"] == "stage_started"]
    if started == path:
        return []
    pairs = zip_longest(map(show, path), map(show, started), fillvalue="no further stage")
    step, (expected, actual) = next((i, pair) for i, pair in enumerate(pairs) if pair[0] != pair[1])
    places = _places(events, "stage_started")
    at = places[step] if step < len(places) else len(events)
    return [unmet(("path", step), expected, actual, at)]


def check_trace(patterns: Sequence[JsonObject], run: Observed) -> Iterator[Mismatch]:
    """These are all the events, in order."""
    return _exactly(("trace",), patterns, run.seen.events, range(len(run.seen.events)))


def check_each(by_kind: Mapping[str, Sequence[JsonObject]], run: Observed) -> Iterator[Mismatch]:
    """These are all the events of each kind, in order."""
    events = run.seen.events
    for kind, patterns in by_kind.items():
        yield from _exactly(("each", kind), patterns, events, _places(events, kind))


def check_absent(patterns: Sequence[JsonObject], run: Observed) -> Iterator[Mismatch]:
    """No event matches any of these."""
    for index, pattern in enumerate(patterns):
        at = next((at for at, e in enumerate(run.seen.events) if matches(pattern, e)), None)
        if at is not None:
            yield unmet(("absent", index), f"no {show(pattern)}", "one", at)


def check_events(patterns: Sequence[JsonObject], run: Observed) -> Iterator[Mismatch]:
    """These events occur in this order, with any others between them."""
    events = run.seen.events
    start = 0
    for index, pattern in enumerate(patterns):
        later = range(start, len(events))
        at = next((at for at in later if matches(pattern, events[at])), None)
        if at is None:
            alike = (at for at in later if events[at]["kind"] == pattern.get("kind"))
            if (at := next(alike, None)) is None:
                actual = "none" if index == 0 else "none after the one before"
                yield unmet(("events", index), show(pattern), actual, start)
            else:
                yield _other_event(("events", index), pattern, events, at)
            return
        start = at + 1


def _exactly(
    route: Route, patterns: Sequence[JsonObject], events: Sequence[Event], places: Sequence[int]
) -> Iterator[Mismatch]:
    for index, (pattern, at) in enumerate(zip_longest(patterns, places)):
        if at is None:
            yield unmet((*route, index), show(pattern), "no further event", len(events))
        elif pattern is None:
            yield unmet((*route, index), "no further event", events[at]["kind"], at)
        elif not matches(pattern, events[at]):
            yield _other_event((*route, index), pattern, events, at)
        else:
            continue
        return


def _other_event(route: Route, pattern: JsonObject, events: Sequence[Event], at: int) -> Mismatch:
    actual = without_wording(events[at], pattern)
    mismatch = unmet(route, show(pattern), show(actual), at, describe(events[at], 400))
    # Long patterns are cut, perhaps before the field that differs.
    exact = {key: value for key, value in pattern.items() if not key.endswith(CONTAINS)}
    if show(pattern).endswith("…") and (found := difference(exact, without_wording(actual, exact))):
        return mismatch._replace(shown=differs(route, found, at).headline)
    return mismatch


def _places(events: Sequence[Event], kind: str) -> list[int]:
    return [at for at, event in enumerate(events) if event["kind"] == kind]
