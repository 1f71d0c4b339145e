"""Runs an agent that a job declares as data, on any VM with `CellVM`'s `reset` and `run`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature
from pathlib import PurePosixPath
from typing import Any

from tracemark._support.settings import Settings
from tracemark._support.values import Json, JsonObject
from tracemark.agents import (
    Agent,
    AgentContext,
    AgentError,
    CompletionDriver,
    DriverError,
    Runtime,
    agentic,
    capability,
    render_context,
)
from tracemark.agents.sandbox import Sandbox, SandboxPool
from tracemark.cells import CellVMError, HostError
from tracemark.kinds.cells.runner import vm_factory
from tracemark.protocol.exchange import ActionProtocol, Failure, Generation, ToolSpec
from tracemark.protocol.job_bodies import AgentJob, JobAgent, JobMethod, JobSignature
from tracemark.protocol.jobs import Harness, Job, JobRunner, Outcome

_GENERATION = Generation()


def agent_runner(settings: Settings) -> JobRunner:
    return agent_runner_on(vm_factory(settings))


def agent_runner_on(new_vm: Callable[[], Sandbox]) -> JobRunner:
    """Everything runs in the calling thread, with no event loop. A nested call takes another VM."""
    return partial(_run_agent, SandboxPool(new_vm))


def _run_agent(vms: SandboxPool, job: Job[AgentJob], harness: Harness) -> Outcome:
    body = job.body
    runtime = Runtime(_HarnessDriver(harness, body["driver"]), on_event=harness.emit, vm=vms)
    try:
        steps = runtime.run(_build(body["agent"], harness), body["run"], *body["args"])
        while True:
            # The harness answers at once, so the call waits for nothing but its next turn.
            steps.send(None)
    except StopIteration as finished:
        return Outcome("completed", finished.value)
    except (AgentError, CellVMError) as error:
        return Outcome("failed", None, type(error).__name__, str(error))


@dataclass(frozen=True, slots=True)
class _Request:
    """A `ModelRequest` whose prompt is rendered only when someone reads it."""

    stage: str
    prompt: Callable[[], str]
    tools: tuple[ToolSpec, ...] = ()
    output_schema: None = None
    generation: Generation = _GENERATION
    protocol: ActionProtocol = "native"

    @property
    def messages(self) -> list[JsonObject]:
        return [{"role": "user", "content": self.prompt()}]


@dataclass(frozen=True, slots=True)
class _HarnessDriver:
    harness: Harness
    kind: str

    async def next_cell(self, context: AgentContext) -> str:
        if self.kind == "cells":
            return self._ask(context.method, partial(render_context, context))
        driver = CompletionDriver(lambda prompt: self._ask(context.method, lambda: prompt))
        return await driver.next_cell(context)

    def _ask(self, method: str, prompt: Callable[[], str]) -> str:
        reply = self.harness.model(_Request(method, prompt)).reply
        if isinstance(reply, Failure):
            raise DriverError(reply.message)
        return reply.text


def _build(declared: JobAgent, harness: Harness) -> Agent:
    inherited: dict[str, Any] = {}
    own: dict[str, Any] = {"__doc__": declared["doc"], "policies": declared["policies"]}
    own["__annotations__"] = dict.fromkeys(declared["paths"], PurePosixPath)
    for method in declared["methods"]:
        (inherited if method["inherited"] else own)[method["name"]] = _mock(method, harness)
    for method in declared["agentic"]:
        limits = {
            k: method[k] for k in ("max_cells", "max_retries", "fuel") if method[k] is not None
        }
        own[method["name"]] = agentic(**limits)(_as_declared(lambda: None, method))
    agent: Agent = type("DeclaredAgent", (type("Base", (Agent,), inherited),), own)()
    vars(agent).update(declared["fields"])
    return agent


def _mock(method: JobMethod, harness: Harness) -> Any:
    names = [param["name"] for param in method["params"]]

    def plain(_agent: Agent, *args: Json) -> Json:
        result = harness.tool(method["name"], dict(zip(names, args, strict=True)))
        if isinstance(result, Failure):
            raise HostError(result.message)
        return result

    async def waiting(agent: Agent, *args: Json) -> Json:
        return plain(agent, *args)

    function = _as_declared(waiting if method["async"] else plain, method)
    return capability(method["capability"])(function) if method["capability"] else function


def _as_declared(function: Any, method: JobSignature) -> Any:
    # Positional-only parameters may have any name, such as `in`. No case can spell the first.
    parameters = [Parameter("__agent", Parameter.POSITIONAL_ONLY)] + [
        Parameter(param["name"], Parameter.POSITIONAL_ONLY, annotation=param["schema"])
        for param in method["params"]
    ]
    function.__signature__ = Signature(parameters, return_annotation=method["returns"])
    function.__name__ = function.__qualname__ = method["name"]
    function.__doc__ = method["doc"]
    return function
