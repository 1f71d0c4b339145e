"""What a session case needs of the runtime that it tests."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tracemark._support.values import Json, JsonObject
from tracemark.errors import TracemarkError
from tracemark.kinds.session.steps import Ask, FitQuestion, Retry
from tracemark.lab.model_cache import Sweep
from tracemark.lab.sources import ModelSource

MESSAGES = [{"role": "user", "content": "Answer."}]
CANCEL_AFTER_SECONDS = 0.3


class Cancelled(TracemarkError):
    """The step ended by the cancellation that it asked for."""


class Load(NamedTuple):
    error: str | None
    progress: list[float]
    phase: str | None = None
    url: str | None = None
    corrupt_cache: bool | None = None


class Completion(NamedTuple):
    text: str
    pieces: list[str]
    marked_cut: bool
    """Whether the adapter says that the reply did not end by itself."""


class Probe(NamedTuple):
    adapter: str | None
    f16: bool | None
    buffer_bytes: int | None


class SessionDriver(Protocol):
    """A step that the runtime refuses raises a `TracemarkError`."""

    async def open(self, records: Sequence[JsonObject], sources: Sequence[ModelSource]) -> None: ...

    async def load(self, model: str, retry: Retry | None) -> Load: ...

    async def delete(self, model: str) -> None: ...

    async def delete_all(self) -> Sweep: ...

    async def look(self) -> tuple[str | None, list[str]]:
        """The loaded model, and the cached ones."""

    async def catalog(self) -> list[str]: ...

    async def probe(self) -> Probe: ...

    async def fit(self, question: FitQuestion) -> str: ...

    async def ask(self, ask: Ask) -> Completion: ...

    async def call(
        self, capability: str, args: JsonObject, workflow: str, cancel: bool
    ) -> Json: ...
