"""Coverage as one HTML page, with no script and nothing to fetch, and the parts of such a page."""

from collections.abc import Collection, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from tracemark.explore.coverage.graph import add, draw_graph
from tracemark.explore.coverage.measure import Coverage, PolicyOutcome
from tracemark.explore.coverage.wording import counted, figure_lines


def coverage_page(found: Sequence[tuple[str, Coverage]]) -> str:
    """`found` holds each workflow's place and its coverage."""
    html, main = new_page("Coverage of workflows")
    for place, coverage in found:
        add(main, "h2", coverage.workflow.workflow.id, "workflow")
        add(main, "p", f"{place} · {counted(coverage.runs, 'passing run')}", "quiet")
        side = add_overview(main, coverage)
        missed = [
            words
            for part, words in coverage.parts.items()
            if not coverage.hits[part] and not isinstance(part, PolicyOutcome)
        ]
        if missed:
            add(side, "h2", "Not reached")
        for words in missed:
            add_row(side, f"`{words}`", [])
        add_policies(side, coverage)
    return page_text(html)


def new_page(title: str) -> tuple[Element, Element]:
    """The root of a page, and the element for its content."""
    html = Element("html", {"lang": "en", "data-tracemark": ""})
    head = add(html, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
    add(head, "title", title)
    add(head, "style", files(__package__).joinpath("page.css").read_text("utf-8"))
    main = add(add(html, "body"), "main")
    add(main, "h1", title)
    return html, main


def page_text(html: Element) -> str:
    """The page as a file holds it."""
    return f"<!doctype html>\n{tostring(html, 'unicode', method='html')}\n"


def add_overview(main: Element, coverage: Coverage, marked: Collection[str] = ()) -> Element:
    """Add the figures and the graph, and return the column beside the graph."""
    tiles = add(main, "div", css="tiles")
    counts = [count for count in coverage.figures().values() if count[1]]
    for (name, figure), (reached, total) in zip(figure_lines(coverage), counts, strict=True):
        tile = add(tiles, "div")
        add(tile, "b", figure).tail = f" {name}"
        add(add(tile, "div", css="bar"), "div", style=f"width:{100 * reached / total:.1f}%")
    columns = add(main, "div", css="columns")
    figure_box = add(columns, "figure")
    legend = add(figure_box, "figcaption")
    add(legend, "span", "reached", "tag good")
    add(legend, "span", "not reached", "tag open")
    if marked:
        add(legend, "span", "! has a finding", "tag bad")
    draw_graph(add(figure_box, "div", css="graph"), coverage, marked)
    return add(columns, "section")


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


def add_row(parent: Element, text: str, tags: Sequence[tuple[str, str]], detail: str = "") -> None:
    """Add some text with tags, each a name and a tone."""
    row = add(parent, "div", css="row")
    add_prose(words := add(row, "div"), text)
    if detail:
        add(words, "div", detail, "quiet")
    for name, tone in tags:
        add(row, "span", name, f"tag {tone}")


def add_prose(parent: Element, text: str) -> None:
    """What stands in backticks is set as code, unless users' text holds a backtick of its own."""
    pieces = text.split("`")
    for index, piece in enumerate(pieces if len(pieces) % 2 else [text]):
        add(parent, "code" if index % 2 else "span", piece)
