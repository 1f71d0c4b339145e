"""Known failures: the cases that a backend is known to fail, exactly how, and why."""

from tracemark.report.known.file import NO_REASON, CaseKey, KnownFailure, KnownFailures
from tracemark.report.known.lookup import load_known
from tracemark.report.known.update import Cause, Observed, update_known

__all__ = [
    "NO_REASON",
    "CaseKey",
    "Cause",
    "KnownFailure",
    "KnownFailures",
    "Observed",
    "load_known",
    "update_known",
]
