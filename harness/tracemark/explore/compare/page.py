"""A comparison as one HTML page, with both workflows on one graph."""

from collections.abc import Hashable, Iterator
from xml.etree.ElementTree import Element

from tracemark.explore.compare.changes import Change, Witness
from tracemark.explore.compare.wording import (
    Comparison,
    edit_lines,
    remark,
    run_heading,
    run_lines,
    title,
)
from tracemark.explore.pages.elements import add, new_page, page_text
from tracemark.explore.pages.graph import Arrow, Box, Figure, box_of, label_of
from tracemark.ir.models import Workflow

_LEGEND = [("+ new", "added"), ("– gone", "bad dashed"), ("~ changed", "open")]
# An arrow's source, target and label.
_Edge = tuple[str, str, str]


def comparison_page(comparison: Comparison) -> str:
    """The page of a comparison."""
    changes, new = comparison.changes, comparison.new
    html, main = new_page(f"Changes of {new.id}")
    add(main, "p", f"{comparison.old_file} → {comparison.new_file}", "quiet")
    tone = "bad" if any(map(remark, changes)) else "open" if changes else "good"
    add(main, "p", comparison.headline(), f"headline {tone}")
    boxes, arrows = list(_boxes(comparison)), list(_arrows(comparison))
    figure = Figure(main, new.workflow.entry, boxes, arrows, _LEGEND)
    for change in changes:
        tone = "bad" if remark(change) else "open"
        card = add(figure.side, "article", css=f"finding {tone}")
        add(card, "span", change.kind, "tag")
        witness = change.witness
        route = list(_route(comparison, witness)) if witness else []
        stages = [key for key in route if isinstance(key, str)]
        figure.add_button(card, route, stages[-1] if stages else change.stage)
        add(card, "h3", title(change))
        add(card, "p", comparison.place(change), "quiet")
        _add_evidence(card, change)
    return page_text(html)


def _add_evidence(card: Element, change: Change) -> None:
    if remark(change):
        add(card, "p", remark(change), "remark")
    block = add(card, "pre")
    for line in edit_lines(change):
        add(block, "span", f"{line}\n", {"+": "good", "-": "bad"}.get(line[0], ""))
    if change.witness:
        add(card, "p", run_heading(change.witness).capitalize(), "quiet")
        add(card, "pre", "\n".join(run_lines(change.witness)))


def _boxes(comparison: Comparison) -> Iterator[Box]:
    old, new = comparison.old, comparison.new
    changed = {change.stage for change in comparison.changes}
    was, now = ({node.id for node in side.nodes} for side in (old, new))
    for node in new.nodes:
        if node.id not in was:
            yield box_of(new, node, "added", "new", "+")
        elif node.id in changed:
            yield box_of(new, node, "open", "changed", "~")
        else:
            yield box_of(new, node, "plain", "not changed")
    yield from (box_of(old, n, "bad dashed", "gone", "–") for n in old.nodes if n.id not in now)


def _edges(workflow: Workflow) -> dict[tuple[str, int], _Edge]:
    """By stage and priority."""
    return {
        (node.id, edge.priority): (node.id, edge.to, label_of(node, edge))
        for node in workflow.nodes
        for edge in node.transitions
    }


def _arrows(comparison: Comparison) -> Iterator[Arrow]:
    """A guard that is only spelled in another way is drawn as it now stands."""
    was, now = (dict.fromkeys(_edges(w).values()) for w in (comparison.old, comparison.new))
    changed = {c.stage for c in comparison.changes if c.kind in ("route", "stage")}
    for edge in now:
        is_new = edge[0] in changed and edge not in was
        yield Arrow(edge, *edge, *(("added", "new") if is_new else ("plain", "not changed")))
    for edge in was:
        if edge[0] in changed and edge not in now:
            yield Arrow(edge, *edge, "bad dashed", "gone")


def _route(comparison: Comparison, witness: Witness) -> Iterator[Hashable]:
    """What both runs pass, up to and with the transitions in which they part."""
    for workflow, run in ((comparison.old, witness.old), (comparison.new, witness.new)):
        edges, visits = _edges(workflow), 0
        for event in run.events:
            if event["kind"] == "stage_started":
                if (visits := visits + 1) > witness.visit + 1:
                    break
                yield event["stage"]
            elif event["kind"] == "transition_selected":
                yield edges[event["stage"], event["priority"]]
