"""What a session case needs of the runtime that it tests."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tracemark._support.values import Json, JsonObject
from tracemark.errors import TracemarkError
from tracemark.kinds.session.steps import Ask, FitQuestion, Retry
from tracemark.lab.model_cache import Deletions
from tracemark.lab.records import ModelRecord
from tracemark.lab.sources import ModelSource

MESSAGES: list[JsonObject] = [{"role": "user", "content": "Answer."}]
CANCEL_AFTER_SECONDS = 0.3


class Cancelled(TracemarkError):
    """The step ended by the cancellation that it asked for."""


class Load(NamedTuple):
    """What the runtime says of a load, and of its last failure."""

    error: str | None
    progress: list[float]
    phase: str | None = None
    url: str | None = None
    corrupt_cache: bool | None = None


class Completion(NamedTuple):
    """A reply, and the pieces in which it was streamed."""

    text: str
    pieces: list[str]
    marked_cut: bool
    """Whether the adapter says that the reply did not end by itself."""


class Probe(NamedTuple):
    """What the runtime says of the device."""

    adapter: str | None
    f16: bool | None
    buffer_bytes: int | None


class SessionDriver(Protocol):
    """The runtime under test. A step that it refuses raises a `TracemarkError`."""

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        """Start a new session that also offers these models."""

    async def load(self, model: str, retry: Retry | None) -> Load:
        """Load a model, or with `retry` try it again."""

    async def delete(self, model: str) -> None:
        """Delete a model's cached files."""

    async def delete_all(self) -> Deletions:
        """Delete every model's cached files."""

    async def look(self) -> tuple[str | None, list[str]]:
        """The loaded model, and the cached ones."""

    async def catalog(self) -> list[str]:
        """The ids of the models on offer."""

    async def probe(self) -> Probe:
        """Describe the device."""

    async def fit(self, question: FitQuestion) -> str:
        """The class of a model on the described device."""

    async def ask(self, ask: Ask) -> Completion:
        """Request a reply. Raises `Cancelled` if the cancellation in `ask` ends it."""

    async def call(self, capability: str, args: JsonObject, workflow: str, cancel: bool) -> Json:
        """Call a browser tool. Raises `Cancelled` if `cancel` ends it."""
