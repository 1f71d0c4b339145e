"""Known failures: the cases that a backend is known to fail, exactly how, and why."""

from tracemark.report.known.file import NO_REASON, CaseKey, KnownFailure, KnownFailures
from tracemark.report.known.lookup import load_known
from tracemark.report.known.update import Cause, Observed, update_known
from tracemark.report.known.verdicts import hold_against, key_of

__all__ = [
    "NO_REASON",
    "CaseKey",
    "Cause",
    "KnownFailure",
    "KnownFailures",
    "Observed",
    "hold_against",
    "key_of",
    "load_known",
    "update_known",
]
