"""Aligning two traces."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from tracemark._support.values import equal
from tracemark.protocol.events import Event
from tracemark.protocol.trace import comparable
from tracemark.suite.patterns import Difference, difference

# Only this many events after the first difference are aligned, which keeps a diff linear.
_WINDOW = 200


class Row(NamedTuple):
    """Indexes into the two traces; None where one has no counterpart."""

    left: int | None
    right: int | None
    same: bool


@dataclass(frozen=True)
class TraceDiff:
    """Where two traces part: the index `first`, the `field` that differs there, and nearby rows."""

    first: int
    field: Difference | None
    rows: list[Row]


def same_event(left: Event, right: Event) -> bool:
    """Whether two events agree in all but wording."""
    return equal(left, right) or equal(comparable(left), comparable(right))


def diff_traces(
    left: Sequence[Event], right: Sequence[Event], *, before: int = 3, after: int = 6
) -> TraceDiff | None:
    """None if the traces agree in all but wording; else the rows around the first difference."""
    pairs = enumerate(zip(left, right, strict=False))
    first = next((i for i, pair in pairs if not same_event(*pair)), min(len(left), len(right)))
    if first == len(left) == len(right):
        return None
    rows = [Row(i, i, True) for i in range(max(first - before, 0), first)]
    aligned = _align(left, right, first)
    a, b, _ = aligned[0]
    field = (
        None if a is None or b is None else difference(comparable(left[a]), comparable(right[b]))
    )
    return TraceDiff(first, field, rows + aligned[: after + 1])


def _align(left: Sequence[Event], right: Sequence[Event], start: int) -> list[Row]:
    keys = [
        [repr((e["kind"], e.get("stage"), e.get("capability"))) for e in t[start : start + _WINDOW]]
        for t in (left, right)
    ]
    rows = []
    # Events of one kind and place are paired at once, however the traces go on.
    paired = int(bool(keys[0]) and keys[0][:1] == keys[1][:1])
    if paired:
        rows.append(Row(start, start, False))
    matcher = SequenceMatcher(None, keys[0][paired:], keys[1][paired:], autojunk=False)
    offset = start + paired
    for _, a0, a1, b0, b1 in matcher.get_opcodes():
        for a, b in zip_longest(range(offset + a0, offset + a1), range(offset + b0, offset + b1)):
            rows.append(
                Row(a, b, a is not None and b is not None and same_event(left[a], right[b]))
            )
    return rows
