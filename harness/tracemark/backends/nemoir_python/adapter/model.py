"""The agent's model: an adapter that asks the harness, or the runtime's own over the provider."""

import os
from collections.abc import AsyncIterator
from itertools import count
from typing import Any

import nemoir_runtime as runtime

from .link import Fields, UnsupportedError
from .runs import Runs

# Unlike the ids that the runtime makes up for calls that have none.
_CALL_IDS = (f"id_{number}" for number in count())
_FIELDS_OF_SPEC = ("api", "temperature", "max_tokens", "structured_outputs", "reasoning")


def build_model(job: Fields, provider_url: str, runs: Runs) -> Any:
    """What the job's agent gets as its `model`."""

    def named(name: str) -> Any:
        if "provider" in job:
            return _configured(f"openai/{name or 'scripted'}", job["provider"], provider_url)
        if described := job.get("archive", {}).get("model"):
            return _DescribedModel(name, runs, described)
        return (_Model if name == "unstreamed" else _StreamingModel)(name, runs)

    if (adapters := job["adapters"]) is None:
        return named("")
    stages = {stage: named(name) for stage, name in adapters["stages"].items()}
    return runtime.ModelRouter(named(adapters["default"]), stages)


def _configured(name: str, provider: Fields, url: str) -> Any:
    given_as = provider["given_as"]
    # Where the configuration names the URL, a runtime that ignores it finds none.
    environment = {"OPENAI_API_BASE": url, "OPENAI_API_KEY": "scripted-key"}
    for variable, value in environment.items():
        os.environ.pop(variable, None)
        if given_as == "name":
            os.environ[variable] = value
    if given_as == "name":
        return name
    settings = provider["settings"] | {"api_base": url, "api_key": "scripted-key"}
    if given_as == "mapping":
        return {"name": name, **settings}
    own = {key: settings.pop(key) for key in _FIELDS_OF_SPEC if key in settings}
    return runtime.ModelSpec(name, **own, extra=settings)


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
        run, answer = self._runs.current, await self._ask(request)
        deltas = [runtime.ModelStreamChunk("delta", **piece) for piece in answer["stream"]]
        run.closing |= answer["cancel"] == "close"
        if deltas:
            yield deltas[0]
        await run.cancel_if_asked(answer)
        for delta in deltas[1:]:
            yield delta
        yield runtime.ModelStreamChunk("completed", response=_response(answer))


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
