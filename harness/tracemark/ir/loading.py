"""IR that arrives as data, to a validated workflow."""

from pydantic import ValidationError

from tracemark._support.documents import Route, explain
from tracemark._support.values import MAX_DEPTH, Json, NotJsonError, to_json
from tracemark.ir.diagnostics import Diagnostic, WorkflowRejected
from tracemark.ir.faults import LineOf, describe_by_route, refuse
from tracemark.ir.flow import flow_faults
from tracemark.ir.models import Workflow
from tracemark.ir.validation import part_faults
from tracemark.ir.web import target_faults


def workflow_from_json(
    value: Json,
    file: str = "workflow.json",
    line_of: LineOf | None = None,
    *,
    target: str | None = None,
) -> Workflow:
    """Check the shape of `value` and every rule. `line_of(*route)` gives the line of a part."""

    def misshapen(cause: str, route: Route, hint: str = "") -> WorkflowRejected:
        line = line_of(*route) if line_of else None
        return WorkflowRejected([Diagnostic("ir.shape", cause, hint, file, line)])

    try:
        plain = to_json(value)
        workflow = Workflow.model_validate(plain)
    except NotJsonError as error:
        raise misshapen(str(error), _unfaithful_part(value) or ()) from None
    except ValidationError as error:
        raise misshapen(*explain(error, Workflow)) from None
    if route := _unfaithful_part(value):
        raise misshapen("no double holds this integer", route, "numbers are doubles")
    describe = describe_by_route(file, line_of)
    refuse(part_faults(workflow), workflow, describe)
    refuse(flow_faults(workflow), workflow, describe)
    refuse(target_faults(workflow, target), workflow, describe)
    return workflow


def _unfaithful_part(value: Json, route: Route = ()) -> Route | None:
    """The route to the first part that is no JSON, or is an integer that no double holds."""
    if isinstance(value, dict | list | tuple) and len(route) < MAX_DEPTH:
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return next(filter(None, (_unfaithful_part(v, (*route, k)) for k, v in parts)), None)
    try:
        to_json(value, len(route))
    except NotJsonError:
        return route
    return route if isinstance(value, int) and float(value) != value else None
