"""Failures grouped by what caused them, so that one fault is told once."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tracemark.report.results import CaseRecord

# What differs from case to case in one error's message: numbers, addresses and generated names.
_INCIDENTAL = re.compile(r"\w*\d\w*")
_MAX_COMPARED = 300


class Group(NamedTuple):
    """The cases that fail on one backend for one cause."""

    backend: str
    cause: str
    cases: list[CaseRecord]


def group_by_cause(cases: Iterable[CaseRecord]) -> list[Group]:
    """The largest group first. A known failure's cause is the reason that its entry gives."""
    groups: dict[tuple[str, str, str], Group] = {}
    for case in cases:
        cause, key = _cause(case)
        group = groups.setdefault((case.backend, case.verdict, key), Group(case.backend, cause, []))
        group.cases.append(case)
    return sorted(groups.values(), key=lambda group: -len(group.cases))


def _cause(case: CaseRecord) -> tuple[str, str]:
    """The cause for people, and the part of it that the cases of a group share."""
    if case.verdict == "known":
        return case.reason, case.reason
    if case.error:
        return case.error, _INCIDENTAL.sub("#", case.error[:_MAX_COMPARED])
    if not case.fails:
        cause = _NO_MISMATCH.get((case.verdict, case.declined), "it has become unsupported")
        return cause, cause
    cause = f"the clause `{case.covers[0]}` does not hold" if case.covers else case.how
    return cause, cause


_NO_MISMATCH = {
    ("unexpected-pass", False): "it passes, and is listed as a known failure",
    ("fail", True): "the backend declines it",
}
