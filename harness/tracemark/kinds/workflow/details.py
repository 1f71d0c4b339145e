"""What every workflow case checks of the details that a backend declares."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import cast

from tracemark._support.values import Json, JsonObject, equal
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.models import Workflow
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.protocol.details import Details, ToolContext
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Reply, ToolSpec
from tracemark.protocol.job_bodies import JobTool, WorkflowJob
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.script import ScriptPlayer

_TYPES = {"string": "string", "path": "string", "bool": "boolean", "number": "number"}
# Less than the smallest offset of a time zone.
_CLOCK_SLACK = timedelta(minutes=20)


def check_details(case: WorkflowCase, run: Observed) -> Iterator[Mismatch]:
    """Each report that the backend declares came, and agrees with what the harness saw."""
    details, seen, workflow = run.outcome.details, run.seen, case.compiled.workflow
    if details is None or workflow is None:
        return
    faults = {
        "event-ids": _event_id_faults(details),
        "call-ids": _call_id_faults(seen),
        "tool-schemas": _schema_faults(details, seen),
        "tool-context": _context_faults(details, seen, workflow),
        "run-state": _state_faults(details, run),
        "interruptions": _interruption_faults(details, seen),
    }
    for feature, found in faults.items():
        if feature in details.declared and (fault := next(found, None)):
            yield Mismatch((), f"{feature}: {fault}", len(seen.events))


def _event_id_faults(details: Details) -> Iterator[str]:
    now, first = datetime.now(UTC), None
    for number, stamp in enumerate(details.event_ids, 1):
        if stamp is None:
            yield "an event came without its id"
            return
        first = first or stamp["run_id"]
        if not equal(stamp["sequence"], number):
            yield "the events are not numbered 1, 2, 3 and so on"
        if not isinstance(first, str) or not first or stamp["run_id"] != first:
            yield "the events do not share one run id"
        try:
            is_now = abs(datetime.fromisoformat(str(stamp["timestamp"])) - now) < _CLOCK_SLACK
        except (ValueError, TypeError):
            is_now = False
        if not is_now:
            yield "a timestamp is not the present time with its zone"
    if details.repeats_run_id:
        yield "an earlier run had the same run id"


def _call_id_faults(seen: ScriptPlayer) -> Iterator[str]:
    """The request after a reply with native calls ends with those calls and their results."""
    # An id that the model has used before may be replaced.
    given = Counter[str]()
    for earlier, later in zip(seen.requests, seen.requests[1:], strict=False):
        reply = earlier.answer.reply
        if not isinstance(reply, Reply) or not reply.calls:
            continue
        given.update(call.id for call in reply.calls if call.id)
        messages = later.request.messages
        if not messages or messages[-1].get("role") != "tool":
            # The reply was refused as a whole, which other checks judge.
            continue
        count = len(reply.calls)
        told = messages[-count - 1].get("tool_calls") if len(messages) > count else None
        if not isinstance(told, list) or len(told) != count:
            yield "the model is not shown its calls, each followed by one result"
            return
        if not all(isinstance(c, dict) and isinstance(c.get("function"), dict) for c in told):
            yield "a call is shown without its function"
            return
        ids = [call.get("id") for call in told]
        if ids != [result.get("tool_call_id") for result in messages[-count:]] or not all(ids):
            yield "a result does not stand under the id of its call"
        offered = {tool.name for tool in earlier.request.tools}
        for call, shown in zip(reply.calls, told, strict=True):
            function = shown["function"]
            if given[call.id] == 1 and shown.get("id") != call.id:
                yield "a call is shown under another id than the model gave it"
            # A name that is no tool's may be one that providers refuse, and so be replaced.
            if (call.tool in offered and function.get("name") != call.tool) or not (
                call.raw_args is not None or _spells(function.get("arguments"), call.args)
            ):
                yield "a call is shown with another name or other arguments than it had"


def _spells(text: object, value: Json) -> bool:
    """As doubles, since whether a runtime keeps large integers exact is another rule."""
    try:
        shown, given = (json.loads(t, parse_int=float) for t in (str(text), json.dumps(value)))
    except ValueError:
        return False
    return equal(shown, given)


def _schema_faults(details: Details, seen: ScriptPlayer) -> Iterator[str]:
    mocks = {tool["name"]: tool for tool in cast(WorkflowJob, details.job)["tools"]}
    for request, *_ in seen.requests:
        for tool in request.tools:
            if tool.schema is None:
                yield f"{tool.name} is offered with no schema"
            elif tool.name in mocks:
                yield from _misdescribed(tool, tool.schema, mocks[tool.name])


def _misdescribed(tool: ToolSpec, schema: JsonObject, mock: JobTool) -> Iterator[str]:
    properties, required = schema.get("properties"), schema.get("required", [])
    if tool.description != mock["description"]:
        yield f"{tool.name} is offered without its description"
    if schema.get("type") != "object" or schema.get("additionalProperties") is not False:
        yield f"the schema of {tool.name} is not that of a closed object"
    if not isinstance(properties, dict) or properties.keys() != mock["params"].keys():
        yield f"the schema of {tool.name} has other parameters than the tool"
        return
    for name, kind in mock["params"].items():
        if not _describes(properties[name], kind.removesuffix("?")):
            yield f"the schema of {tool.name} does not give {name} the type {kind}"
    # A runtime may have no way to require more than the catalog does.
    least = required_params(CATALOG.get(mock["capability"], {}))
    most = required_params(mock["params"])
    are_names = isinstance(required, list) and all(isinstance(name, str) for name in required)
    if not are_names or not least.keys() <= set(cast(list[str], required)) <= most.keys():
        yield f"the schema of {tool.name} requires other parameters than the tool"


def _describes(schema: Json, kind: str) -> bool:
    if not isinstance(schema, dict):
        return False
    match schema:
        case {"anyOf": [own, {"type": "null"}] | [{"type": "null"}, own]}:
            return _describes(own, kind)
    if kind == "json":
        return "type" not in schema
    wanted = "array" if kind.endswith("[]") else _TYPES.get(kind, kind)
    is_right = schema.get("type") in (wanted, [wanted, "null"])
    return is_right and (wanted != "array" or _describes(schema.get("items"), kind[:-2]))


def _context_faults(details: Details, seen: ScriptPlayer, workflow: Workflow) -> Iterator[str]:
    job = cast(WorkflowJob, details.job)
    mocks = {tool["name"] for tool in job["tools"]}
    for call, context in zip(seen.calls, details.contexts, strict=False):
        if context is None:
            if call.tool in mocks:
                yield f"{call.tool} got no context"
            continue
        stage = seen.events[call.at - 1].get("stage") if call.at else None
        if wrong := _wrong_part(context, job, workflow, stage):
            yield f"the context of {call.tool} has the wrong {wrong}"


def _wrong_part(context: ToolContext, job: WorkflowJob, workflow: Workflow, stage: object) -> str:
    stages = [node.id for node in workflow.nodes] if stage is None else [stage]
    inputs = context["inputs"]
    parts = {
        "workflow": context["workflow_id"] == workflow.id,
        "stage": context["stage"] in stages,
        "metadata": equal(context["metadata"], job.get("metadata", {})),
        "inputs": isinstance(inputs, dict)
        and equal(_declared(inputs, workflow), _declared(job["inputs"], workflow)),
    }
    return next((part for part, is_right in parts.items() if not is_right), "")


def _declared(inputs: Mapping[str, Json], workflow: Workflow) -> Json:
    """The workflow's inputs, apart from how a runtime spells paths and large integers."""
    values = {given.id: inputs.get(given.id) for given in workflow.inputs}
    for given in workflow.inputs:
        if given.type == "path" and isinstance(path := values[given.id], str):
            values[given.id] = str(PurePosixPath(path))
    return cast(Json, json.loads(json.dumps(values), parse_int=float))


def _state_faults(details: Details, run: Observed) -> Iterator[str]:
    if run.outcome.status != "completed":
        return
    if details.state is None:
        yield "the result has no state"
        return
    visits: list[Event] = [e for e in run.seen.events if e["kind"] == "stage_completed"]
    if not visits:
        return
    if not equal(details.state["steps"], len(visits)):
        yield "the steps are not the number of visits"
    if details.state["stage"] != visits[-1].get("stage"):
        yield "the current stage is not the last one"
    if not equal(details.state["outputs"], {e.get("stage"): e.get("output") for e in visits}):
        yield "the outputs are not the latest of each stage"


def _interruption_faults(details: Details, seen: ScriptPlayer) -> Iterator[str]:
    if seen.cancelled_by and not details.interrupted:
        yield "the cancellation did not reach the call that was running"
