"""Where the boxes and lines of a directed graph go: in rows from the top, with few crossings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from tracemark.ir.flow import finish_order

_GAP = 22
_ROW_GAP = 28
_SWEEPS = 12
# A line across more rows of boxes ends at its label, so that the picture stays linear in size.
_LONGEST_LINE = 10


@dataclass(eq=False)
class Slot:
    """Room for a box, for a label, or for a line to pass. `x` and `y` are its middle."""

    width: float = 0
    height: float = 0
    x: float = 0
    y: float = 0
    row_height: float = 0
    is_box: bool = False
    above: list["Slot"] = field(default_factory=list)
    below: list["Slot"] = field(default_factory=list)


def ranks(entry: str, targets: Mapping[str, list[str]]) -> dict[str, int]:
    """Each node's row: below all that lead to it, except by the edges that close a loop."""
    order = finish_order([entry], targets, set())[::-1]
    position = {node: index for index, node in enumerate(order)}
    rank = dict.fromkeys(order, 0)
    for node in order:
        for target in targets[node]:
            if position[target] > position[node]:
                rank[target] = max(rank[target], rank[node] + 1)
    return rank


def is_too_long(start: int, end: int) -> bool:
    return abs(start - end) > _LONGEST_LINE


class Layout:
    """Boxes stand in the even rows, and labels in the odd rows between them."""

    def __init__(self, boxes: Mapping[str, Slot], rank: Mapping[str, int]) -> None:
        self._boxes, self._rank = boxes, rank
        self._rows: list[list[Slot]] = [[] for _ in range(2 * max(rank.values()) + 2)]
        for node, row in rank.items():
            boxes[node].is_box = True
            self._rows[2 * row].append(boxes[node])

    def connect(self, source: str, target: str, label: Slot) -> list[Slot]:
        """The slots that the line passes, from `source` on. One of them is `label`."""
        start, end = 2 * self._rank[source], 2 * self._rank[target]
        is_stub = source == target or is_too_long(start // 2, end // 2)
        rows = [start + 1] if is_stub else range(start, end, 1 if end > start else -1)[1:]
        between = [label, *(Slot() for _ in rows[1:])]
        for row, slot in zip(rows, between, strict=True):
            self._rows[row].append(slot)
        line = [self._boxes[source], *between, *([] if is_stub else [self._boxes[target]])]
        for upper, lower in pairwise(line if is_stub or end > start else line[::-1]):
            upper.below.append(lower)
            lower.above.append(upper)
        return line

    def arrange(self) -> tuple[float, float]:
        """Place every slot, and return the width and the height of the whole."""
        for row in self._rows:
            _pack(row, [0.0] * len(row))
        for sweep in range(_SWEEPS):
            downward = sweep % 2 == 0
            for row in self._rows if downward else reversed(self._rows):
                wanted = {slot: _pull(slot, downward, both=sweep >= _SWEEPS // 2) for slot in row}
                row.sort(key=wanted.__getitem__)
                _pack(row, [wanted[slot] for slot in row])
        slots = [slot for row in self._rows for slot in row]
        left = min(slot.x - slot.width / 2 for slot in slots) - _GAP
        top = float(_ROW_GAP)
        for row in filter(None, self._rows):
            height = max(slot.height for slot in row)
            for slot in row:
                slot.x, slot.y, slot.row_height = slot.x - left, top + height / 2, height
            top += height + _ROW_GAP
        return max(slot.x + slot.width / 2 for slot in slots) + _GAP, top


def _pull(slot: Slot, downward: bool, both: bool) -> float:
    neighbours = slot.above + slot.below if both else slot.above if downward else slot.below
    # A line that passes holds to its own course more than to the boxes at its ends.
    weights = [1 if slot.is_box or other.is_box else 6 for other in neighbours]
    return fmean([other.x for other in neighbours], weights) if neighbours else slot.x


def _pack(row: Sequence[Slot], wanted: Sequence[float]) -> None:
    """Put each slot as near its wanted place as its neighbours allow (isotonic regression)."""
    offsets = [0.0]
    for left, right in pairwise(row):
        offsets.append(offsets[-1] + (left.width + right.width) / 2 + _GAP)
    blocks: list[tuple[float, int]] = []
    for place, offset in zip(wanted, offsets, strict=False):
        total, count = place - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier = blocks.pop()
            total, count = total + earlier[0], count + earlier[1]
        blocks.append((total, count))
    starts = (total / count for total, count in blocks for _ in range(count))
    for slot, start, offset in zip(row, starts, offsets, strict=False):
        slot.x = start + offset
