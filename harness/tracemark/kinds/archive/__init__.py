"""Workflow cases whose run is recorded as a NemoTrace archive."""

from dataclasses import replace

from tracemark.kinds import workflow
from tracemark.kinds.archive.case import ArchiveCase, check_archive
from tracemark.suite.expect import Check

KIND = replace(
    workflow.KIND,
    case=ArchiveCase,
    feature="archives",
    checks=(*workflow.KIND.checks, Check(check_archive)),
    runner=None,
)
