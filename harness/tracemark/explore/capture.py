"""Noting what a real model and real tools answer, and making a case of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from inspect import isawaitable
from typing import Any

from tracemark._support.surrogates import well_formed
from tracemark._support.values import Json, JsonObject
from tracemark.errors import ModelOutputValidationError
from tracemark.explore.entries import ListedAnswers, reply_entry, result_entry
from tracemark.explore.recording import Recorder, Recording
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.protocol.exchange import Delta, Failure, ModelRequest, Reply
from tracemark.protocol.jobs import Answer
from tracemark.runtime.adapters import ModelRouter, Tool
from tracemark.runtime.conversion import as_piece, as_reply, as_result, describe


class Capture:
    """Wraps the model and the tools of one `WorkflowAgent`, which then runs once."""

    def __init__(self) -> None:
        self._answers = ListedAnswers()
        self._mocks: JsonObject = {}

    def model(self, adapter: Any) -> Any:
        """`adapter`, or a router of adapters, with each reply noted."""
        if isinstance(adapter, ModelRouter):
            stages = {stage: self.model(own) for stage, own in adapter.stages.items()}
            return ModelRouter(self.model(adapter.default), stages)
        wrapper = _NotedStream if hasattr(adapter, "stream") else _NotedModel
        return wrapper(adapter, self._answers)

    def tools(self, tools: Sequence[Tool]) -> list[Tool]:
        """`tools`, with each result noted."""
        return list(map(self._tool, tools))

    def replay(self, base: JsonObject) -> Recording:
        """The reference's run on the noted answers. `base` has the workflow, inputs and options."""
        given: JsonObject = {
            key: value for key, value in (base | {"tools": self._mocks}).items() if value
        }
        return Recorder(given).run(self._answers)

    def _tool(self, tool: Tool) -> Tool:
        params = tool.spec().params
        fixed = required_params(CATALOG.get(tool.capability, {}))
        own = {name: kind for name, kind in params.items() if name not in fixed}
        # A mock takes the catalog's optional parameters anyway.
        own = {k: v for k, v in own.items() if CATALOG.get(tool.capability, {}).get(k) != v}
        self._mocks[tool.name] = {"capability": tool.capability, **({"params": own} if own else {})}
        noted = self._answers.results[tool.name]

        async def handler(**args: Json) -> Json:
            try:
                given = tool.handler(**args)
                result = as_result(await given if isawaitable(given) else given)
            except Exception as error:
                noted.append(result_entry(Failure(describe(error))))
                raise
            noted.append(result_entry(result))
            return result

        return replace(tool, handler=handler, params=params)


class _NotedModel:
    def __init__(self, adapter: Any, answers: ListedAnswers) -> None:
        self._adapter, self._answers = adapter, answers

    async def complete(self, request: ModelRequest) -> Reply:
        try:
            reply = as_reply(await self._adapter.complete(request))
        except Exception as error:
            self._note(request, Answer(_failure(error)))
            raise
        self._note(request, Answer(reply))
        return reply

    def _note(self, request: ModelRequest, answer: Answer) -> None:
        self._answers.replies[request.stage].append(reply_entry(answer))


class _NotedStream(_NotedModel):
    async def stream(self, request: ModelRequest) -> AsyncIterator[Delta | Reply]:
        pieces: list[Delta] = []
        # What stands if the runtime stops reading, as its repetition guard does.
        ending: Reply | Failure = Reply(finish="interrupt")
        try:
            async with AsyncExitStack() as stack:
                source = aiter(self._adapter.stream(request))
                if close := getattr(source, "aclose", None):
                    stack.push_async_callback(close)
                async for item in source:
                    if isinstance(piece := as_piece(item), Delta):
                        pieces.append(piece)
                    else:
                        ending = piece
                    yield piece
                ending = Failure("the stream ended before the reply did", malformed=True)
        except Exception as error:
            ending = _failure(error)
            raise
        finally:
            self._note(request, Answer(ending, tuple(pieces)))


def _failure(error: Exception) -> Failure:
    text = well_formed(str(error)) or type(error).__name__
    return Failure(text, malformed=isinstance(error, ModelOutputValidationError))
