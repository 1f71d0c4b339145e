"""Coverage as one HTML page, and the parts that the page of a simulation shares with it."""

from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element

from tracemark.explore.coverage.measure import (
    GROUPS,
    Coverage,
    Part,
    PolicyOutcome,
    Stage,
    Transition,
)
from tracemark.explore.coverage.wording import counted, figure_lines
from tracemark.explore.pages.elements import add, add_row, new_page, page_text
from tracemark.explore.pages.graph import Arrow, Figure, box_of, label_of


def coverage_page(found: Sequence[tuple[str, Coverage]], notices: Sequence[str] = ()) -> str:
    """`found` holds each workflow's place and its coverage. `notices` say why it is partial."""
    html, main = new_page("Coverage of workflows")
    for notice in notices:
        add(main, "p", notice, "headline bad", role="alert")
    if not found:
        add(main, "p", "No case that ran has a workflow.", "headline open")
    if len(found) > 1:
        _add_table(main, found)
    for index, (place, coverage) in enumerate(found):
        add(main, "h2", coverage.workflow.id, "workflow", id=f"workflow-{index}")
        add(main, "p", f"{place} · {counted(coverage.runs, 'passing run')}", "quiet")
        figure = add_figure(main, coverage)
        missed = [part for part in coverage.parts if not coverage.hits[part]]
        for number, part in enumerate(p for p in missed if not isinstance(p, PolicyOutcome)):
            if not number:
                add(figure.side, "h2", "Not reached")
            row = add_row(figure.side, f"`{coverage.parts[part]}`", [])
            figure.add_button(row, [part], part.id if isinstance(part, Stage) else part.stage)
        add_policies(figure.side, coverage)
    return page_text(html)


def _add_table(main: Element, found: Sequence[tuple[str, Coverage]]) -> None:
    """An overview, with the least covered workflow first."""
    table = add(main, "table")
    head = add(table, "tr")
    for name in ("workflow", "runs", *GROUPS):
        add(head, "th", name.replace("_", " ").capitalize())
    shares = [len(coverage.hits) / len(coverage.parts) for _, coverage in found]
    for index in sorted(range(len(found)), key=shares.__getitem__):
        place, coverage = found[index]
        row = add(table, "tr")
        add(cell := add(row, "td"), "a", coverage.workflow.id, href=f"#workflow-{index}")
        add(cell, "div", place, "quiet")
        add(row, "td", f"{coverage.runs:,}")
        for reached, total in coverage.figures().values():
            cell, tone = add(row, "td"), "good" if reached == total else "open"
            if total:
                add(cell, "span", f"{reached:,} of {total:,}", f"tag {tone}")


def add_figure(main: Element, coverage: Coverage, marked: Collection[str] = ()) -> Figure:
    """Add the counts and the graph. `marked` are the stages that have a finding."""
    tiles = add(main, "div", css="tiles")
    counts = [count for count in coverage.figures().values() if count[1]]
    for (name, figure), (reached, total) in zip(figure_lines(coverage), counts, strict=True):
        tile = add(tiles, "div")
        add(tile, "b", figure).tail = f" {name}"
        add(add(tile, "div", css="bar"), "div", style=f"width:{100 * reached / total:.1f}%")

    def look(part: Part, is_marked: bool = False) -> tuple[str, str]:
        runs = coverage.hits[part]
        css = ("good" if runs else "open dashed") + " bad" * is_marked
        return css, f"{coverage.parts[part]}: {counted(runs, 'run') if runs else 'not reached'}"

    workflow, boxes, arrows = coverage.workflow, [], []
    for node in workflow.nodes:
        is_marked = node.id in marked
        boxes.append(box_of(workflow, node, *look(Stage(node.id), is_marked), "!" * is_marked))
        for edge in node.transitions:
            part = Transition(node.id, edge.to, edge.priority)
            arrows.append(Arrow(part, node.id, edge.to, label_of(node, edge), *look(part)))
    legend = [("reached", "good"), ("not reached", "open")]
    legend += [("! has a finding", "bad")] * bool(marked)
    return Figure(main, workflow.workflow.entry, boxes, arrows, legend)


def add_policies(side: Element, coverage: Coverage) -> None:
    """Add each policy with its outcomes."""
    outcomes: dict[str, list[tuple[str, str]]] = {}
    for part in coverage.parts:
        if isinstance(part, PolicyOutcome):
            tag = (
                (part.outcome, "good")
                if coverage.hits[part]
                else (f"{part.outcome}: not reached", "open")
            )
            outcomes.setdefault(part.policy, []).append(tag)
    if outcomes:
        add(side, "h2", "Policies")
    for policy, tags in outcomes.items():
        add_row(side, f"`{policy}`", tags)
