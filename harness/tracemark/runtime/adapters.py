"""What an application plugs into a `WorkflowAgent`: models, tools, validators and a UI host."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from tracemark._support.values import JsonObject
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.protocol.exchange import Delta, ModelRequest, Reply, ToolSpec

Adapter = TypeVar("Adapter")
Objections: TypeAlias = str | Sequence[str] | None
# Takes a stage's output and what the stage read. It may be async.
Validator: TypeAlias = Callable[[JsonObject, JsonObject], Objections | Awaitable[Objections]]


class ModelAdapter(Protocol):
    """A model. An exception ends the run; `ModelOutputValidationError` spends a retry instead."""

    async def complete(self, request: ModelRequest) -> Reply | str:
        """The model's whole reply to `request`."""


class StreamingAdapter(ModelAdapter, Protocol):
    """A model that streams. If an adapter has `stream`, it is always used."""

    def stream(self, request: ModelRequest) -> AsyncIterator[Delta | Reply]:
        """Deltas and then the whole reply. Closing the iterator must stop the generation."""


@dataclass(frozen=True)
class ModelRouter(Generic[Adapter]):
    """An adapter for each named stage, and a default for the others."""

    default: Adapter
    stages: Mapping[str, Adapter] = field(default_factory=dict)

    def pick(self, stage: str) -> Adapter:
        """The adapter that answers `stage`."""
        return self.stages.get(stage, self.default)


@dataclass(frozen=True)
class Tool:
    """`handler`, plain or async, takes the arguments by name.

    By default `params` are the capability's required parameters, and those of its optional ones
    that the handler can take.
    """

    name: str
    capability: str
    handler: Callable[..., Any]
    params: Mapping[str, str] | None = None
    description: str = ""

    def spec(self) -> ToolSpec:
        """The tool without its handler."""
        params = self._catalog_params() if self.params is None else self.params
        return ToolSpec(self.name, self.capability, params, self.description)

    def _catalog_params(self) -> dict[str, str]:
        catalog = CATALOG.get(self.capability, {})
        required = required_params(catalog)
        if required == catalog:
            return catalog
        taken = signature(self.handler).parameters
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
            return catalog
        return {name: kind for name, kind in catalog.items() if name in required or name in taken}


def with_fallbacks(tools: Sequence[Tool], fallbacks: Sequence[Tool]) -> list[Tool]:
    """`tools`, and those of `fallbacks` whose capability none of them provides."""
    provided = {tool.capability for tool in tools}
    return [*tools, *(tool for tool in fallbacks if tool.capability not in provided)]


class UiHost(Protocol):
    """A way to ask the user, which provides `user.confirm` and `user.elicit`."""

    async def confirm(self, message: str) -> bool:
        """The user's yes or no. Only `True` approves."""

    async def elicit(self, question: str) -> str:
        """The user's answer."""


def ui_tools(host: UiHost) -> list[Tool]:
    """The two `user.*` tools that `host` provides."""
    return [
        Tool(
            "confirm",
            "user.confirm",
            lambda message: host.confirm(message),
            description="Ask the user for a yes or a no.",
        ),
        Tool(
            "elicit",
            "user.elicit",
            lambda question: host.elicit(question),
            description="Ask the user a question.",
        ),
    ]
