"""Coverage and findings as one HTML page, with no script and nothing to fetch."""

from collections.abc import Collection, Sequence
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from tracemark.explore.coverage.graph import add, draw_graph
from tracemark.explore.coverage.measure import Coverage, PolicyOutcome
from tracemark.explore.simulate import Simulation
from tracemark.explore.simulate.findings import HINTS, Failure
from tracemark.explore.simulate.wording import counted, figure_lines, headline, place_of, story
from tracemark.suite.writer import suite_text

_TONES = {"held": "good", "breached": "bad", "not exercised": "open"}


def simulation_page(simulation: Simulation, workflow: Path) -> str:
    coverage = simulation.coverage
    html, main = _page(f"Simulation of {coverage.workflow.workflow.id}")
    add(main, "p", f"{workflow} · step limit {simulation.max_steps:,}", "quiet")
    is_open = simulation.untried or coverage.not_reached()
    is_open = is_open or any(standing.status != "held" for standing in simulation.invariants)
    tone = "bad" if simulation.findings else "open" if is_open else "good"
    add(main, "p", headline(simulation), f"headline {tone}")
    side = _overview(main, coverage, {finding.cause.stage for finding in simulation.findings})
    if simulation.findings:
        add(side, "h2", "Findings")
    for finding in simulation.findings:
        card = add(side, "article", css="finding")
        add(card, "span", finding.cause.kind, "tag bad")
        _prose(add(card, "h3"), finding.cause.summary)
        add(card, "p", place_of(finding, workflow), "quiet")
        _evidence(card, finding, workflow)
    if simulation.invariants:
        add(side, "h2", "Invariants")
    for rule, status, runs in simulation.invariants:
        detail = f"{rule.place} · exercised in {counted(runs, 'run')}"
        _row(side, rule.name, [(status, _TONES[status])], detail)
    _parts(side, coverage)
    if simulation.explained:
        add(side, "h2", "Failures that are no fault of the workflow")
    for failure in simulation.explained:
        details = add(side, "details", css="explained")
        _prose(add(details, "summary"), failure.cause.summary)
        _evidence(details, failure, workflow)
    return _written(html)


def coverage_page(found: Sequence[tuple[str, Coverage]]) -> str:
    html, main = _page("Coverage of workflows")
    for place, coverage in found:
        add(main, "h2", coverage.workflow.workflow.id, "workflow")
        add(main, "p", f"{place} · {counted(coverage.runs, 'passing run')}", "quiet")
        _parts(_overview(main, coverage), coverage)
    return _written(html)


def _page(title: str) -> tuple[Element, Element]:
    html = Element("html", {"lang": "en", "data-tracemark": ""})
    head = add(html, "head")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
    add(head, "title", title)
    add(head, "style", files(__package__).joinpath("simulation.css").read_text("utf-8"))
    main = add(add(html, "body"), "main")
    add(main, "h1", title)
    return html, main


def _written(html: Element) -> str:
    return f"<!doctype html>\n{tostring(html, 'unicode', method='html')}\n"


def _overview(main: Element, coverage: Coverage, marked: Collection[str] = ()) -> Element:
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


def _parts(side: Element, coverage: Coverage) -> None:
    missed = [
        words
        for part, words in coverage.parts.items()
        if not coverage.hits[part] and not isinstance(part, PolicyOutcome)
    ]
    if missed:
        add(side, "h2", "Not reached")
    for words in missed:
        _row(side, f"`{words}`", [])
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
        _row(side, f"`{policy}`", tags)


def _row(parent: Element, text: str, tags: Sequence[tuple[str, str]], detail: str = "") -> None:
    row = add(parent, "div", css="row")
    _prose(words := add(row, "div"), text)
    if detail:
        add(words, "div", detail, "quiet")
    for name, tone in tags:
        add(row, "span", name, f"tag {tone}")


def _prose(parent: Element, text: str) -> None:
    """What stands in backticks is set as code, unless users' text holds a backtick of its own."""
    pieces = text.split("`")
    for index, piece in enumerate(pieces if len(pieces) % 2 else [text]):
        add(parent, "code" if index % 2 else "span", piece)


def _evidence(parent: Element, failure: Failure, workflow: Path) -> None:
    add(parent, "pre", "\n".join(story(failure.run)))
    if hint := HINTS.get(failure.cause.kind):
        _prose(add(parent, "p"), f"Hint: {hint}.")
    details = add(parent, "details")
    add(details, "summary", "As a suite")
    case = failure.run.case(failure.cause.summary) | {"workflow": {"file": workflow.name}}
    add(details, "pre", suite_text([case]))
