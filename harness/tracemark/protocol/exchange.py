"""What a runtime exchanges with its model and its tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from tracemark._support.values import Json, JsonObject

ActionProtocol: TypeAlias = Literal["native", "envelope"]
# `interrupt`: we stopped the generation. `none`: the reply broke off with no finish reason.
Finish: TypeAlias = Literal["stop", "length", "interrupt", "content_filter", "none"]


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """A tool as a runtime sees it. `params` maps names to types such as `string` or `json?`."""

    name: str
    capability: str
    params: Mapping[str, str]
    description: str = ""
    # The JSON Schema of its arguments as a model is shown it, or None if a backend does not say.
    schema: JsonObject | None = None


@dataclass(frozen=True, slots=True)
class Generation:
    """The sampling parameters of a request."""

    temperature: float = 0.2
    max_tokens: int = 1024
    frequency_penalty: float = 0.5
    presence_penalty: float = 0.5


class ModelRequest(Protocol):
    """One request for a reply. The reference renders `messages` only when they are read."""

    @property
    def stage(self) -> str:
        """The stage that asks."""

    @property
    def messages(self) -> list[JsonObject]:
        """Chat messages with `role` and `content`; native tool rounds add `tool_calls`."""

    @property
    def tools(self) -> Sequence[ToolSpec]:
        """The tools that the stage offers."""

    @property
    def output_schema(self) -> JsonObject | None:
        """The JSON Schema to constrain decoding with, or None for free decoding."""

    @property
    def generation(self) -> Generation:
        """The sampling parameters."""

    @property
    def protocol(self) -> ActionProtocol:
        """How the model is to call tools: `native` or `envelope`."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that the model asks for."""

    tool: str
    args: Json
    id: str = ""
    # The arguments as the model wrote them. If set, `args` is not read: this may be no JSON.
    raw_args: str | None = None


@dataclass(frozen=True, slots=True)
class Delivery:
    """How the scripted provider puts an answer on the wire. Other backends need not read it."""

    # The text is a structured output, which goes into the output tool if the request has one.
    is_output: bool = False
    is_refusal: bool = False
    # The provider's own word for the finish, in place of the usual one.
    finish_reason: str = ""
    # How a failure ends, if not with an error, and the calls that are streamed before it.
    ending: Literal["hang", "disconnect"] | None = None
    calls_before_failure: Sequence[ToolCall] = ()
    # The rest shapes a stream, as `padding` and `fragments` do in a suite.
    padding: bool = False
    size: int | None = None
    whole: bool = False
    interleaved: bool = False
    shared_index: bool = False
    first_index: int = 0
    ids: Literal["first", "every", "none"] = "first"
    repeat_name: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's whole reply."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    finish: Finish = "stop"
    delivery: Delivery = field(default=Delivery(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Delta:
    """A piece of a streamed reply. A stream is any number of these and then the `Reply`."""

    text: str
    channel: str = "assistant"


@dataclass(frozen=True, slots=True)
class Failure:
    """A model or tool raised. `malformed` marks a reply that the adapter could not read."""

    message: str
    malformed: bool = False
    cause: BaseException | None = None
    # The provider's HTTP status, and the seconds in its `Retry-After` header.
    status: int | None = None
    retry_after: float | None = None
    delivery: Delivery = field(default=Delivery(), compare=False, repr=False)
