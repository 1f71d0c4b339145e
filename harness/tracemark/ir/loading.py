"""IR that arrives as data, to a validated workflow."""

from typing import TypeVar

from pydantic import ValidationError

from tracemark._support.documents import Route, explain
from tracemark._support.values import MAX_DEPTH, Json, NotJsonError, to_json
from tracemark.errors import did_you_mean
from tracemark.ir.diagnostics import Diagnostic, WorkflowRejected
from tracemark.ir.faults import Describe, LineOf, describe_by_route, refuse
from tracemark.ir.flow import flow_faults
from tracemark.ir.models import Workflow, adapter_of
from tracemark.ir.parts import parts_along
from tracemark.ir.targets import target_faults
from tracemark.ir.validation import part_faults

Model = TypeVar("Model")


def workflow_from_json(
    value: Json,
    file: str = "workflow.json",
    line_of: LineOf | None = None,
    *,
    target: str | None = None,
) -> Workflow:
    """Check the shape of `value` and every rule. `line_of(*route)` gives the line of a part."""
    workflow = check_shape(Workflow, "ir.shape", value, file, line_of)
    check_rules(workflow, describe_by_route(file, line_of), target)
    return workflow


def check_rules(workflow: Workflow, describe: Describe, target: str | None) -> None:
    """Raise `WorkflowRejected` if `workflow` breaks a rule of the IR or of `target`."""
    refuse(part_faults(workflow), workflow, describe)
    refuse(flow_faults(workflow), workflow, describe)
    refuse(target_faults(workflow, target), workflow, describe)


def check_shape(
    model: type[Model], rule: str, value: Json, file: str, line_of: LineOf | None
) -> Model:
    """`value` as a `model`. Raises `WorkflowRejected`, for `rule`, if it is none."""

    def refusal(cause: str, route: Route, hint: str = "") -> WorkflowRejected:
        line = line_of(*route) if line_of else None
        return WorkflowRejected([Diagnostic(rule, cause, hint, file, line)])

    try:
        checked: Model = adapter_of(model).validate_python(to_json(value))
    except NotJsonError as error:
        raise refusal(str(error), _inexact_part(value) or ()) from None
    except ValidationError as error:
        raise refusal(*_explain(error, model, value)) from None
    if route := _inexact_part(value):
        raise refusal("no double holds this integer", route, "numbers are doubles")
    return checked


def _explain(error: ValidationError, model: type, value: Json) -> tuple[str, Route, str]:
    """`explain`, in the file's terms: pydantic's routes and messages name the tags of unions."""
    cause, tagged, hint = explain(error, model)
    route = _without_tags(value, tagged)
    for fault in error.errors(include_url=False):
        if fault["loc"] == tagged and fault["type"] == "union_tag_invalid":
            kind, kinds = fault["ctx"]["tag"], fault["ctx"]["expected_tags"].replace("'", "")
            return f"unknown kind {kind!r}", (*route, "kind"), did_you_mean(kind, kinds.split(", "))
        if fault["loc"] == tagged and fault["type"] == "union_tag_not_found":
            return "the key 'kind' is missing", route, ""
    return cause.replace(".".join(map(str, tagged)), ".".join(map(str, route)), 1), route, hint


def _without_tags(value: Json, tagged: Route) -> Route:
    route: Route = ()
    for index, step in enumerate(tagged):
        part = parts_along(value, route)[-1]
        is_tag = isinstance(part, dict) and part.get("kind") == step
        # An expression of the kind `ref` has a key of that name too, which comes after its tag.
        if not is_tag or (step == "ref" and tagged[index + 1 : index + 2] != ("ref",)):
            route += (step,)
    return route


def _inexact_part(value: Json, route: Route = ()) -> Route | None:
    """The route to the first part that is no JSON, or is an integer that no double holds."""
    if isinstance(value, dict | list | tuple) and len(route) < MAX_DEPTH:
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return next(filter(None, (_inexact_part(v, (*route, k)) for k, v in parts)), None)
    try:
        to_json(value, len(route))
    except NotJsonError:
        return route
    return route if isinstance(value, int) and float(value) != value else None
