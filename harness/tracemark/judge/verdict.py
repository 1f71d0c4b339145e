"""A run against its case: how it ended, its script, its expectations and its kind's checks."""

from operator import attrgetter

from tracemark.judge.causes import with_cause
from tracemark.judge.endings import check_status
from tracemark.suite.case import Case
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch


def judge(case: Case, run: Observed, *, has_events: bool = True) -> list[Mismatch]:
    """Every mismatch, the earliest first. None means a pass.

    Without `has_events`, the checks that read the trace are left out.
    """
    expect = case.expectations
    found: list[Mismatch] = []
    names_an_ending = False
    for key, check in expect.stated.items():
        if check.is_ending:
            names_an_ending = True
            found += check.function(getattr(expect, key), run)
    if not names_an_ending:
        found += check_status("ending", "completed", run)
    if found and run.outcome.phase != "run":
        # Nothing ran, so all else would only repeat it.
        return found
    found += dict.fromkeys(run.seen.faults)
    for key, check in expect.stated.items():
        if not check.is_ending and (has_events or not check.needs_events):
            found += check.function(getattr(expect, key), run)
    for check in case.kind.checks:
        if not check.is_ending and (has_events or not check.needs_events):
            found += check.function(case, run)
    # An unused script follows from whatever else went wrong, so among equals it goes last.
    found += run.seen.leftovers() if expect.plays_script else []
    if not found:
        return found
    return sorted((with_cause(one, case, run.seen) for one in found), key=attrgetter("at"))
