"""What passes between the harness and a backend, whatever the transport."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol, Delta, Failure, ModelRequest, Reply
from tracemark.protocol.trace import Event

Phase: TypeAlias = Literal["compile", "import", "construct", "run"]
Status: TypeAlias = Literal["completed", "failed", "cancelled", "rejected", "accepted"]
CancelBy: TypeAlias = Literal["signal", "close"]


@dataclass(frozen=True, eq=False)
class BackendInfo:
    name: str
    version: str
    features: frozenset[str]
    protocol: ActionProtocol = "native"


@dataclass(frozen=True, eq=False)
class Job:
    """All that a backend learns of a case: neither its script nor its expectations."""

    kind: str
    body: JsonObject


@dataclass(slots=True)
class Outcome:
    """How a job ended. `accepted` ends a job that was only to be compiled and loaded."""

    status: Status
    output: Json = None
    error: str = ""
    message: str = ""
    phase: Phase = "run"
    ir: JsonObject | None = None


class Answer(NamedTuple):
    """A model's answer, and the pieces in which it arrives first if it is streamed."""

    reply: Reply | Failure
    stream: tuple[Delta, ...] = ()


class Harness(Protocol):
    """The harness as a running job sees it."""

    # Set while the latest answer carries a cancellation. It lands before the answer is handed
    # to the runtime, or after the first piece of a stream.
    cancel: CancelBy | None

    def emit(self, event: Event, /) -> object: ...

    def model(self, request: ModelRequest, adapter: str = "") -> Answer: ...

    def tool(self, name: str, args: Json) -> Json | Failure: ...

    def validate(self, stage: str, output: Json) -> str | None: ...
