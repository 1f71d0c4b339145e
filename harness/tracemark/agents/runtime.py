"""The agent loop: ask the driver for a cell, run it, and stop at a result that fits."""

import asyncio
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from time import monotonic
from typing import Any, Self

from tracemark._support.values import JsonObject
from tracemark.agents.ambient import HOST, RUNTIME
from tracemark.agents.answers import answer
from tracemark.agents.cell_runner import CellRunner
from tracemark.agents.context import AgentContext, CellRecord
from tracemark.agents.contracts import Contract, Violation
from tracemark.agents.declaration import AGENTIC, Agent, AgenticSpec
from tracemark.agents.drivers import ModelDriver, text_of
from tracemark.agents.errors import (
    AgentDefinitionError,
    ArgumentContractError,
    MaxCellsExceededError,
    MaxDepthExceededError,
    NotAgenticError,
    ReturnContractError,
)
from tracemark.agents.event_log import EventLog
from tracemark.agents.host import Host, current_host
from tracemark.agents.members import Members
from tracemark.agents.running import RUNNING
from tracemark.agents.sandbox import Sandbox, SandboxPool, cell_completed
from tracemark.cells import CellVM, VariablesError
from tracemark.cells.errors import describe_error
from tracemark.protocol.events import Event

# A call that never waits still gives the event loop a turn this often, between cells.
_TURN_SECONDS = 0.02
_SHARED_VMS = SandboxPool(CellVM)


class Runtime:
    """Carries out agentic methods, any number at once, each on a VM of its own.

    `driver` writes the cells. `vm` makes the VMs, such as `lambda: CellVM(wasm=PATH)`. `on_event`
    gets every event, and `events` keeps the latest. Calls may nest `max_depth` deep.
    """

    def __init__(
        self,
        driver: ModelDriver,
        *,
        on_event: Callable[[Event], object] | None = None,
        max_depth: int = 8,
        vm: Callable[[], Sandbox] | SandboxPool | None = None,
    ) -> None:
        if not hasattr(driver, "next_cell"):
            raise TypeError("a driver needs `next_cell`; wrap a function in CompletionDriver")
        self.driver = driver
        self.events = EventLog()
        self._on_event, self._max_depth = on_event, max_depth
        self._vms = SandboxPool(vm) if callable(vm) else vm or _SHARED_VMS
        self._numbers = itertools.count(1)

    @contextmanager
    def bind(self) -> Iterator[Self]:
        """Serve direct calls of agentic methods, in this task and those that it starts."""
        token = RUNTIME.set(self)
        try:
            yield self
        finally:
            RUNTIME.reset(token)

    async def run(self, agent: Agent, method: str, /, *args: object, **kwargs: object) -> Any:
        """Call the agentic method of this name, and give its result. Raises an `AgentError`."""
        spec = getattr(getattr(type(agent), method, None), AGENTIC, None)
        if not isinstance(spec, AgenticSpec):
            raise NotAgenticError(f"{method} is not an agentic method of {type(agent).__name__}")
        token = RUNTIME.set(self)
        try:
            return await getattr(agent, method)(*args, **kwargs)
        finally:
            RUNTIME.reset(token)

    async def carry_out(
        self, agent: Agent, spec: AgenticSpec, args: Sequence[object], kwargs: Mapping[str, object]
    ) -> Any:
        """What an agentic method does in the place of its body."""
        if not isinstance(agent, Agent):
            raise AgentDefinitionError(f"{type(agent).__name__} must be a subclass of Agent")
        members, parent = Members(agent), current_host()
        host = Host(members, spec.function.__name__, next(self._numbers), parent, self._record)
        if parent is None:
            host.outer += RUNNING.holders_of(agent)
        RUNNING.add(host)
        token = HOST.set(host)
        try:
            if host.depth > self._max_depth:
                raise MaxDepthExceededError(f"agentic calls nest more than {self._max_depth} deep")
            signature = members.agentic_signature(spec)
            contract = signature.result
            contract.require_satisfiable()
            try:
                variables = signature.variables(args, kwargs)
            except Violation as violation:
                raise ArgumentContractError(violation) from None
            outer = parent.number if parent else None
            host.emit({"kind": "agent_started", "parent": outer, "args": variables})
            vm = self._vms.take()
            cells = CellRunner(vm, variables, spec.fuel, partial(answer, host))
            try:
                return await self._loop(host, spec, cells, variables, contract)
            finally:
                if cells.close():
                    self._vms.give_back(vm)
        except BaseException as error:
            name, message = type(error).__name__, describe_error(error)
            host.emit({"kind": "agent_failed", "error": name, "message": message})
            raise
        finally:
            HOST.reset(token)
            RUNNING.remove(host)

    async def _loop(
        self, host: Host, spec: AgenticSpec, cells: CellRunner, args: JsonObject, contract: Contract
    ) -> Any:
        try:
            cells.start()
        except VariablesError as error:
            raise ArgumentContractError(error) from None
        history: list[CellRecord] = []
        violations = 0
        turn_ends = monotonic() + _TURN_SECONDS
        for index in range(spec.max_cells):
            host.stop_if_cancelled()
            context = AgentContext(args, tuple(history), host.members, spec)
            code = await text_of(self.driver.next_cell(context), "the driver")
            host.stop_if_cancelled()
            host.emit({"kind": "cell_started", "cell": index, "code": code})
            host.members.public.forget()
            outcome = await cells.run(code)
            host.emit(cell_completed(index, outcome))
            if host.depth == 1 and host.task and monotonic() > turn_ends:
                await asyncio.sleep(0)
                turn_ends = monotonic() + _TURN_SECONDS
            host.stop_if_cancelled()
            feedback = None
            if outcome.kind == "signal":
                try:
                    result = contract.instance(outcome.value, "$")
                except Violation as violation:
                    violations += 1
                    feedback = _refuse(host, spec, f"{violation}", contract, violations)
                else:
                    host.emit({"kind": "agent_completed", "output": outcome.value})
                    return result
            history.append(CellRecord(code, outcome, feedback))
        raise MaxCellsExceededError(
            f"agentic method exceeded {spec.max_cells} cells without return_result"
        )

    def _record(self, event: Event) -> None:
        self.events.append(event)
        if self._on_event:
            self._on_event(event)


def _refuse(host: Host, spec: AgenticSpec, cause: str, contract: Contract, attempt: int) -> str:
    """What the driver is told of a violation, unless the retries are spent."""
    feedback = f"typed contract violated: {cause}; expected {contract.text}"
    host.emit(
        {
            "kind": "contract_violated",
            "attempt": attempt,
            "max_retries": spec.max_retries,
            "message": feedback,
        }
    )
    if attempt > spec.max_retries:
        raise ReturnContractError(
            f"typed contract still violated after {spec.max_retries} retries: {cause}"
        ) from None
    return feedback
