"""A failure, written out for people."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from tracemark._support.values import printable
from tracemark.judge.mismatch import Mismatch
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.trace import Event, describe
from tracemark.suite.case import Case
from tracemark.suite.clauses import packaged_clauses

_EVENTS_BEFORE, _EVENTS_AFTER = 4, 3
_MAX_FURTHER = 4


def explain_failure(case: Case, mismatches: Sequence[Mismatch], events: Sequence[Event]) -> str:
    first, *further = mismatches
    lines = [*_clauses(case), first.summary]
    if note := _note(case, first):
        lines.append(indent(note, "  "))
    if events:
        lines += ["", *_events_around(events, first.at)]
    if further:
        lines += ["", *(f"also {mismatch.summary}" for mismatch in further[:_MAX_FURTHER])]
    place = f"{case.origin.file}:{case.origin.line(*first.route)}"
    return printable(f"{place}: {case.name}\n" + indent("\n".join(lines), "  "))


def _clauses(case: Case) -> Iterator[str]:
    for name in case.covers:
        clause = packaged_clauses().get(name)
        yield f"clause {name}" + (f" ({clause.basis}): {clause.text}" if clause else "")


def _note(case: Case, mismatch: Mismatch) -> str:
    # A backend sees the workflow's text alone; we know where it stands in the user's files.
    if isinstance(case, WorkflowCase) and mismatch.note and mismatch.note == case.compiled.refusal:
        return case.refusal()
    return mismatch.note[:2000]


def _events_around(events: Sequence[Event], at: int) -> Iterator[str]:
    for index in range(max(at - _EVENTS_BEFORE, 0), min(at + _EVENTS_AFTER, len(events))):
        yield f"{'>' if index == at else ' '} {index + 1:>3} {describe(events[index])}"
    if at >= len(events):
        yield ">     (end of the trace)"
