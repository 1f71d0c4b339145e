"""A real model, in the browser or on a server, for a harness that has no event loop."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from tracemark.backends.base import BackendFault
from tracemark.errors import ModelProviderError
from tracemark.lab.session import WebLLMSession
from tracemark.protocol.exchange import Delta, Failure, ModelRequest, Reply
from tracemark.protocol.jobs import Answer
from tracemark.runtime.openai_model import OpenAIModel

_T = TypeVar("_T")


@dataclass(frozen=True)
class Completion:
    """`tokens` is how many the engine counted, or else how many pieces it sent."""

    answer: Answer
    tokens: int = 0


class Model(Protocol):
    """What answers the requests of a live run."""

    def say(
        self, request: ModelRequest, hear: Callable[[str], object], seconds: float
    ) -> Completion:
        """Answer freely within `seconds`. `hear` gets each piece as it is said."""


class _StreamedModel:
    """A `Model` that runs a streaming adapter in an event loop of its own."""

    def __init__(self, stream: Callable[[ModelRequest], AsyncGenerator[Delta | Reply]]) -> None:
        self._stream = stream
        self._runner = asyncio.Runner()
        self._stack: AsyncExitStack | None = None
        self._waiting: asyncio.Task[Any] | None = None

    def say(
        self, request: ModelRequest, hear: Callable[[str], object], seconds: float
    ) -> Completion:
        try:
            return self._wait(asyncio.wait_for(self._listen(request, hear), seconds))
        except TimeoutError:
            cause = "the model did not finish in time; --timeout sets the limit"
            raise BackendFault("timeout", cause) from None

    def interrupt(self) -> None:
        """From any thread: have a `start` or `say` under way raise `CancelledError`."""
        if task := self._waiting:
            task.get_loop().call_soon_threadsafe(task.cancel)

    def close(self) -> None:
        """Stop the model, and its event loop."""
        # After Ctrl-C the browser may be gone already, which Playwright takes as an error.
        self._runner.get_loop().set_exception_handler(lambda loop, context: None)
        with suppress(Exception):
            if self._stack:
                self._runner.run(self._stack.aclose())
        self._runner.close()

    def _wait(self, step: Awaitable[_T]) -> _T:
        async def known() -> _T:
            self._waiting = asyncio.current_task()
            try:
                return await step
            finally:
                self._waiting = None

        return self._runner.run(known())

    async def _listen(self, request: ModelRequest, hear: Callable[[str], object]) -> Completion:
        pieces: list[Delta] = []
        try:
            async with aclosing(self._stream(request)) as stream:
                async for item in stream:
                    if isinstance(item, Reply):
                        finish = item.finish
                    elif item.channel == "assistant":
                        pieces.append(item)
                        hear(item.text)
        except ModelProviderError as error:
            return Completion(Answer(Failure(str(error)), tuple(pieces)))
        # The runtime's adapter knows a reply by its pieces alone.
        reply = Reply("".join(piece.text for piece in pieces), finish=finish)
        return Completion(Answer(reply, tuple(pieces)), self._tokens(len(pieces)))

    def _tokens(self, pieces: int) -> int:
        return pieces


class BrowserModel(_StreamedModel):
    """WebLLM's model. `session` is entered when it is first needed."""

    def __init__(self, session: WebLLMSession) -> None:
        super().__init__(session.stream)
        self.session = session

    @property
    def name(self) -> str:
        """The model's id, which is known once it has started."""
        return self.session.model or ""

    def start(self) -> str:
        """Load the model unless it is loaded, and say what runs where."""
        if self._stack is None:
            stack = AsyncExitStack()
            self._wait(stack.enter_async_context(self.session))
            self._stack = stack
        return f"{self.session.model} on {self.session.page.browser.adapter}"

    def _tokens(self, pieces: int) -> int:
        usage = self.session.last_usage
        return usage.completion_tokens if usage else pieces


class ServedModel(_StreamedModel):
    """A model behind the Chat Completions API."""

    def __init__(self, model: OpenAIModel) -> None:
        super().__init__(model.stream)
        self.name = model.name

    def start(self) -> str:
        """Say what runs where. The server's URL is left out, since reports are shared."""
        return f"{self.name} over Chat Completions"
