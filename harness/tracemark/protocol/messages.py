"""The messages of the backend protocol. docs/protocol.md describes their order."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol, Finish
from tracemark.protocol.jobs import CancelBy, Phase, Status
from tracemark.protocol.trace import Event

PROTOCOL_VERSION = 1


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Hello(_Message):
    """The backend's first line."""

    type: Literal["hello"]
    protocol_version: Literal[1]
    name: str
    version: str
    features: list[str]
    action_protocol: ActionProtocol = "native"


class _OfRun(_Message):
    run: int = Field(description="The number that the `run` message gave.")


class EventMessage(_OfRun):
    type: Literal["event"]
    event: Event

    @field_validator("event")
    @classmethod
    def _has_a_kind(cls, event: Event) -> Event:
        if not isinstance(event.get("kind"), str):
            raise ValueError("an event needs a `kind`")
        return event


class SeenGeneration(_Message):
    temperature: float | None = None
    max_tokens: float | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None


class ModelMessage(_OfRun):
    type: Literal["model"]
    stage: str
    adapter: str = ""
    messages: list[JsonObject] = []
    tools: list[str] = []
    output_schema: JsonObject | None = Field(None, description="Only if decoding is constrained.")
    generation: SeenGeneration = SeenGeneration()


class ToolMessage(_OfRun):
    type: Literal["tool"]
    tool: str
    args: Json


class ValidateMessage(_OfRun):
    type: Literal["validate"]
    stage: str
    output: Json


class Done(_OfRun):
    type: Literal["done"]
    status: Status | Literal["unsupported"]
    phase: Phase = "run"
    output: Json = None
    error: str = Field("", description="The error's class.")
    message: str = ""
    ir: JsonObject | None = Field(None, description="What the backend's compiler lowered to.")


FromBackend: TypeAlias = Annotated[
    Hello | EventMessage | ModelMessage | ToolMessage | ValidateMessage | Done,
    Field(discriminator="type"),
]
FROM_BACKEND: TypeAdapter[FromBackend] = TypeAdapter(FromBackend)


class Run(_OfRun):
    type: Literal["run"]
    kind: str
    job: JsonObject


class AnswerCall(_Message):
    tool: str
    args: Json


class AnswerPiece(_Message):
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
    error: str | None = None
    malformed: bool = Field(False, description="Raise `error` as an unreadable reply.")
    cancel: CancelBy | None = None


def protocol_schema() -> JsonObject:
    schema = TypeAdapter(FromBackend | Run | AnswerMessage).json_schema()
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "A line of the Tracemark backend protocol", **schema}
