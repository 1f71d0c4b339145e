"""What a session case needs of the runtime that it tests."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from tracemark._support.values import Json, JsonObject
from tracemark.errors import TracemarkError
from tracemark.kinds.session.app_steps import Configuration
from tracemark.kinds.session.steps import Ask, FitQuestion, Loading
from tracemark.lab.model_cache import Deletions
from tracemark.lab.records import ModelRecord
from tracemark.lab.sources import ModelSource

MESSAGES: list[JsonObject] = [{"role": "user", "content": "Answer."}]


class Cancelled(TracemarkError):
    """The step ended by the cancellation that it asked for."""


class RefusedBeforeApproval(TracemarkError):
    """A tool refused its arguments before any policy could show them to the user."""


class ToolCall(NamedTuple):
    """A call of a browser tool."""

    capability: str
    args: JsonObject
    workflow: str = "W"
    is_cancelled: bool = False
    input_source: str | None = None


class Look(NamedTuple):
    """The model that is ready, the one that the session names, and that of its last failure."""

    loaded: str | None
    current: str | None
    failed: str | None
    cached: list[str]


class Advice(NamedTuple):
    """An answer's fields, its words for the user, and the sizes in bytes that they may state."""

    fields: JsonObject
    text: str
    sizes: list[float]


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

    #: The entry in `browser-lab/src` of the engine's worker.
    worker: str

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        """Start a new session that also offers these models."""

    async def load(self, loading: Loading) -> Load:
        """Load a model. A load that is cancelled has an error."""

    async def close(self) -> None:
        """End the session, which can then be used again."""

    async def delete(self, model: str) -> None:
        """Delete a model's cached files."""

    async def delete_all(self) -> Deletions:
        """Delete every model's cached files."""

    async def look(self) -> Look:
        """What the session holds."""

    async def catalog(self) -> list[str]:
        """The ids of the models on offer."""

    async def probe(self) -> Probe:
        """Describe the device."""

    async def fit(self, question: FitQuestion) -> Advice:
        """The `category` of a model on the described device."""

    async def ask(self, ask: Ask) -> Completion:
        """Request a reply. Raises `Cancelled` if the cancellation in `ask` ends it."""

    async def call(self, call: ToolCall) -> Json:
        """Call a browser tool. Raises `Cancelled` if a cancellation ends it."""

    async def cancel_call(self) -> None:
        """Cancel the call that is under way."""


@runtime_checkable
class AppDriver(SessionDriver, Protocol):
    """A runtime with the feature `in-app`. What it returns are the fields of a step's event."""

    async def configure(self, configuration: Configuration) -> None:
        """Start a new session on the same models."""

    async def inspect(self) -> JsonObject:
        """Describe the browser."""

    async def advise(self, model: str) -> Advice:
        """Whether there is room for a model."""

    async def diagnose(self, error: str) -> JsonObject:
        """Classify a load's error."""

    async def can_download(self) -> bool:
        """Whether the runtime offers to save an archive."""

    async def download(self, archive: bytes, name: str) -> None:
        """Hand an archive to the user."""
