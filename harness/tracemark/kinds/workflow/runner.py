"""The plain loop that drives the reference from a script."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from tracemark._support.settings import Settings
from tracemark._support.values import Json, JsonObject
from tracemark.errors import NemoIRRuntimeError
from tracemark.kinds.workflow.compiled import compile_job
from tracemark.protocol.exchange import ToolSpec
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.protocol.jobs import Harness, Job, JobRunner, Outcome
from tracemark.reference.machine import run_workflow
from tracemark.reference.options import RunOptions
from tracemark.reference.program import Program
from tracemark.reference.requests import AskModel, CallTool, ReadStream, Steps, Validate
from tracemark.runtime.adapters import ModelRouter


@dataclass(frozen=True, slots=True)
class _Prepared:
    program: Program
    options: RunOptions
    router: ModelRouter[str] | None
    ir: JsonObject | None


def workflow_runner(settings: Settings) -> JobRunner:
    """The reference's runner of workflow jobs. It prepares each job once."""
    kept: WeakKeyDictionary[Job, _Prepared | Outcome] = WeakKeyDictionary()

    def run(job: Job[WorkflowJob], harness: Harness) -> Outcome:
        prepared = kept.get(job)
        if prepared is None:
            prepared = kept[job] = _prepare(job.body)
        if isinstance(prepared, Outcome):
            return replace(prepared)
        steps = run_workflow(prepared.program, job.body["inputs"], prepared.options, harness.emit)
        outcome = drive(steps, harness, prepared.router)
        outcome.ir = prepared.ir
        return outcome

    return run


def _prepare(body: WorkflowJob) -> _Prepared | Outcome:
    compiled = compile_job(body)
    if compiled.workflow is None:
        return Outcome("rejected", message=compiled.refusal, phase="compile")
    if not body["execute"]:
        return Outcome("accepted", phase="compile", ir=compiled.ir)
    options = RunOptions().updated(**(body["defaults"] | body["options"]))
    router = ModelRouter(**body["adapters"]) if body["adapters"] else None
    try:
        tools = [
            ToolSpec(tool["name"], tool["capability"], tool["params"], tool.get("description", ""))
            for tool in body["tools"]
        ]
        program = Program(compiled.workflow, tools, body["validators"])
        program.require_model_stages(router.stages if router else (), "the model router")
        program.check_options(options)
    except NemoIRRuntimeError as error:
        return Outcome("failed", None, type(error).__name__, str(error), "construct", compiled.ir)
    return _Prepared(program, options, router, compiled.ir)


def drive(steps: Steps[Json], harness: Harness, router: ModelRouter[str] | None = None) -> Outcome:
    """Answer each request of `steps` from `harness`. `router` names each stage's adapter."""
    send = steps.send
    pieces: Iterator[object] = iter(())
    answer: object = None
    try:
        while True:
            request = send(answer)
            if type(request) is AskModel:
                answer, stream = harness.model(
                    request, router.pick(request.stage) if router else ""
                )
                if stream:
                    pieces = iter((*stream[1:], answer))
                    answer = stream[0]
                    continue
            elif type(request) is CallTool:
                answer = harness.tool(request.tool, request.args)
            elif type(request) is Validate:
                answer = harness.validate(request.stage, request.output)
            else:
                answer = next(pieces) if request is ReadStream.NEXT else None
            if harness.cancel:
                steps.close()
                return Outcome("cancelled")
    except StopIteration as finished:
        return Outcome("completed", finished.value)
    except NemoIRRuntimeError as error:
        return Outcome("failed", None, type(error).__name__, str(error))
