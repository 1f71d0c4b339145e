"""Workflow cases whose run is recorded as a NemoTrace archive."""

from collections.abc import Iterable
from dataclasses import replace

from tracemark.kinds import workflow
from tracemark.kinds.archive.case import ArchiveCase, check_archive
from tracemark.kinds.workflow.trace_consistency import check_trace_consistency
from tracemark.suite.expect import Check, Observed
from tracemark.suite.mismatch import Mismatch


def _check_trace(case: ArchiveCase, run: Observed) -> Iterable[Mismatch]:
    # A recorder that refuses to finish raises after the run's last event.
    return () if case.expect.unrecorded else check_trace_consistency(run.outcome, run.seen)


KIND = replace(
    workflow.KIND,
    case=ArchiveCase,
    feature="archives",
    errors=(*workflow.KIND.errors, "TraceError"),
    checks=(
        *(check for check in workflow.KIND.checks if not check.needs_events),
        Check(_check_trace, needs_events=True),
        Check(check_archive),
    ),
    runner=None,
)
