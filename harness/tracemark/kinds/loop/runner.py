"""Loop jobs on the reference's model loop."""

from contextlib import closing
from typing import cast

from tracemark._support.settings import Settings
from tracemark._support.values import Json, JsonObject
from tracemark.errors import MaxStepsExceededError, PolicyDeniedError
from tracemark.kinds.workflow.runner import drive
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ToolSpec
from tracemark.protocol.job_bodies import LoopJob, LoopTool
from tracemark.protocol.jobs import Harness, Job, JobRunner, LoopHarness, Outcome
from tracemark.reference.model_loop import run_model_loop
from tracemark.reference.options import RunOptions
from tracemark.reference.requests import AskModel, Steps
from tracemark.reference.shapes import Shape
from tracemark.reference.task import Task
from tracemark.reference.tool_call import call_tool
from tracemark.reference.tools import BoundTool


def loop_runner(settings: Settings) -> JobRunner:
    """The reference's runner of loop jobs."""
    return _run


def _run(job: Job[LoopJob], harness: Harness) -> Outcome:
    body, approve = job.body, cast(LoopHarness, harness).approve
    gated = {tool["name"] for tool in body["tools"] if tool["needs_approval"]}

    def call_if_approved(tool: BoundTool, given: JsonObject) -> Steps[Json]:
        args = {k: v for k, v in given.items() if v is not None or k in tool.params.required}
        if tool.name in gated and not approve(tool.name, args):
            raise PolicyDeniedError("the user refused it")
        return call_tool("", tool, args, _drop)

    fields, limit = body["output_fields"], body["max_steps"]
    offered = {tool["name"]: _bind(tool) for tool in body["tools"]}
    task = Task("", body["prompt"], offered, Shape(fields) if fields else None)
    options = RunOptions(max_tool_rounds=None) if limit else RunOptions()
    steps = run_model_loop(task, {}, options, call_if_approved, _drop)
    return drive(_within(limit, steps) if limit else steps, harness)


def _drop(event: Event) -> None:
    """Loops report no events."""


def _bind(tool: LoopTool) -> BoundTool:
    return BoundTool(ToolSpec(tool["name"], "", tool["params"], tool["description"]))


def _within(limit: int, steps: Steps[Json]) -> Steps[Json]:
    """`steps`, ended by an error once they want more than `limit` replies."""
    answer, asked = None, 0
    with closing(steps):
        while True:
            try:
                request = steps.send(answer)
            except StopIteration as finished:
                return cast(Json, finished.value)
            asked += isinstance(request, AskModel)
            if asked > limit:
                raise MaxStepsExceededError(f"the loop needs more than {limit} replies")
            answer = yield request
