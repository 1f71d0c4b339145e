"""A workflow's graph as SVG, in a pane that fits, zooms and highlights a route."""

import math
import textwrap
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tracemark._support.masking import mask
from tracemark.explore.pages.elements import add
from tracemark.explore.pages.layout import Line, Link, Point, arrange
from tracemark.ir import models as ir
from tracemark.ir.flow import finish_order
from tracemark.ir.guard_text import guard_text

# The page sets a fixed-width font, so that text can be measured here.
_NAME_WIDTH, _SMALL_WIDTH, _LINE, _BOX_HEIGHT = 8.5, 6.7, 14, 44
_LABEL_COLUMNS, _MAX_LABEL = 26, 2000
# Graphviz takes minutes over a much larger graph.
_MAX_STAGES, _MAX_ARROWS, _MAX_ROWS_PASSED = 150, 450, 1000


class Box(NamedTuple):
    """A stage. `css` gives its look, `title` its tooltip, and `badge` a sign at its corner."""

    stage: str
    note: str
    is_exit: bool
    css: str
    title: str
    badge: str


class Arrow(NamedTuple):
    """A transition. A route names it by `key`."""

    key: Hashable
    source: str
    target: str
    label: str
    css: str
    title: str


def box_of(workflow: ir.Workflow, node: ir.Node, css: str, title: str, badge: str = "") -> Box:
    """The box of a stage, which names its role and what it calls."""
    is_exit = node.id in workflow.workflow.exits
    kind = node.execution.capability if isinstance(node.execution, ir.ToolExecution) else "model"
    roles = ["entry"] * (node.id == workflow.workflow.entry) + ["exit"] * is_exit
    return Box(node.id, " · ".join([*roles, kind]), is_exit, css, title, badge)


def label_of(node: ir.Node, edge: ir.Transition) -> str:
    """A transition's guard. The only way out of a stage needs no word."""
    return guard_text(edge.guard, node.id) or "else" * (len(node.transitions) > 1)


