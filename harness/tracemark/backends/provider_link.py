"""Playing a job's script on the scripted provider, for a backend that asks it over HTTP."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import cast

from tracemark.protocol.job_bodies import LoopJob, WorkflowJob
from tracemark.protocol.jobs import CancelBy, Job
from tracemark.provider import Endpoint, Provider, ProviderRequest, stage_named_in
from tracemark.provider.clients import usual_output_tool
from tracemark.suite.script import ScriptPlayer


@contextmanager
def play_job(
    provider: Provider,
    job: Job,
    script: ScriptPlayer,
    cancel: Callable[[], object],
    *,
    at_root: bool = False,
) -> Iterator[Endpoint]:
    """An endpoint for one run of `job`. `cancel` cancels that run, from the provider's thread.

    No call of `cancel` outlasts the `with` block, where it would meet the next run's messages.
    """
    lock, is_over = threading.Lock(), False

    def on_cancel(by: CancelBy) -> None:
        with lock:
            if not is_over:
                cancel()

    is_loop = job.kind == "loop"
    with provider.open(
        script,
        stage_of=(lambda _: "") if is_loop else _stage_finder(cast(WorkflowJob, job.body)),
        output_tool=_output_tool_finder(cast(LoopJob, job.body)) if is_loop else usual_output_tool,
        on_cancel=on_cancel,
        at_root=at_root,
    ) as endpoint:
        try:
            yield endpoint
        finally:
            with lock:
                is_over = True


def _output_tool_finder(body: LoopJob) -> Callable[[ProviderRequest], str | None]:
    """Many loops take a structured output as the arguments of one more tool."""
    mocks = {tool["name"] for tool in body["tools"]}

    def output_tool(request: ProviderRequest) -> str | None:
        added = [tool.name for tool in request.offered if tool.name not in mocks]
        return added[0] if len(added) == 1 else usual_output_tool(request)

    return output_tool


def _stage_finder(body: WorkflowJob) -> Callable[[ProviderRequest], str]:
    """A request is of the stage that it names, or else of the one whose prompt it holds."""
    # The compiler is slow to import, and a loop case does without.
    from tracemark.kinds.workflow.compiled import compile_job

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
