"""What passes between the harness and a backend, whatever the transport."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias

from typing_extensions import TypeVar

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.details import Details
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, Delta, Failure, ModelRequest, Reply
from tracemark.protocol.job_bodies import JobBody

Phase: TypeAlias = Literal["compile", "import", "construct", "run"]
Status: TypeAlias = Literal["completed", "failed", "cancelled", "rejected", "accepted"]
CancelBy: TypeAlias = Literal["signal", "close"]
Body = TypeVar("Body", bound=JobBody, default=JobBody, covariant=True)


@dataclass(frozen=True)
class Mode:
    """One way to drive a backend, such as streamed or not. A case runs in each that can run it."""

    name: str = ""
    # Those of the backend's features that this mode does not have.
    lacks: frozenset[str] = frozenset()
    # False if the caller gets no events. The checks that read them are left to the other modes.
    events: bool = True
    # Each workflow case runs three times on one agent: alone, and then twice at once.
    reuses_agent: bool = False


@dataclass(frozen=True, eq=False)
class BackendInfo:
    """What a backend says of itself. `protocol` serves the jobs that set none."""

    name: str
    version: str
    features: frozenset[str]
    protocol: ActionProtocol = "native"
    modes: tuple[Mode, ...] = (Mode(),)


@dataclass(frozen=True, eq=False)
class Job(Generic[Body]):
    """All that a backend learns of a case: neither its script nor its expectations."""

    kind: str
    body: Body
    mode: str = ""
    # Words that stand for this run's own places. The backend sees the places, and we the words.
    placeholders: Mapping[str, str] = field(default_factory=dict)
    # Added to the time limit, for a job that may first have to load much.
    extra_seconds: float = 0.0


@dataclass(slots=True)
class Outcome:
    """How a job ended. `accepted` ends a job that was only to be compiled and loaded."""

    status: Status
    output: Json = None
    error: str = ""
    message: str = ""
    phase: Phase = "run"
    ir: JsonObject | None = None
    details: Details | None = None

    def fields(self) -> dict[str, Any]:
        """Its fields by name, not copied."""
        return {part.name: getattr(self, part.name) for part in fields(self)}


class Answer(NamedTuple):
    """A model's answer, and the pieces in which it arrives first if it is streamed."""

    reply: Reply | Failure
    stream: tuple[Delta, ...] = ()


class Harness(Protocol):
    """The harness as a running job sees it."""

    # Set while the latest answer carries a cancellation. It lands before the answer is handed
    # to the runtime, or after the first piece of a stream.
    cancel: CancelBy | None

    def emit(self, event: Event, /) -> object:
        """Report an event, before the request that follows it."""

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        """Ask for the next reply. `adapter` names the adapter that the request was routed to."""

    def tool(self, name: str, args: Json) -> Json | Failure:
        """Call a mock."""

    def validate(self, stage: str, output: Json) -> str | None:
        """Ask a stage's validator. None accepts the output, and text is the objection."""


class LoopHarness(Harness, Protocol):
    """The harness as a loop job sees it."""

    def approve(self, tool: str, args: Json) -> bool:
        """Ask the person whether this call may be made."""


# Runs one kind of job.
JobRunner: TypeAlias = Callable[[Job[Any], Harness], Outcome]
