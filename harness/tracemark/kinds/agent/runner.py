"""Runs the agent of a job, on any VM with `CellVM`'s `reset` and `run`."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from tracemark._support.settings import Settings
from tracemark._support.values import JsonObject
from tracemark.agents import (
    AgentContext,
    AgentError,
    CompletionDriver,
    DriverError,
    Runtime,
    render_context,
)
from tracemark.agents.sandbox import Sandbox, SandboxPool
from tracemark.agents.values import exact_data
from tracemark.agents.waiting import running_loop
from tracemark.cells import CellVMError
from tracemark.cells.errors import describe_error
from tracemark.kinds.agent.declared_agent import build_declared
from tracemark.kinds.agent.observed_agent import ObservedAgent
from tracemark.kinds.cells.runner import vm_factory
from tracemark.protocol.exchange import ActionProtocol, Failure, Generation, ToolSpec
from tracemark.protocol.job_bodies import AgentJob
from tracemark.protocol.jobs import Harness, Job, JobRunner, Outcome, Phase

_GENERATION = Generation()
_TIMEOUT = 30.0


def agent_runner(settings: Settings) -> JobRunner:
    """The runner of agent jobs on the VM that `settings` name."""
    return partial(_run_agent, SandboxPool(vm_factory(settings)), settings.timeout or _TIMEOUT)


def agent_runner_on(new_vm: Callable[[], Sandbox]) -> JobRunner:
    """A runner on the VMs that `new_vm` makes. A nested call takes another VM.

    A declared agent runs in the calling thread, with no event loop.
    """
    return partial(_run_agent, SandboxPool(new_vm), _TIMEOUT)


def _run_agent(vms: SandboxPool, timeout: float, job: Job[AgentJob], harness: Harness) -> Outcome:
    body = job.body
    new_runtime = partial(Runtime, _HarnessDriver(harness, body["driver"]), vm=vms)
    if "agent_class" in body:
        observed = ObservedAgent(body["agent_class"], harness)
        runtime = new_runtime(on_event=observed.emit)
        return _on_new_loop(_run_class(runtime, observed, body, timeout))
    runtime = new_runtime(on_event=harness.emit)
    try:
        steps = runtime.run(build_declared(body["agent"], harness), body["run"], *body["args"])
        while True:
            # The harness answers at once, so the call waits for nothing but its next turn.
            steps.send(None)
    except StopIteration as finished:
        return Outcome("completed", finished.value)
    except (AgentError, CellVMError) as error:
        return Outcome("failed", None, type(error).__name__, str(error))


async def _run_class(
    runtime: Runtime, observed: ObservedAgent, body: AgentJob, timeout: float
) -> Outcome:
    phase: Phase = "construct"
    try:
        async with asyncio.timeout(timeout) as deadline:
            agent = observed.construct()
            phase = "run"
            result = await runtime.run(agent, body["run"], *body["args"])
        outcome = Outcome("completed", exact_data(result))
    except (Exception, SystemExit) as error:  # The user's code may raise anything.
        text = f"no result in {timeout:g} s" if deadline.expired() else describe_error(error)
        outcome = Outcome("failed", None, type(error).__name__, text, phase)
    # To a cell a mock's bad result is one more error, after which the case might pass.
    bad_mock = observed.bad_result
    return Outcome("failed", None, "MockResultError", bad_mock) if bad_mock else outcome


def _on_new_loop(call: Coroutine[Any, Any, Outcome]) -> Outcome:
    """In this thread, as the user's own tests would, unless it is running a loop already."""

    def run() -> Outcome:
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            return runner.run(call)

    if running_loop() is None:
        return run()
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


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
