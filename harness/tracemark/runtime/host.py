"""Answers the requests of one run with an application's model, tools and validators."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sized
from inspect import isawaitable
from types import CoroutineType
from typing import Any

from tracemark._support.surrogates import well_formed
from tracemark._support.values import JsonObject
from tracemark.errors import ModelOutputValidationError, ModelProviderError
from tracemark.protocol.exchange import Delta, Failure, Reply
from tracemark.reference.requests import AskModel, CallTool, ReadStream, Request, Steps, Validate
from tracemark.runtime.adapters import ModelRouter, Validator
from tracemark.runtime.conversion import (
    as_objection,
    as_piece,
    as_reply,
    as_result,
    copy_object,
    describe,
)


class Host:
    """Drives the `steps` of one run. Make it in the task that runs it, and `aclose` it."""

    def __init__(
        self,
        steps: Steps[JsonObject],
        router: ModelRouter[Any],
        handlers: Mapping[str, Callable[..., object]],
        validators: Mapping[str, Validator],
    ) -> None:
        self._steps, self._router = steps, router
        self._handlers, self._validators = handlers, validators
        self._waiting: Request | None = None
        self._pieces: AsyncIterator[object] | None = None
        self._task = task = asyncio.current_task()
        # Cancellations from before the run came to this task are not the run's.
        self._cancellations = task.cancelling() if task else 0

    def follow_current_task(self) -> None:
        """Raise a cancellation that is on its way. Each event may be read by another task."""
        task = asyncio.current_task()
        count = task.cancelling() if task else 0
        if task is not self._task:
            self._task, self._cancellations = task, count
        elif count > self._cancellations:
            raise asyncio.CancelledError

    async def advance(self, unread: Sized = ()) -> JsonObject | None:
        """The run's output, or None if it has paused because there are `unread` events.

        Raises the error that ends the run.
        """
        send, task, request = self._steps.send, self._task, self._waiting
        answer: object
        try:
            request = request or send(None)
            while not unread:
                if isinstance(request, AskModel):
                    try:
                        adapter = self._router.pick(request.stage)  # adapter.per-stage
                        if adapter is None:
                            answer = Failure("the agent has no model; give it one with `model=`")
                        elif hasattr(adapter, "stream"):
                            self._pieces = aiter(adapter.stream(request))
                            answer = await self._read(ReadStream.NEXT)
                        else:
                            answer = as_reply(await adapter.complete(request))
                    except Exception as error:
                        answer = _model_failure(error)
                elif isinstance(request, CallTool):
                    try:
                        result = self._handlers[request.tool](**copy_object(request.args))
                        if type(result) is CoroutineType or isawaitable(result):
                            result = await result
                        answer = as_result(result)
                    except Exception as error:
                        answer = Failure(describe(error), cause=error)
                elif isinstance(request, Validate):
                    answer = await self._validate(request)
                else:
                    answer = await self._read(request)
                # cancel.no-tool, cancel.no-model-call: also if an adapter swallowed it.
                if task and task.cancelling() > self._cancellations:
                    raise asyncio.CancelledError
                request = send(answer)
        except StopIteration as finished:
            return copy_object(finished.value)
        self._waiting = request
        return None

    async def aclose(self) -> None:
        """Stop the generation of a stream that is still open."""
        pieces, self._pieces = self._pieces, None
        if pieces is not None and (close := getattr(pieces, "aclose", None)):
            await close()

    async def _read(self, request: ReadStream) -> Delta | Reply | Failure | None:
        piece: Delta | Reply | Failure | None = None
        try:
            try:
                if request is ReadStream.NEXT and self._pieces is not None:
                    piece = as_piece(await anext(self._pieces))
            finally:
                if not isinstance(piece, Delta):
                    await self.aclose()
        except StopAsyncIteration:
            return Failure("the stream ended before the reply did", malformed=True)
        except Exception as error:
            return _model_failure(error)
        return piece

    async def _validate(self, request: Validate) -> str | None:
        try:
            validator = self._validators[request.stage]
            verdict = validator(copy_object(request.output), copy_object(request.context))
            return as_objection(request.stage, await verdict if isawaitable(verdict) else verdict)
        except Exception as error:
            self._steps.throw(error)  # The run emits `run_failed`, and raises it again.
            raise


def _model_failure(error: Exception) -> Failure:
    message = well_formed(str(error)) if isinstance(error, ModelProviderError) else describe(error)
    return Failure(message, isinstance(error, ModelOutputValidationError), error)
