"""Answers the requests of one run with an application's model, tools and validators."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from inspect import isawaitable
from typing import Any

from tracemark._support.values import to_json
from tracemark.errors import ModelOutputValidationError
from tracemark.protocol.exchange import Delta, Failure, Reply
from tracemark.reference.requests import AskModel, CallTool, ReadStream, Request, Validate
from tracemark.runtime.adapters import ModelRouter, Validator
from tracemark.runtime.conversion import (
    as_objection,
    as_piece,
    as_reply,
    copy_object,
    describe,
    plain,
)


class Host:
    """The application's side of one run. Make it in the task that runs it, and `aclose` it."""

    __slots__ = ("_cancellations", "_handlers", "_pieces", "_router", "_task", "_validators")

    def __init__(
        self,
        router: ModelRouter[Any],
        handlers: Mapping[str, Callable[..., object]],
        validators: Mapping[str, Validator],
    ) -> None:
        self._router, self._handlers, self._validators = router, handlers, validators
        self._pieces: AsyncIterator[object] | None = None
        self._watch(asyncio.current_task())

    def follow_current_task(self) -> None:
        """Raise a cancellation that is on its way. Each event may be read by another task."""
        task = asyncio.current_task()
        if task is not self._task:
            self._watch(task)
        self._stop_if_cancelled()

    async def answer(self, request: Request) -> object:
        """The answer that `reference.requests` lists. Only a validator's error is raised."""
        answer: object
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
                answer = to_json(plain(await result if isawaitable(result) else result))
            except Exception as error:
                answer = Failure(describe(error), cause=error)
        elif isinstance(request, Validate):
            validator = self._validators[request.stage]
            verdict = validator(copy_object(request.output), copy_object(request.context))
            answer = as_objection(request.stage, await verdict if isawaitable(verdict) else verdict)
        else:
            answer = await self._read(request)
        self._stop_if_cancelled()
        return answer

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

    def _watch(self, task: "asyncio.Task[Any] | None") -> None:
        # Cancellations from before the run came to this task are not the run's.
        self._task, self._cancellations = task, task.cancelling() if task else 0

    def _stop_if_cancelled(self) -> None:
        """Also if an adapter swallowed the cancellation (cancel.no-tool, cancel.no-model-call)."""
        if self._task and self._task.cancelling() > self._cancellations:
            raise asyncio.CancelledError


def _model_failure(error: Exception) -> Failure:
    return Failure(describe(error), isinstance(error, ModelOutputValidationError), error)
