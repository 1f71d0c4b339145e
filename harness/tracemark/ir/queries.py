"""Facts about a valid workflow that the runtime and the harness both need."""

from tracemark.ir.models import Node, Workflow
from tracemark.ir.web import HOST_ONLY, SANDBOX


def model_capabilities(node: Node) -> set[str]:
    """What the stage's model may call. Dynamic code is never a model's tool."""
    if node.execution.kind != "model":
        return set()
    return {requirement.capability for requirement in node.requires} - {SANDBOX}


def declared_reads(node: Node) -> list[str]:
    """What the stage reads, as source writes it: `topic`, `Draft.text`, `Review.advice?`."""
    return [
        (f"{ref.node}.{ref.field}" if ref.kind == "node_output" else ref.name) + "?" * optional
        for ref, optional in ((read.ref, read.optional) for read in node.reads)
    ]


def declared_outputs(node: Node) -> dict[str, str]:
    """The type of each output of the stage, with `?` if it is optional."""
    return {write.name: write.type + "?" * write.optional for write in node.writes}


def uses_paths(workflow: Workflow) -> bool:
    """Whether the workflow needs a file system or a shell."""
    types = [given.type for given in workflow.inputs]
    types += [write.type for node in workflow.nodes for write in node.writes]
    return not set(HOST_ONLY).isdisjoint(workflow.capabilities) or any(
        name.startswith("path") for name in types
    )
