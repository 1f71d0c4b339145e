"""Where a graph's boxes, lines and labels go, by Graphviz's `dot`.

It is given sizes and no text, so the result does not depend on the machine's fonts.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]

_POINTS_PER_INCH, _MARGIN = 72, 16
# The size of the pane in which a page shows a graph, roughly.
_PANE = 800, 720
# A graph that can be shown this large from top to bottom is not tried from left to right.
_GOOD_SCALE = 0.75


class Link(NamedTuple):
    """A line between the boxes with these indexes. `label` is the size of its label, if any."""

    source: int
    target: int
    label: Point | None


class Line(NamedTuple):
    """`curve` holds a start and then cubic Bézier segments. Its arrowhead ends at `tip`."""

    curve: list[Point]
    tip: Point
    label: Point | None


class Layout(NamedTuple):
    """The size of the whole, the centre of each box, and a line for each link."""

    size: Point
    centres: list[Point]
    lines: list[Line]

    @property
    def scale(self) -> float:
        """How large it is when it fits the pane."""
        return min(room / extent for room, extent in zip(_PANE, self.size, strict=True))


def arrange(sizes: Sequence[Point], links: Sequence[Link]) -> Layout:
    """The first box goes first. Many branches go from left to right, if that shows them larger."""
    down = _arrange(sizes, links, "TB")
    if down.scale >= _GOOD_SCALE or down.size[0] < down.size[1]:
        return down
    return max(down, _arrange(sizes, links, "LR"), key=lambda layout: layout.scale)


def _arrange(sizes: Sequence[Point], links: Sequence[Link], direction: str) -> Layout:
    # It is slow to import, and the pages of a run that has not ended draw nothing.
    from pygraphviz import AGraph

    graph = AGraph(directed=True, strict=False, rankdir=direction, nodesep=0.25, ranksep=0.3)
    # These bound the time that a large graph takes.
    graph.graph_attr.update(nslimit=4, mclimit=0.5)
    graph.node_attr.update(shape="box", fixedsize=True, label="")
    for index, size in enumerate(sizes):
        width, height = (extent / _POINTS_PER_INCH for extent in size)
        graph.add_node(index, width=width, height=height)
    for index, (source, target, label) in enumerate(links):
        graph.add_edge(source, target, str(index), label=_blank(label) if label else "")
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return x - left + _MARGIN, top - y + _MARGIN

    lines = []
    for index, link in enumerate(links):
        placed = graph.get_edge(link.source, link.target, str(index)).attr
        tip, *curve = map(point, placed["pos"].split())
        lines.append(Line(curve, tip, point(placed["lp"]) if link.label else None))
    centres = [point(graph.get_node(index).attr["pos"]) for index in range(len(sizes))]
    return Layout((right - left + 2 * _MARGIN, top - bottom + 2 * _MARGIN), centres, lines)


def _blank(size: Point) -> str:
    """A label that takes up `size` and holds no text."""
    cell = f'<td width="{size[0]:.0f}" height="{size[1]:.0f}"></td>'
    return f'<<table border="0" cellspacing="0" cellpadding="0"><tr>{cell}</tr></table>>'
