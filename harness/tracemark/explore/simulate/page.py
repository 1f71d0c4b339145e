"""A simulation as one HTML page."""

from collections.abc import Hashable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from tracemark.explore.coverage.measure import Transition
from tracemark.explore.coverage.page import add_figure, add_policies
from tracemark.explore.pages.elements import add, add_prose, add_row, new_page, page_text
from tracemark.explore.simulate.findings import HINTS, Failure
from tracemark.explore.simulate.results import Simulation
from tracemark.explore.simulate.wording import headline, invariant_note, open_lines, place_of, story
from tracemark.suite.writer import suite_text

_TONES = {"proved": "good", "breached": "bad", "unknown": "open"}


def simulation_page(simulation: Simulation, workflow: Path) -> str:
    """The page of a simulation of the file `workflow`."""
    coverage = simulation.coverage
    html, main = new_page(f"Simulation of {coverage.workflow.workflow.id}")
    add(main, "p", f"{workflow} · step limit {simulation.max_steps:,}", "quiet")
    is_open = bool(simulation.untried or open_lines(simulation))
    is_open = is_open or any(result.status != "proved" for result in simulation.invariants)
    tone = "bad" if simulation.findings else "open" if is_open else "good"
    add(main, "p", headline(simulation), f"headline {tone}")
    figure = add_figure(main, coverage, {finding.cause.stage for finding in simulation.findings})
    side = figure.side
    if simulation.findings:
        add(side, "h2", "Findings")
    for finding in simulation.findings:
        card = add(side, "article", css="finding bad")
        add(card, "span", finding.cause.kind, "tag")
        figure.add_button(card, _route(finding), finding.cause.stage)
        add_prose(add(card, "h3"), finding.cause.summary)
        add(card, "p", place_of(finding, workflow), "quiet")
        _evidence(card, finding, workflow)
    if simulation.invariants:
        add(side, "h2", "Invariants")
    for result in simulation.invariants:
        tags = [(result.status, _TONES[result.status])]
        add_row(side, result.invariant.name, tags, invariant_note(result))
    if lines := open_lines(simulation):
        add(side, "h2", "Proved unreachable, or unknown")
    for line in lines:
        add_row(side, line, [])
    add_policies(side, coverage)
    if simulation.explained:
        add(side, "h2", "Failures that are no fault of the workflow")
    for failure in simulation.explained:
        details = add(side, "details", css="explained")
        add_prose(add(details, "summary"), failure.cause.summary)
        figure.add_button(details, _route(failure), failure.cause.stage)
        _evidence(details, failure, workflow)
    return page_text(html)


def _evidence(parent: Element, failure: Failure, workflow: Path) -> None:
    if failure.run:
        add(parent, "pre", "\n".join(story(failure.run)))
    if hint := HINTS.get(failure.cause.kind):
        add_prose(add(parent, "p"), f"Hint: {hint}.")
    if not failure.run:
        return
    details = add(parent, "details")
    add(details, "summary", "As a suite")
    case = failure.run.case(failure.cause.summary) | {"workflow": {"file": workflow.name}}
    add(details, "pre", suite_text([case]))


def _route(failure: Failure) -> Iterator[Hashable]:
    """The stages and transitions of a failure's run, and the transition at fault."""
    for event in failure.run.events if failure.run else ():
        if event["kind"] == "stage_started":
            yield event["stage"]
        elif event["kind"] == "transition_selected":
            yield Transition(event["stage"], event["to"], event["priority"])
    if isinstance(failure.cause.part, Transition):
        yield failure.cause.part
