"""Session cases on `WebLLMSession`."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import TypeVar

from tracemark._support.values import Json, JsonObject
from tracemark.kinds.session.driver import (
    MESSAGES,
    Advice,
    Cancelled,
    Completion,
    Load,
    Look,
    Probe,
    ToolCall,
)
from tracemark.kinds.session.steps import Ask, FitQuestion, Loading
from tracemark.lab.devices import MB, SMALL_MB, Device, assess_fit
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

    worker = "session/reference-worker"

    def __init__(self, page: LabPage) -> None:
        self._page = page
        self._on_progress: Callable[[float], object]

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        # On a given page it holds nothing that the page's reload does not end.
        self._session = WebLLMSession(
            load=False,
            records=records,
            sources=sources,
            steered=True,
            on_progress=lambda progress: self._on_progress(progress.fraction),
            page=self._page,
        )

    async def load(self, loading: Loading) -> Load:
        session, progress, error = self._session, [], None

        def on_progress(fraction: float) -> None:
            progress.append(fraction)
            if loading.cancel:
                task.cancel()

        async def load_earlier() -> None:
            if loading.during:
                with suppress(ModelLoadError):
                    await session.load(loading.during)

        self._on_progress = on_progress
        clean, fresh = loading.clean_cache, loading.fresh_worker
        earlier = asyncio.create_task(load_earlier())
        task = asyncio.create_task(
            session.load(loading.model, clean_cache=clean, fresh_worker=fresh)
        )
        if loading.cancel == "before":
            task.cancel()
        try:
            await _outcome(task)
        except (ModelLoadError, Cancelled) as raised:
            error = str(raised)
        finally:
            earlier.cancel()
        if failure := session.last_failure:
            return Load(error, progress, failure.phase, failure.url, failure.corrupt_cache)
        return Load(error, progress)

    async def close(self) -> None:
        async with self._session:
            pass

    async def delete(self, model: str) -> None:
        await self._session.delete(model)

    async def delete_all(self) -> Deletions:
        return await self._session.delete_all()

    async def look(self) -> Look:
        model, failure = self._session.model, self._session.last_failure
        return Look(model, model, failure.model if failure else None, await self._session.cached())

    async def catalog(self) -> list[str]:
        return list(await self._session.catalog())

    async def probe(self) -> Probe:
        device = await self._session.device()
        return Probe(device.adapter, "shader-f16" in device.features, device.max_buffer_bytes)

    async def fit(self, question: FitQuestion) -> Advice:
        given = question.device
        features = ["shader-f16"] if given.f16 else []
        sizes = given.buffer_mb * MB, given.storage_mb * MB
        device = Device("described", given.software, features, *sizes)
        record = (await self._session.catalog())[question.model]
        fit = assess_fit(record, device, cached=question.cached)
        stated = (fit.vram_mb or 0, SMALL_MB, given.buffer_mb, given.storage_mb)
        sizes_mb = [*stated, record.get("buffer_size_required_bytes", 0) / MB]
        return Advice({"category": fit.category}, fit.reason, [size * MB for size in sizes_mb])

    async def ask(self, ask: Ask) -> Completion:
        request = _Request(MESSAGES, ask.output_schema, Generation(**ask.generation))
        pieces: list[str] = []

        async def read() -> Completion:
            if ask.whole:
                reply = await self._session.complete(request)
                return Completion(reply.text, [], reply.finish != "stop")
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

    async def call(self, call: ToolCall) -> Json:
        tools = self._session.tools(call.workflow)
        tool = next(tool for tool in tools if tool.capability == call.capability)
        self._calling: asyncio.Task[Json] = asyncio.create_task(tool.handler(**call.args))
        if call.is_cancelled:
            self._calling.cancel()
        return await _outcome(self._calling)

    async def cancel_call(self) -> None:
        self._calling.cancel()


async def _outcome(task: asyncio.Task[Value]) -> Value:
    # Awaiting the task itself would mix its cancellation up with that of the whole case.
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
        # After a timeout it fails with the browser, which asyncio would print if nobody looked.
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
    if task.cancelled():
        raise Cancelled("it was cancelled")
    return task.result()
