"""One way in which a run is not what its case expects."""

from typing import NamedTuple

from tracemark._support.documents import Route
from tracemark.suite.patterns import Difference


class Mismatch(NamedTuple):
    """An expectation that was not met, or a run that left its script."""

    # Where the case states the expectation.
    route: Route
    # Holds no wording of the backend's, so that known failures can be told apart by it.
    summary: str
    # The index of the event at which expected and actual part.
    at: int
    note: str = ""
    # The summary for people, where that says more: it may hold a cause or a backend's wording.
    shown: str = ""

    @property
    def headline(self) -> str:
        """What people are told."""
        return self.shown or self.summary


def unmet(route: Route, expected: object, actual: object, at: int, note: str = "") -> Mismatch:
    """A mismatch at `route` under `expect`."""
    return Mismatch(("expect", *route), _sentence(route, "", expected, actual), at, note)


def differs(route: Route, found: Difference, at: int) -> Mismatch:
    """A mismatch inside the value at `route` under `expect`."""
    summary = _sentence(route, found.where, *found.beginnings())
    shown = _sentence(route, found.where, found.expected, found.actual)
    return Mismatch(("expect", *route), summary, at, shown=shown)


def _sentence(route: Route, inner: str, expected: object, actual: object) -> str:
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)
    return f"{name[1:]}{inner}: expected {expected}, got {actual}"
