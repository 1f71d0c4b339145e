"""Playing a job's script on the scripted provider, for a backend that asks it over HTTP."""

from collections.abc import Callable
from itertools import takewhile
from typing import cast

from tracemark.kinds.workflow.compiled import compile_job
from tracemark.protocol.job_bodies import LoopJob, WorkflowJob
from tracemark.protocol.jobs import Job
from tracemark.provider import Endpoint, Provider, ProviderRequest, stage_named_in
from tracemark.provider.clients import usual_output_tool
from tracemark.suite.script import ScriptPlayer


def play_job(
    provider: Provider,
    job: Job,
    script: ScriptPlayer,
    cancel: Callable[[], object],
    *,
    at_root: bool = False,
) -> Endpoint:
    """Open an endpoint for one run of `job`. `cancel` is called to cancel the run."""
    if job.kind != "loop":
        stage_of = _stage_finder(cast(WorkflowJob, job.body))
        return provider.open(
            script, stage_of=stage_of, on_cancel=lambda _: cancel(), at_root=at_root
        )
    mocks = {tool["name"] for tool in cast(LoopJob, job.body)["tools"]}

    def output_tool(request: ProviderRequest) -> str | None:
        # Many loops take a structured output as the arguments of one more tool.
        added = [tool.name for tool in request.offered if tool.name not in mocks]
        return added[0] if len(added) == 1 else usual_output_tool(request)

    return provider.open(
        script,
        stage_of=lambda _: "",
        output_tool=output_tool,
        on_cancel=lambda _: cancel(),
        at_root=at_root,
    )


def _stage_finder(body: WorkflowJob) -> Callable[[ProviderRequest], str]:
    """A request is of the stage that it names, or else of the one whose prompt it holds."""
    workflow = compile_job(body).workflow
    nodes = [node for node in workflow.nodes if node.prompt] if workflow else []
    # One prompt may be a part of another.
    nodes.sort(key=lambda node: -len(node.prompt))

    def stage_of(request: ProviderRequest) -> str:
        if named := stage_named_in(request):
            return named
        opening = takewhile(lambda message: message["role"] != "assistant", request.messages)
        text = "\n".join(str(message.get("content")) for message in opening)
        return next((node.id for node in nodes if node.prompt in text), "")

    return stage_of
