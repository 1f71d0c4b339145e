"""The lines of a workflow's file on which its parts stand."""

from tracemark._support.documents import Route
from tracemark.explore.coverage.measure import Transition
from tracemark.explore.simulate.findings import Cause
from tracemark.ir.models import Workflow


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
