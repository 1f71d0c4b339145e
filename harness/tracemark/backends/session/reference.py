"""Session cases on `WebLLMSession`."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import TypeVar

from tracemark._support.values import Json, JsonObject
from tracemark.kinds.session.driver import (
    CANCEL_AFTER_SECONDS,
    MESSAGES,
    Cancelled,
    Completion,
    Load,
    Probe,
)
from tracemark.kinds.session.steps import Ask, FitQuestion, Retry
from tracemark.lab.devices import Device, assess_fit
from tracemark.lab.load_failures import ModelLoadError
from tracemark.lab.model_cache import Deletions
from tracemark.lab.page import LabPage
from tracemark.lab.records import ModelRecord
from tracemark.lab.session import WebLLMSession
from tracemark.lab.sources import ModelSource
from tracemark.protocol.exchange import ActionProtocol, Generation, Reply, ToolSpec

Value = TypeVar("Value")


@dataclass(frozen=True)
class _Request:
    messages: list[JsonObject]
    output_schema: JsonObject | None
    generation: Generation
    stage: str = "S"
    tools: Sequence[ToolSpec] = ()
    protocol: ActionProtocol = "envelope"


class ReferenceDriver:
    """The `SessionDriver` of `WebLLMSession`."""

    def __init__(self, page: LabPage) -> None:
        self._page = page
        self._progress: list[float] = []

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        # On a given page it holds nothing that the page's reload does not end.
        self._session = WebLLMSession(
            load=False,
            records=records,
            sources=sources,
            steered=True,
            on_progress=lambda progress: self._progress.append(progress.fraction),
            page=self._page,
        )

    async def load(self, model: str, retry: Retry | None) -> Load:
        self._progress, error = [], None
        try:
            retry = retry or Retry(model=model)
            await self._session.load(
                model, clean_cache=retry.clean_cache, fresh_worker=retry.fresh_worker
            )
        except ModelLoadError as raised:
            error = str(raised)
        if failure := self._session.last_failure:
            return Load(error, self._progress, failure.phase, failure.url, failure.corrupt_cache)
        return Load(error, self._progress)

    async def delete(self, model: str) -> None:
        await self._session.delete(model)

    async def delete_all(self) -> Deletions:
        return await self._session.delete_all()

    async def look(self) -> tuple[str | None, list[str]]:
        return self._session.model, await self._session.cached()

    async def catalog(self) -> list[str]:
        return list(await self._session.catalog())

    async def probe(self) -> Probe:
        device = await self._session.device()
        return Probe(device.adapter, "shader-f16" in device.features, device.max_buffer_bytes)

    async def fit(self, question: FitQuestion) -> str:
        given = question.device
        features = ["shader-f16"] if given.f16 else []
        sizes = given.buffer_mb * 2**20, given.storage_mb * 2**20
        device = Device("described", given.software, features, *sizes)
        record = (await self._session.catalog())[question.model]
        return assess_fit(record, device, cached=question.cached).category

    async def ask(self, ask: Ask) -> Completion:
        request = _Request(MESSAGES, ask.output_schema, Generation(**ask.generation))
        pieces: list[str] = []

        async def read() -> Completion:
            async with aclosing(self._session.stream(request)) as stream:
                while not isinstance(piece := await anext(stream), Reply):
                    pieces.append(piece.text)
                    if ask.cancel == "first-piece":
                        task.cancel()
            return Completion(piece.text, pieces, piece.finish != "stop")

        task = asyncio.create_task(read())
        if ask.cancel == "at-start":
            await asyncio.sleep(0)
        if ask.cancel in ("before", "at-start"):
            task.cancel()
        return await _outcome(task)

    async def call(self, capability: str, args: JsonObject, workflow: str, cancel: bool) -> Json:
        tool = next(tool for tool in self._session.tools(workflow) if tool.capability == capability)
        task: asyncio.Task[Json] = asyncio.create_task(tool.handler(**args))
        if cancel:
            asyncio.get_running_loop().call_later(CANCEL_AFTER_SECONDS, task.cancel)
        return await _outcome(task)


async def _outcome(task: asyncio.Task[Value]) -> Value:
    # Awaiting the task itself would mix its cancellation up with that of the whole case.
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
    if task.cancelled():
        raise Cancelled
    return task.result()
