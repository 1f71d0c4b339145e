"""A workflow's graph as SVG, coloured by its coverage."""

import textwrap
from collections.abc import Collection, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from tracemark._support.masking import mask
from tracemark._support.values import printable
from tracemark.explore.coverage.graph_layout import Layout, Slot, is_too_long, ranks
from tracemark.explore.coverage.measure import Coverage, Part, Stage, Transition
from tracemark.ir.models import Node, ToolExecution

# The page sets a fixed-width font, so that text can be measured here.
_NAME_WIDTH, _SMALL_WIDTH, _LINE = 8.5, 6.7, 14
_LABEL_COLUMNS, _LABEL_LINES, _NAME_COLUMNS = 30, 3, 40
_HEAD, _STRAIGHT = 7, 12


def add(parent: Element, tag: str, text: str = "", css: str = "", **attributes: object) -> Element:
    """A new child. Text is escaped when the tree is written, so users' text stays text."""
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    child = SubElement(parent, tag, values | ({"class": css} if css else {}))
    child.text = printable(mask(text))
    return child


def draw_graph(parent: Element, coverage: Coverage, marked: Collection[str] = ()) -> None:
    """`marked` are the stages that have a finding."""
    workflow = coverage.workflow
    targets = {node.id: [edge.to for edge in node.transitions] for node in workflow.nodes}
    rank = ranks(workflow.workflow.entry, targets)
    notes = {node.id: _note(node, coverage) for node in workflow.nodes}
    boxes = {
        stage: Slot(max(len(_cut(stage)) * _NAME_WIDTH, len(note) * _SMALL_WIDTH, 60) + 28, 46)
        for stage, note in notes.items()
    }
    layout, lines = Layout(boxes, rank), []
    for edge, guard in coverage.guards.items():
        words = guard or "else" * (len(targets[edge.stage]) > 1)
        label = textwrap.wrap(words[:400], _LABEL_COLUMNS, max_lines=_LABEL_LINES, placeholder=" …")
        label += [f"to {_cut(edge.to)}"] * is_too_long(rank[edge.stage], rank[edge.to])
        slot = Slot(max(map(len, label), default=0) * _SMALL_WIDTH + 12, len(label) * _LINE + 4)
        lines.append((edge, label, layout.connect(edge.stage, edge.to, slot)))
    width, height = layout.arrange()

    svg = add(parent, "svg", width=width, height=height, role="img")
    svg.set("viewBox", f"0 0 {width:.1f} {height:.1f}")
    svg.set("aria-label", "The workflow's stages and transitions")
    for edge, label, slots in lines:
        _draw_edge(_group(svg, coverage, edge, "edge"), edge, label, slots)
    for stage, box in boxes.items():
        group = _group(svg, coverage, Stage(stage), "stage" + " marked" * (stage in marked))
        _rectangle(group, box, 22 if stage in workflow.workflow.exits else 7)
        add(group, "text", _cut(stage), "name", x=box.x, y=box.y - 2)
        add(group, "text", notes[stage], "note", x=box.x, y=box.y + 14)
        if stage in marked:
            corner = box.x + box.width / 2 - 3, box.y - box.height / 2 + 2
            add(group, "circle", cx=corner[0], cy=corner[1], r=9)
            add(group, "text", "!", "badge", x=corner[0], y=corner[1] + 4.5)


def _cut(name: str) -> str:
    return name if len(name) <= _NAME_COLUMNS else name[: _NAME_COLUMNS - 1] + "…"


def _note(node: Node, coverage: Coverage) -> str:
    header = coverage.workflow.workflow
    kind = node.execution.capability if isinstance(node.execution, ToolExecution) else "model"
    roles = ["entry"] * (node.id == header.entry) + ["exit"] * (node.id in header.exits)
    return " · ".join([*roles, kind])


def _group(svg: Element, coverage: Coverage, part: Part, css: str) -> Element:
    runs = coverage.hits[part]
    group = add(svg, "g", css=f"{css} {'reached' if runs else 'missed'}")
    add(group, "title", f"{coverage.parts[part]}: {f'runs: {runs}' if runs else 'not reached'}")
    return group


def _rectangle(group: Element, slot: Slot, radius: int) -> None:
    left, top = slot.x - slot.width / 2, slot.y - slot.height / 2
    add(group, "rect", x=left, y=top, width=slot.width, height=slot.height, rx=radius)


def _port(box: Slot, neighbour: Slot) -> tuple[float, float]:
    """Where a line meets a box. Lines share a side in the order in which they leave it."""
    is_below = neighbour.y > box.y
    others = box.below if is_below else box.above
    index = sum(other.x < neighbour.x for other in others)
    step = min(26, (box.width - 36) / len(others))
    return box.x + (index - (len(others) - 1) / 2) * step, box.y + box.height * (is_below - 0.5)


def _draw_edge(group: Element, edge: Transition, label: Sequence[str], slots: list[Slot]) -> None:
    source, middle = slots[:2]
    down = 1 if middle.y > source.y else -1
    x, y = _port(source, middle)
    points = [(x, y), (x, y + down * _STRAIGHT)]
    if edge.stage == edge.to:
        points = [(x - 6, height) for _, height in points]
        points += [(middle.x - 12, middle.y + 4), (middle.x + 12, middle.y + 4)]
        x, y, down = x + 6, y + _HEAD, -1
    elif len(slots) == 2:
        x, y = middle.x, middle.y - middle.height / 2 - _HEAD
    else:
        for index, slot in enumerate(slots[1:-1]):
            # A line keeps its distance all along a row of boxes.
            sides = (-down, down) if index % 2 else (0,)
            points += [(slot.x, slot.y + side * slot.row_height / 2) for side in sides]
        x, y = _port(slots[-1], slots[-2])
        y -= down * _HEAD
    add(group, "path", d=_rounded([*points, (x, y - down * _STRAIGHT), (x, y)]))
    add(group, "path", css="head", d=f"M{x - 4.5:.1f} {y - down:.1f}h9l-4.5 {8 * down}z")
    if label:
        _rectangle(group, middle, 4)
    for index, line in enumerate(label):
        add(group, "text", line, x=middle.x, y=middle.y + (index - len(label) / 2 + 0.78) * _LINE)


def _rounded(points: Sequence[tuple[float, float]]) -> str:
    """A path from the first point to the last, which cuts the corners at the others."""
    curves = (
        f"Q{x1:.1f} {y1:.1f} {(x1 + x2) / 2:.1f} {(y1 + y2) / 2:.1f}"
        for (x1, y1), (x2, y2) in pairwise([*points[1:], points[-1]])
    )
    return f"M{points[0][0]:.1f} {points[0][1]:.1f}{''.join(curves)}"
