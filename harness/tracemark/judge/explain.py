"""A failure, written out for people."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from tracemark._support.values import printable
from tracemark.judge.causes import cause_first
from tracemark.protocol.events import Event
from tracemark.protocol.trace import describe
from tracemark.suite.case import Case
from tracemark.suite.clauses import packaged_clauses
from tracemark.suite.mismatch import Mismatch

_EVENTS_BEFORE, _EVENTS_AFTER = 4, 3
_MAX_FURTHER = 4
_MAX_NOTE = 2000


def explain_failure(
    case: Case, mismatches: Sequence[Mismatch], events: Sequence[Event], modes: Sequence[str] = ()
) -> str:
    """The first of `mismatches` with its place and the events around it, and then the others.

    `modes` names those that failed, starting with the one that is shown.
    """
    first, *further = cause_first(mismatches, events)
    lines = [*_clauses(case), *_modes(modes), first.headline]
    if first.note:
        lines.append(indent(case.locate_note(first.note)[:_MAX_NOTE], "  "))
    if events:
        lines += ["", *_events_around(events, first.at)]
    if further:
        lines += ["", *(f"also {mismatch.headline}" for mismatch in further[:_MAX_FURTHER])]
    place = f"{case.origin.file}:{case.origin.line(*first.route)}"
    return printable(f"{place}: {case.name}\n" + indent("\n".join(lines), "  "))


def _clauses(case: Case) -> Iterator[str]:
    for name in case.covers:
        clause = packaged_clauses().get(name)
        yield f"clause {name}" + (f" ({clause.basis}): {clause.text}" if clause else "")


def _modes(modes: Sequence[str]) -> Iterator[str]:
    if modes:
        others = f" (it also fails in {', '.join(modes[1:])})" if modes[1:] else ""
        yield f"mode {modes[0]}{others}"


def _events_around(events: Sequence[Event], at: int) -> Iterator[str]:
    for index in range(max(at - _EVENTS_BEFORE, 0), min(at + _EVENTS_AFTER, len(events))):
        yield f"{'>' if index == at else ' '} {index + 1:>3} {describe(events[index])}"
    if at >= len(events):
        yield ">     (end of the trace)"
