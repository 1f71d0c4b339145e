"""Expectations about how a run ends."""

from collections.abc import Iterator, Sequence

from tracemark._support.values import Json, show
from tracemark.protocol.jobs import Status
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, differs, unmet
from tracemark.suite.patterns import difference

_ENDINGS = {
    "completed": "a completed run",
    "cancelled": "a cancelled run",
    "rejected": "a refusal",
    "accepted": "an accepted workflow",
}


def check_status(key: str, wanted: Status, run: Observed) -> Iterator[Mismatch]:
    """The run has the status `wanted`, as the expectation `key` asks."""
    # A refusal comes before anything runs.
    if run.outcome.status != wanted or (wanted == "rejected" and run.seen.events):
        yield other_ending(key, _ENDINGS[wanted], run)


def check_error(wanted: str, run: Observed) -> Iterator[Mismatch]:
    """The run failed with this class of error, once its workflow was loaded."""
    outcome = run.outcome
    failed = outcome.status == "failed" and outcome.phase in ("construct", "run")
    if not failed or outcome.error != wanted:
        yield other_ending("error", wanted, run)


def check_error_mentions(wanted: Sequence[str], run: Observed) -> Iterator[Mismatch]:
    """The run failed, with a message that holds each of these texts."""
    outcome = run.outcome
    for text in wanted:
        if outcome.status != "failed" or text not in outcome.message:
            at = _last_event(run)
            yield unmet(("error_mentions",), show(text), "no such text", at, outcome.message)


def check_output(wanted: Json, run: Observed) -> Iterator[Mismatch]:
    """If the run completed, this is its output. Whether it must complete is judged apart."""
    if run.outcome.status == "completed" and (found := difference(wanted, run.outcome.output)):
        yield differs(("output",), found, _last_event(run))


def other_ending(key: str, wanted: str, run: Observed) -> Mismatch:
    """The mismatch of a run that did not end as `wanted`."""
    outcome = run.outcome
    actual = _ENDINGS.get(outcome.status) or outcome.error or "an error"
    if outcome.phase != "run" and outcome.status != "accepted":
        actual += f" in the {outcome.phase} phase"
    return unmet((key,), wanted, actual, _last_event(run), outcome.message)


def _last_event(run: Observed) -> int:
    return max(len(run.seen.events) - 1, 0)
