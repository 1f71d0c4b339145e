"""The visual frontend: a JSON document of states and edges to a validated workflow.

Its modules are slow to import, and most workflows are source, so they are imported on use.
"""

from tracemark._support.values import Json
from tracemark.ir.faults import Fault, LineOf, describe_by_route, refusal, refuse
from tracemark.ir.loading import check_rules, check_shape
from tracemark.ir.models import Workflow


def is_visual(value: Json) -> bool:
    """Whether `value` is meant as a visual document, well formed or not, and not as IR."""
    own_keys = ("schemaVersion", "states", "controlEdges", "dataEdges")
    return isinstance(value, dict) and "nodes" not in value and any(k in value for k in own_keys)


def compile_visual(
    value: Json,
    file: str = "workflow.visual.json",
    line_of: LineOf | None = None,
    *,
    target: str | None = None,
) -> Workflow:
    """Compile a parsed visual document. Raises `WorkflowRejected`.

    A diagnostic starts with the route to the part at fault. `line_of(*route)` gives its line.
    """
    from tracemark.dsl.visual.checks import document_faults
    from tracemark.dsl.visual.document import Document
    from tracemark.dsl.visual.lowering import Lowering

    document = check_shape(Document, "visual.shape", value, file, line_of)
    describe = describe_by_route(file, line_of)
    refuse(document_faults(document), document, describe)
    try:
        lowering = Lowering(document, file)
    except Fault as fault:
        raise refusal([fault], document, describe) from None
    workflow = Workflow.from_json(lowering.ir)
    check_rules(workflow, lambda fault, route: describe(fault, lowering.origin(route)), target)
    return workflow


def visual_lines(value: Json, line_of: LineOf) -> LineOf:
    """For a document that compiles, the line of the part at a route of its IR."""
    from tracemark.dsl.visual.document import Document
    from tracemark.dsl.visual.lowering import Lowering

    lowering = Lowering(Document.model_validate(value), "")
    return lambda *route: line_of(*lowering.origin(route))
