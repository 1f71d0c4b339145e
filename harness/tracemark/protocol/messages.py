"""The messages of the backend protocol. docs/protocol.md describes their order."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.details import EventId, OfferedTool, RunState, ToolContext
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, Finish
from tracemark.protocol.job_bodies import JobBody
from tracemark.protocol.jobs import CancelBy, Phase, Status

PROTOCOL_VERSION = 1


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class DeclaredMode(_Message):
    """One way to drive the backend. Each case runs in every mode that has its features."""

    name: str = Field(min_length=1)
    lacks: list[str] = Field([], description="Those of the backend's features that it lacks.")
    events: bool = Field(True, description="False if the mode reports no events.")
    reuses_agent: bool = Field(False, description="True to run each case thrice on one agent.")


class Hello(_Message):
    """The backend's first line."""

    type: Literal["hello"]
    protocol_version: Literal[1]
    name: str
    version: str
    features: list[str]
    action_protocol: ActionProtocol = "native"
    modes: list[DeclaredMode] = []


class _OfRun(_Message):
    run: int = Field(description="The number that the `run` message gave.")


class EventMessage(_OfRun):
    """An event of the run."""

    type: Literal["event"]
    event: Event = Field(discriminator="kind")
    id: EventId | None = Field(None, description="With the feature `event-ids`.")


class SeenGeneration(_Message):
    """The sampling parameters that reached the model adapter."""

    temperature: float | None = None
    max_tokens: float | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None


class ModelMessage(_OfRun):
    """Asks for the model's next reply."""

    type: Literal["model"]
    stage: str
    adapter: str = ""
    messages: list[JsonObject] = []
    tools: list[str] = []
    tool_schemas: dict[str, OfferedTool] = Field({}, description="With the feature `tool-schemas`.")
    output_schema: JsonObject | None = Field(None, description="Only if decoding is constrained.")
    generation: SeenGeneration = SeenGeneration()


class ToolMessage(_OfRun):
    """Asks for a mock's result."""

    type: Literal["tool"]
    tool: str
    args: Json
    context: ToolContext | None = Field(None, description="With the feature `tool-context`.")


class ValidateMessage(_OfRun):
    """Asks whether a stage's validator accepts an output."""

    type: Literal["validate"]
    stage: str
    output: Json


class ApproveMessage(_OfRun):
    """Asks the person whether a loop may make this one call."""

    type: Literal["approve"]
    tool: str
    args: Json


class RealCall(_OfRun):
    """The backend is calling a tool of its own. It gets no answer."""

    type: Literal["real_call"]
    id: int = Field(description="Tells the run's real calls apart.")
    tool: str
    args: Json


class RealResult(_OfRun):
    """What the real call `id` returned or raised. It gets no answer."""

    type: Literal["real_result"]
    id: int
    value: Json = None
    error: str | None = None


class Done(_OfRun):
    """The run's last message."""

    type: Literal["done"]
    status: Status | Literal["unsupported"]
    phase: Phase = "run"
    output: Json = None
    error: str = Field("", description="The error's class.")
    message: str = ""
    ir: JsonObject | None = Field(None, description="What the backend's compiler lowered to.")
    state: RunState | None = Field(None, description="With the feature `run-state`.")
    interrupted: bool | None = Field(None, description="With the feature `interruptions`.")
    console: str = Field("", description="What the console tools printed.")


FromBackend: TypeAlias = Annotated[
    Hello
    | EventMessage
    | ModelMessage
    | ToolMessage
    | ValidateMessage
    | ApproveMessage
    | RealCall
    | RealResult
    | Done,
    Field(discriminator="type"),
]
FROM_BACKEND: TypeAdapter[FromBackend] = TypeAdapter(FromBackend)


class Run(_OfRun):
    """Starts a job. With the feature `reuse`, it may come while another job awaits an answer."""

    type: Literal["run"]
    kind: str
    job: JobBody
    mode: str = Field("", description="Only for a backend that declares modes.")
    provider_url: str = Field("", description="For a loop, or with the feature `provider`.")


class CancelMessage(_OfRun):
    """Cancel the run, which waits for the provider. One for a run that has ended means nothing."""

    type: Literal["cancel"]


class AnswerCall(_Message):
    """A tool call in a reply."""

    tool: str
    args: Json
    id: str = Field("", description="Only if the case gives one.")
    raw_args: str | None = Field(None, description="The arguments as text, in place of `args`.")


class AnswerPiece(_Message):
    """A piece of a streamed reply."""

    text: str
    channel: str


class AnswerMessage(_Message):
    """Answers go out in the order of the requests. With `error`, the model or tool must raise."""

    type: Literal["answer"]
    text: str = ""
    calls: list[AnswerCall] = []
    finish: Finish = "stop"
    stream: list[AnswerPiece] = []
    value: Json = Field(None, description="A tool's result.")
    reject: str | None = Field(None, description="A validator's objection.")
    approved: bool = Field(False, description="The person's answer to `approve`.")
    error: str | None = None
    malformed: bool = Field(False, description="Raise `error` as an unreadable reply.")
    cancel: CancelBy | None = None


def protocol_schema() -> JsonObject:
    """The JSON Schema of one line, in either direction."""
    schema = TypeAdapter(FromBackend | Run | CancelMessage | AnswerMessage).json_schema()
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "A line of the Tracemark backend protocol", **schema}
