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


def unmet(route: Route, expected: object, actual: object, at: int, note: str = "") -> Mismatch:
    """A mismatch at `route` under `expect`."""
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)
    return Mismatch(("expect", *route), f"{name[1:]}: expected {expected}, got {actual}", at, note)


def differs(route: Route, found: Difference, at: int) -> Mismatch:
    """A mismatch inside the value at `route` under `expect`."""
    mismatch = unmet(route, found.expected, found.actual, at)
    return mismatch._replace(summary=mismatch.summary.replace(":", f"{found.where}:", 1))
