"""`WorkflowAgent`: the reference driven by an application's own async adapters."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from contextlib import aclosing
from inspect import isawaitable
from typing import Any, get_args

from pydantic_core import to_jsonable_python

from tracemark._support.values import Json, JsonObject, to_json
from tracemark.errors import ModelOutputValidationError
from tracemark.ir.models import Workflow
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Delta, Failure, Finish, Reply, ToolCall
from tracemark.reference.machine import run_workflow
from tracemark.reference.options import RunOptions
from tracemark.reference.program import Program
from tracemark.reference.requests import (
    AskModel,
    CallTool,
    Emit,
    ReadStream,
    Request,
    Steps,
    Validate,
)
from tracemark.runtime.adapters import (
    ModelAdapter,
    ModelRouter,
    Tool,
    UiHost,
    Validator,
    ui_tools,
    with_fallbacks,
)
from tracemark.runtime.local_paths import LOCAL_PATHS

_FINISHES = get_args(Finish)


class WorkflowAgent:
    """Runs one workflow any number of times, also concurrently.

    `options` are those of a suite: `max_steps`, `protocol`, `temperature` and so on. Those given
    to `run` or `stream` hold for that run, over those given here. Cancel a run by cancelling its
    task.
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
        self._router = model if isinstance(model, ModelRouter) else ModelRouter(model)
        self._program = Program(
            workflow, [tool.spec() for tool in own], self._validators, LOCAL_PATHS
        )
        self._program.require_model_stages(self._router.stages, "the model router")
        self._options = RunOptions().updated(**options)

    async def run(self, inputs: Mapping[str, object] | None = None, **options: Any) -> JsonObject:
        """The exit stage's output."""
        steps = self._start(inputs, options, lambda event: None)
        host = _Host(self)
        try:
            request = next(steps)
            while True:
                request = steps.send(await host.answer(request))
        except StopIteration as finished:
            output: JsonObject = to_json(finished.value)
            return output
        finally:
            await host.aclose()

    async def stream(
        self, inputs: Mapping[str, object] | None = None, **options: Any
    ) -> AsyncGenerator[Event, None]:
        """Each event as it happens. The run goes on only while the consumer reads."""
        pending: deque[Event] = deque()
        steps = self._start(inputs, options, pending.append)
        async with aclosing(_Host(self)) as host:
            answer: object = None
            failure: Exception | None = None
            host.stop_if_cancelled()
            while True:
                try:
                    request = steps.throw(failure) if failure else steps.send(answer)
                except StopIteration:
                    request = None
                except Exception as error:
                    request, failure = None, error
                while pending:
                    yield _own_copy(pending.popleft())
                    host.stop_if_cancelled()
                if request is None:
                    break
                try:
                    answer = await host.answer(request)
                except Exception as error:
                    failure = error
        if failure:
            raise failure

    def _start(
        self, inputs: Mapping[str, object] | None, changes: dict[str, Any], emit: Emit
    ) -> Steps[JsonObject]:
        options = self._options.updated(**changes) if changes else self._options
        self._program.check_options(options)
        plain = {name: _plain(value) for name, value in (inputs or {}).items()}
        return run_workflow(self._program, plain, options, emit)


class _Host:
    """Answers the requests of one run."""

    def __init__(self, agent: WorkflowAgent) -> None:
        self._agent = agent
        self._pieces: AsyncIterator[Delta | Reply] | None = None
        self._task: asyncio.Task[Any] | None = None
        self._cancellations = 0

    def stop_if_cancelled(self) -> None:
        """Honour a cancellation that is still on its way, or that an adapter swallowed."""
        task = asyncio.current_task()
        count = task.cancelling() if task else 0
        # Cancellations from before the run came to this task are not the run's.
        if task is not self._task:
            self._task, self._cancellations = task, count
        elif count > self._cancellations:
            raise asyncio.CancelledError

    async def answer(self, request: Request) -> object:
        if self._task is None:
            self.stop_if_cancelled()
        answer: object
        if isinstance(request, CallTool):
            answer = await self._call_tool(request)
        elif isinstance(request, Validate):
            answer = await self._validate(request)
        else:
            answer = await self._ask_model(request)
        self.stop_if_cancelled()
        return answer

    async def aclose(self) -> None:
        pieces, self._pieces = self._pieces, None
        if close := getattr(pieces, "aclose", None):
            await close()

    async def _ask_model(self, request: AskModel | ReadStream) -> Delta | Reply | Failure | None:
        try:
            if isinstance(request, AskModel):
                adapter = self._agent._router.pick(request.stage)
                if adapter is None:
                    return Failure("the agent has no model; give it one with `model=`")
                if not hasattr(adapter, "stream"):
                    return _as_reply(await adapter.complete(request))
                await self.aclose()
                self._pieces = aiter(adapter.stream(request))
            if request is ReadStream.INTERRUPT or self._pieces is None:
                await self.aclose()
                return None
            piece = await anext(self._pieces, None)
            if isinstance(piece, Delta):
                return piece
            await self.aclose()
            if piece is None:
                return Failure("the stream ended before the reply did", malformed=True)
            return _as_reply(piece)
        except Exception as error:
            return Failure(_describe(error), isinstance(error, ModelOutputValidationError), error)

    async def _call_tool(self, request: CallTool) -> Json | Failure:
        try:
            # The handler gets a copy: what it changes must not change a stage's output.
            result = self._agent._handlers[request.tool](**to_json(request.args))
            return to_json(_plain(await result if isawaitable(result) else result))
        except Exception as error:
            return Failure(_describe(error), cause=error)

    async def _validate(self, request: Validate) -> str | None:
        validator = self._agent._validators[request.stage]
        verdict = validator(to_json(request.output), to_json(request.context))
        objections = await verdict if isawaitable(verdict) else verdict
        if objections is None:
            return None
        return "; ".join([objections] if isinstance(objections, str) else objections) or None


def _as_reply(answer: object) -> Reply:
    if isinstance(answer, Reply):
        if answer.finish not in _FINISHES:
            raise ValueError(f"a Reply's finish is one of {_FINISHES}, not {answer.finish!r}")
        if answer.calls and not all(isinstance(call, ToolCall) for call in answer.calls):
            raise TypeError("each of a Reply's calls must be a ToolCall")
        return answer
    if isinstance(answer, str):
        return Reply(answer)
    raise TypeError(f"an adapter must give a Reply or a str, not {type(answer).__name__}")


def _plain(value: object) -> object:
    """Paths, dataclasses, pydantic models and the like as JSON; the core refuses what is left."""
    try:
        return to_jsonable_python(value)
    except ValueError:
        return value


def _own_copy(event: Event) -> Event:
    """What a consumer changes must not change the call or output that the event tells of."""
    for key in ("args", "output"):
        if key in event:
            event[key] = to_json(event[key])
    return event


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
