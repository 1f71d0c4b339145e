"""Expectations about the events of a run."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tracemark._support.documents import Route
from tracemark._support.values import JsonObject, show
from tracemark.judge.mismatch import Mismatch, unmet
from tracemark.protocol.trace import Event, describe
from tracemark.suite.expect import Expect
from tracemark.suite.patterns import matches, without_wording


def check_path(path: list[str], events: Sequence[Event]) -> list[Mismatch]:
    started = [event.get("stage") for event in events if event["kind"] == "stage_started"]
    if started == path:
        return []
    pairs = zip_longest(map(show, path), map(show, started), fillvalue="no further stage")
    step, (expected, actual) = next((i, pair) for i, pair in enumerate(pairs) if pair[0] != pair[1])
    places = _places(events, "stage_started")
    at = places[step] if step < len(places) else len(events)
    return [unmet(("path", step), expected, actual, at)]


def check_events(expect: Expect, events: Sequence[Event]) -> Iterator[Mismatch]:
    yield from _in_order(expect.events, events)
    if expect.trace is not None:
        yield from _exactly(("trace",), expect.trace, events, range(len(events)))
    for kind, patterns in expect.each.items():
        yield from _exactly(("each", kind), patterns, events, _places(events, kind))
    for index, pattern in enumerate(expect.absent):
        at = next((at for at, event in enumerate(events) if matches(pattern, event)), None)
        if at is not None:
            yield unmet(("absent", index), f"no {show(pattern)}", "one", at)


def _in_order(patterns: Sequence[JsonObject], events: Sequence[Event]) -> Iterator[Mismatch]:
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
    actual = show(without_wording(events[at], pattern))
    return unmet(route, show(pattern), actual, at, describe(events[at], 400))


def _places(events: Sequence[Event], kind: str) -> list[int]:
    return [at for at, event in enumerate(events) if event["kind"] == kind]
