"""The agent's model: an adapter that asks the harness, or the runtime's own over the provider."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import nemoir_runtime as runtime

from .confinement import set_variables
from .link import Fields, UnsupportedError
from .runs import Runs

# Unlike the ids that the runtime makes up for calls that have none.
_CALL_IDS = (f"id_{number}" for number in count())
_FIELDS_OF_SPEC = (
    *("api", "temperature", "max_tokens"),
    *("structured_outputs", "reasoning", "reasoning_effort"),
)


def build_model(job: Fields, provider_url: str, runs: Runs) -> Any:
    """What the job's agent gets as its `model`."""

    def named(name: str) -> Any:
        if "provider" in job:
            return _configured(f"openai/{name or 'scripted'}", job["provider"], provider_url)
        if manner := job.get("host_code", {}).get("model"):
            return _MANNERS[manner](name, runs)
        if described := job.get("archive", {}).get("model"):
            return _DescribedModel(name, runs, described)
        return (_Model if name == "unstreamed" else _StreamingModel)(name, runs)

    if (adapters := job["adapters"]) is None:
        return named("")
    stages = {stage: named(name) for stage, name in adapters["stages"].items()}
    return runtime.ModelRouter(named(adapters["default"]), stages)


def _configured(name: str, provider: Fields, url: str) -> Any:
    # The URL stands in one place only, so a runtime that ignores that place finds none.
    places = {provider["url_as"]: url, provider["key_as"]: "scripted-key"}
    variables = {key: places.pop(key) for key in list(places) if key.isupper()}
    set_variables(variables | provider["environment"])
    given_as, settings = provider["given_as"], provider["settings"] | places
    if given_as == "name":
        return name
    if given_as == "spec":
        own = {key: settings.pop(key) for key in _FIELDS_OF_SPEC if key in settings}
        return runtime.ModelSpec(name, **own, extra=settings)
    mapping = {"name": name, **settings}
    if given_as == "mapping":
        return mapping
    is_responses = settings.get("api") == "responses"
    kind = runtime.OpenAIResponsesModelAdapter if is_responses else runtime.LiteLLMModelAdapter
    return _WrappedModel(kind(mapping), provider["more_messages"])


class _WrappedModel:
    """Streams the whole replies of the runtime's adapter, and so shows their reasoning."""

    def __init__(self, adapter: Any, more_messages: list[Fields]) -> None:
        self._adapter, self._more = adapter, tuple(more_messages)

    async def complete(self, request: Any) -> Any:
        longer = replace(request, messages=(*request.messages, *self._more))
        return await self._adapter.complete(longer)

    async def stream(self, request: Any) -> AsyncIterator[Any]:
        response = await self.complete(request)
        if response.reasoning:
            yield runtime.ModelStreamChunk("delta", "reasoning", response.reasoning)
        yield runtime.ModelStreamChunk("completed", response=response)


class _Model:
    def __init__(self, name: str, runs: Runs) -> None:
        self.name, self._runs = name, runs

    async def complete(self, request: Any) -> Any:
        run, answer = self._runs.current, await self._ask(request)
        await run.cancel_if_asked(answer)
        return _response(answer)

    async def _ask(self, request: Any) -> Fields:
        run = self._runs.current
        run.stage = request.stage_id
        functions = [tool["function"] for tool in request.tools if tool["type"] == "function"]
        return await run.harness.ask(
            "model",
            stage=request.stage_id,
            adapter=self.name,
            messages=request.messages,
            tools=[function["name"] for function in functions],
            tool_schemas={
                function["name"]: {
                    "description": function.get("description") or "",
                    "parameters": function.get("parameters") or {},
                }
                for function in functions
            },
        )


class _StreamingModel(_Model):
    async def stream(self, request: Any) -> AsyncIterator[Any]:
        if not self._runs.current.is_watched:
            raise RuntimeError("the runtime asked for a stream that nobody reads")
        run, answer = self._runs.current, await self._ask(request)
        deltas = [runtime.ModelStreamChunk("delta", **piece) for piece in answer["stream"]]
        run.closing |= answer["cancel"] == "close"
        if deltas:
            yield deltas[0]
        await run.cancel_if_asked(answer)
        for delta in deltas[1:]:
            yield delta
        yield runtime.ModelStreamChunk("completed", response=_response(answer))


class _UnfinishedModel(_StreamingModel):
    """Its stream ends with no `completed` chunk where the script has an unreadable reply."""

    async def stream(self, request: Any) -> AsyncIterator[Any]:
        with suppress(runtime.ModelOutputValidationError):
            async for chunk in super().stream(request):
                yield chunk


class _DiscreetModel(_StreamingModel):
    """Gives its reasoning only to a request that asks for it."""

    async def stream(self, request: Any) -> AsyncIterator[Any]:
        async for chunk in super().stream(request):
            if chunk.channel != "reasoning" or request.options["reasoning"] == "raw":
                yield chunk


class _ThinkingModel(_DiscreetModel):
    reasoning = "raw"


_MANNERS: Fields = {
    "missing": lambda name, runs: None,
    "unfinished": _UnfinishedModel,
    "discreet": _DiscreetModel,
    "thinking": _ThinkingModel,
}


class _DescribedModel(_StreamingModel, dict[str, object]):
    """Also a mapping of settings, which is what the recorder of a deployed app is given."""

    def __init__(self, name: str, runs: Runs, settings: Fields) -> None:
        super().__init__(name, runs)
        self.update(settings)


def _response(answer: Fields) -> Any:
    if (error := answer.get("error")) is not None:
        malformed = answer["malformed"]
        raise (runtime.ModelOutputValidationError if malformed else runtime.ModelProviderError)(
            error
        )
    if not all(isinstance(call["args"], dict) for call in answer["calls"]):
        raise UnsupportedError("the arguments of a native call can only be an object")
    calls = tuple(
        runtime.ModelToolCall(call.get("id") or next(_CALL_IDS), call["tool"], call["args"])
        for call in answer["calls"]
    )
    thought = "".join(part["text"] for part in answer["stream"] if part["channel"] == "reasoning")
    return runtime.ModelResponse(answer["text"] or None, calls, thought or None)