class Figure:
    """Adds a graph to `parent`, and `side`, the column beside it. `legend` has names and tones."""

    def __init__(
        self,
        parent: Element,
        entry: str,
        boxes: Sequence[Box],
        arrows: Sequence[Arrow],
        legend: Iterable[tuple[str, str]],
    ) -> None:
        columns = add(parent, "div", css="columns")
        figure = add(columns, "figure")
        self.side = add(columns, "section")
        caption = add(figure, "figcaption")
        for name, tone in legend:
            add(caption, "span", name, f"tag {tone}")
        controls = add(caption, "span", css="controls")
        for action, sign, label in (("out", "–", "Zoom out"), ("in", "+", "Zoom in")):
            add(controls, "button", sign, data_zoom=action, aria_label=label)
        add(controls, "button", "Fit", data_zoom="fit")
        shown, drawn = _within_limits(entry, boxes, arrows)
        if len(shown) < len(boxes) or len(drawn) < len(arrows):
            part = f"{len(shown):,} of {len(boxes):,} stages and {len(drawn):,} of {len(arrows):,}"
            add(caption, "p", f"Only {part} transitions are drawn.", "quiet")
        self._numbers: dict[Hashable, int] = {box.stage: i for i, box in enumerate(shown)}
        self._draw(add(figure, "div", css="graph", tabindex=0), shown, drawn)

    def add_button(self, parent: Element, route: Iterable[Hashable], focus: str) -> None:
        """A button that highlights these stages and arrows' keys, and shows the stage `focus`."""
        numbers = self._numbers
        if parts := dict.fromkeys(str(numbers[key]) for key in (*route, focus) if key in numbers):
            add(
                parent,
                "button",
                "Show on the graph",
                data_route=" ".join(parts),
                data_focus=numbers.get(focus, ""),
                aria_pressed="false",
            )

    def _draw(self, pane: Element, boxes: Sequence[Box], arrows: Sequence[Arrow]) -> None:
        numbers = self._numbers
        sizes = [
            (max(len(b.stage) * _NAME_WIDTH, len(b.note) * _SMALL_WIDTH, 60) + 28, _BOX_HEIGHT)
            for b in boxes
        ]
        labels = [
            textwrap.wrap(mask(a.label), _LABEL_COLUMNS, max_lines=_MAX_LABEL // _LABEL_COLUMNS)
            for a in arrows
        ]
        links, loose = [], _too_long(boxes, arrows)
        for arrow, label in zip(arrows, labels, strict=True):
            target = numbers[arrow.target]
            if arrow.key in loose:
                target = len(sizes)
                sizes.append((4, 4))
                label.append(f"to {arrow.target}")
            links.append(Link(numbers[arrow.source], target, _size(label) if label else None))
        (width, height), centres, lines = arrange(sizes, links)
        svg = add(pane, "svg", width=width, height=height, role="img")
        svg.set("viewBox", f"0 0 {width:.1f} {height:.1f}")
        svg.set("aria-label", "The workflow's stages and transitions")
        for arrow, label, line in zip(arrows, labels, lines, strict=True):
            numbers[arrow.key] = number = len(numbers)
            group = add(svg, "g", css=f"edge {arrow.css}", data_part=number)
            add(group, "title", arrow.title)
            _draw_arrow(group, label, line)
        for box, size, (x, y) in zip(boxes, sizes, centres, strict=False):
            group = add(svg, "g", css=f"stage {box.css}", data_part=numbers[box.stage])
            add(group, "title", box.title)
            _rectangle(group, (x, y), size, 22 if box.is_exit else 7)
            add(group, "text", box.stage, "name", x=x, y=y - 2)
            add(group, "text", box.note, "note", x=x, y=y + 13)
            if box.badge:
                right, top = x + size[0] / 2 - 3, y - size[1] / 2 + 2
                add(group, "circle", cx=right, cy=top, r=9)
                add(group, "text", box.badge, "badge", x=right, y=top + 4.5)


def _within_limits(
    entry: str, boxes: Sequence[Box], arrows: Sequence[Arrow]
) -> tuple[list[Box], list[Arrow]]:
    """The entry first. Of a large graph, the stages with a badge and those next to them stay."""
    badged = {box.stage for box in boxes if box.badge}
    near = {end for a in arrows if {a.source, a.target} & badged for end in (a.source, a.target)}
    ranked = sorted(boxes, key=lambda b: (b.stage != entry, not b.badge, b.stage not in near))
    kept = {box.stage for box in ranked[:_MAX_STAGES]}
    return (
        sorted((box for box in boxes if box.stage in kept), key=lambda box: box.stage != entry),
        [arrow for arrow in arrows if {arrow.source, arrow.target} <= kept][:_MAX_ARROWS],
    )


def _too_long(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> set[Hashable]:
    """The keys of the arrows that name their target and do not go there, the longest ones first."""
    targets: dict[str, list[str]] = {box.stage: [] for box in boxes}
    for arrow in arrows:
        targets[arrow.source].append(arrow.target)
    rows, placed = dict.fromkeys(targets, 0), set()
    for stage in reversed(finish_order(targets, targets, set())):
        placed.add(stage)
        for target in set(targets[stage]) - placed:
            rows[target] = max(rows[target], rows[stage] + 1)
    spans = sorted(((abs(rows[a.target] - rows[a.source]), i) for i, a in enumerate(arrows)))
    totals = accumulate(span for span, _ in spans)
    return {
        arrows[index].key
        for (span, index), total in zip(spans, totals, strict=True)
        if total > _MAX_ROWS_PASSED and span > 1
    }


def _size(label: Sequence[str]) -> Point:
    return max(map(len, label)) * _SMALL_WIDTH + 12, len(label) * _LINE + 4


def _rectangle(group: Element, centre: Point, size: Point, radius: int) -> None:
    left, top = centre[0] - size[0] / 2, centre[1] - size[1] / 2
    add(group, "rect", x=left, y=top, width=size[0], height=size[1], rx=radius)


def _draw_arrow(group: Element, label: Sequence[str], line: Line) -> None:
    start, *rest = (f"{x:.1f} {y:.1f}" for x, y in line.curve)
    add(group, "path", d=f"M{start}C{' '.join(rest)}")
    (x, y), (tip_x, tip_y) = line.curve[-1], line.tip
    turn = math.degrees(math.atan2(tip_y - y, tip_x - x))
    placed = f"translate({tip_x:.1f} {tip_y:.1f}) rotate({turn:.1f})"
    add(group, "path", css="head", d="M0 0l-11 -4.5v9z", transform=placed)
    if line.label:
        x, y = line.label
        for index, text in enumerate(label):
            add(group, "text", text, x=x, y=y + (index - len(label) / 2 + 0.78) * _LINE)
