"""`WorkflowAgent`: the reference driven by an application's own async adapters."""

from collections import deque
from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from typing import Any

from tracemark._support.values import JsonObject, to_json, type_name
from tracemark.errors import InputError
from tracemark.ir.models import Workflow
from tracemark.protocol.events import Event
from tracemark.reference.machine import run_workflow
from tracemark.reference.options import RunOptions
from tracemark.reference.program import Program
from tracemark.reference.requests import Listener
from tracemark.runtime.adapters import (
    ModelAdapter,
    ModelRouter,
    Tool,
    UiHost,
    Validator,
    ui_tools,
    with_fallbacks,
)
from tracemark.runtime.conversion import plain
from tracemark.runtime.host import Host
from tracemark.runtime.local_paths import LOCAL_PATHS
from tracemark.runtime.options import with_changes


class WorkflowAgent:
    """Runs one workflow any number of times, also concurrently.

    `model` answers the model stages, `tools` and `ui` provide the capabilities, and `validators`
    judge the outputs of the stages that they name. `options` are those of a suite: `max_steps`,
    `protocol`, `base_dir` and so on. Those given to `run` or `stream` hold for that run, over
    those given here. Cancel a run by cancelling its task.

    Raises `InputError` for a wrong option, and `MissingCapabilityError`, `ToolValidationError` or
    `WorkflowValidationError` if the parts do not fit the workflow.
    """

    def __init__(
        self,
        workflow: Workflow,
        *,
        model: ModelAdapter | ModelRouter[ModelAdapter] | None = None,
        tools: Iterable[Tool] = (),
        ui: UiHost | None = None,
        validators: Mapping[str, Validator] | None = None,
        **options: Any,
    ) -> None:
        own = with_fallbacks(list(tools), ui_tools(ui) if ui else ())
        self._handlers = {tool.name: tool.handler for tool in own}
        self._validators = dict(validators or {})
        self._router: ModelRouter[Any] = (
            model if isinstance(model, ModelRouter) else ModelRouter(model)
        )
        self._program = Program(
            workflow, [tool.spec() for tool in own], self._validators, LOCAL_PATHS
        )
        self._program.require_model_stages(self._router.stages, "the model router")
        self._options = with_changes(RunOptions(), options)

    async def run(self, inputs: Mapping[str, object] | None = None, **options: Any) -> JsonObject:
        """The exit stage's output. Raises the `NemoIRRuntimeError` that ends the run."""
        host = self._start(inputs, options, None)
        try:
            return await host.advance() or {}
        finally:
            await host.aclose()

    async def stream(
        self, inputs: Mapping[str, object] | None = None, **options: Any
    ) -> AsyncGenerator[Event, None]:
        """Each event as it happens. The run goes on only while the consumer reads.

        After `run_failed` the error is raised.
        """
        unread: deque[Event] = deque()
        output = failure = None
        async with aclosing(self._start(inputs, options, unread.append)) as host:
            while output is None and failure is None:
                try:
                    output = await host.advance(unread)
                except Exception as error:
                    failure = error
                while unread:
                    yield _own_copy(unread.popleft())
                    host.follow_current_task()
        if failure is not None:
            raise failure

    def _start(
        self, inputs: Mapping[str, object] | None, changes: dict[str, Any], emit: Listener
    ) -> Host:
        options = with_changes(self._options, changes) if changes else self._options
        self._program.check_options(options)
        if inputs is not None and not isinstance(inputs, (dict, Mapping)):
            raise InputError(f"the inputs must be a dict by name, got {type_name(inputs)}")
        given = {name: plain(value) for name, value in inputs.items()} if inputs else {}
        steps = run_workflow(self._program, given, options, emit)
        return Host(steps, self._router, self._handlers, self._validators)


def _own_copy(event: Event) -> Event:
    """What a consumer changes must not change the call or output that the event tells of."""
    if event["kind"] == "tool_call_started":
        event["args"] = to_json(event["args"])
    elif event["kind"] == "stage_completed" or event["kind"] == "run_completed":
        event["output"] = to_json(event["output"])
    return event
