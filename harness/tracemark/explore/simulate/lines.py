"""The lines of a workflow's file on which its parts stand."""

from functools import cache, reduce
from operator import getitem
from pathlib import Path

from tracemark._support.documents import Route
from tracemark._support.files import read_text
from tracemark._support.values import Json
from tracemark.dsl.lowering import lower
from tracemark.dsl.parser import parse
from tracemark.dsl.source import Source
from tracemark.explore.coverage.measure import Transition
from tracemark.explore.simulate.findings import Cause
from tracemark.ir.faults import LineOf
from tracemark.ir.models import Workflow
from tracemark.ir.reading import SUFFIXES, read_ir


def source_lines(file: Path) -> LineOf:
    """For a file that holds a valid workflow, the line of the name at a route of its IR."""
    if file.suffix.lower() in SUFFIXES:
        return read_ir(file).line_of
    text = Source(read_text(file), str(file), 1).text
    lowered = cache(lambda: lower(parse(text, "workflow"), str(file))[0])

    def line_of(*route: str | int) -> int:
        token: Json = reduce(getitem, route, lowered())  # type: ignore[arg-type]
        return text.count("\n", 0, token.start_pos) + 1

    return line_of


def route_to(cause: Cause, workflow: Workflow) -> Route:
    """To a name in the policy or the transition at fault, or else to the stage's own."""
    if isinstance(cause.part, str):
        index = [policy.id for policy in workflow.policies].index(cause.part)
        return "policies", index, "trigger", "capability"
    index = [node.id for node in workflow.nodes].index(cause.stage)
    if isinstance(cause.part, Transition):
        priorities = [edge.priority for edge in workflow.nodes[index].transitions]
        return "nodes", index, "transitions", priorities.index(cause.part.priority), "to"
    return "nodes", index, "id"
