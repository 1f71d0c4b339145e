"""`OpenAIModel`: a model adapter for OpenAI, and for any server with its Chat Completions API."""

import os
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing
from typing import TYPE_CHECKING, Any

from tracemark._support.values import Json, JsonObject
from tracemark.errors import ModelProviderError, SetupError
from tracemark.protocol.exchange import Delta, ModelRequest, Reply, ToolCall
from tracemark.runtime.finish_reasons import finish_of
from tracemark.runtime.openai_requests import chat_request
from tracemark.runtime.streamed_calls import StreamedCalls

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.chat import ChatCompletionChunk
    from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

# Reasoning models refuse these.
_SAMPLING = ("temperature", "frequency_penalty", "presence_penalty")


class OpenAIModel:
    """A streaming adapter for `WorkflowAgent`. For an agent, use `CompletionDriver(model.text)`.

    `base_url` and `api_key` default to `OPENAI_BASE_URL` and `OPENAI_API_KEY`; another server than
    OpenAI's may need no key. Each request opens its own connection, so that the model works in any
    event loop and needs no closing; give a `client` to use its connections and settings instead.
    `params` go into each request over the run's own, and None leaves one out.

    Raises `SetupError` without the `openai` package, or without a key for OpenAI.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        client: "AsyncOpenAI | None" = None,
        **params: Json,
    ) -> None:
        try:
            import openai  # noqa: F401 (slow to import, so not before a model is made)
        except ImportError:
            hint = "pip install 'tracemark[openai]'"
            raise SetupError("OpenAIModel needs the openai package", hint=hint) from None
        if client and (base_url or api_key):
            raise TypeError("give either a client, or base_url and api_key")
        self.name = name
        self._base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._api_key = api_key or os.environ.get("OPENAI_API_KEY")
        self._client, self._params = client, params
        if not (client or self._base_url or self._api_key):
            raise SetupError("OpenAI needs a key", hint="set OPENAI_API_KEY, or give a base URL")
        if not (self._base_url or "http://").lower().startswith(("http://", "https://")):
            raise SetupError("a base URL starts with http:// or https://")

    async def complete(self, request: ModelRequest) -> Reply:
        """The whole reply. Raises `ModelProviderError` if the server fails."""
        return await _whole(self.stream(request))

    def stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply]:
        """Deltas and then the whole reply. Raises `ModelProviderError` if the server fails."""
        return self._stream(*chat_request(request))

    async def text(self, prompt: str) -> str:
        """The answer to one prompt. Raises `ModelProviderError` unless it is a whole one."""
        reply = await _whole(self._stream({"messages": [{"role": "user", "content": prompt}]}, {}))
        if reply.finish != "stop":
            raise ModelProviderError(f"the reply is not whole: its finish is {reply.finish}")
        return reply.text

    async def _stream(
        self, body: JsonObject, tool_names: dict[str, str]
    ) -> AsyncGenerator[Delta | Reply]:
        import openai

        texts, heard, finish, refused = list[str](), StreamedCalls(), "", False
        try:
            async with AsyncExitStack() as stack:
                client = self._client or await stack.enter_async_context(
                    openai.AsyncOpenAI(base_url=self._base_url, api_key=self._api_key or "none")
                )
                async for chunk in await stack.enter_async_context(await self._ask(client, body)):
                    for choice in (chunk.choices or ())[:1]:
                        finish = choice.finish_reason or finish
                        if (delta := choice.delta) is None:
                            continue
                        extra = delta.model_extra or {}
                        thought = extra.get("reasoning_content") or extra.get("reasoning")
                        if isinstance(thought, str) and thought:
                            yield Delta(thought, "reasoning")
                        refused = refused or bool(delta.refusal)
                        if text := delta.content or delta.refusal:
                            texts.append(text)
                            yield Delta(text)
                        for part in delta.tool_calls or ():
                            _add_fragment(heard, part)
        except Exception as error:  # In mid-stream the SDK lets its HTTP client's errors through.
            cause = f" ({error.__cause__})" if str(error.__cause__ or "") else ""
            raise ModelProviderError(f"{type(error).__name__}: {error}{cause}") from error
        ending = finish_of("refusal" if refused else finish)
        calls = [
            ToolCall(tool_names.get(c.name, c.name), None, c.id, c.arguments) for c in heard.calls
        ]
        yield Reply("".join(texts), calls, ending)

    async def _ask(
        self, client: "AsyncOpenAI", body: JsonObject
    ) -> "AsyncStream[ChatCompletionChunk]":
        import openai

        while True:
            given: dict[str, Any] = {
                k: v for k, v in (body | self._params).items() if v is not None
            }
            try:
                # As `extra_body`, the SDK also passes on what only other servers know.
                return await client.chat.completions.create(
                    model=self.name, messages=given.pop("messages"), stream=True, extra_body=given
                )
            except openai.BadRequestError as error:
                is_unsupported = error.code in ("unsupported_parameter", "unsupported_value")
                if not (is_unsupported and error.param in _SAMPLING and error.param in given):
                    raise
                if self._params.get(error.param) is not None:
                    raise
                self._params[error.param] = None


def _add_fragment(calls: StreamedCalls, part: "ChoiceDeltaToolCall") -> None:
    name, arguments = (part.function.name, part.function.arguments) if part.function else ("", "")
    calls.add(part.index, part.id or "", name or "", arguments or "")


async def _whole(stream: AsyncGenerator[Delta | Reply]) -> Reply:
    async with aclosing(stream):
        return [item async for item in stream if isinstance(item, Reply)][-1]
