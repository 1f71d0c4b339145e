"""A request to the provider, in one form for all three APIs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol, Generation, ToolSpec

ApiName: TypeAlias = Literal["chat", "responses", "messages"]
_TYPES = {"string": "string", "boolean": "bool", "number": "number", "integer": "number"}


class OfferedTool(NamedTuple):
    """A function that a request offers."""

    name: str
    description: str
    schema: JsonObject


@dataclass
class ProviderRequest:
    """What an app sent. It is a `ModelRequest`."""

    api: ApiName
    # The JSON as it arrived, and its length in bytes.
    body: JsonObject = field(repr=False)
    # As in Chat Completions, whatever the API, and with each `content` as text.
    messages: list[JsonObject]
    offered: list[OfferedTool]
    output_schema: JsonObject | None = None
    # The tool that `tool_choice` leaves the model no way around.
    forced_tool: str | None = None
    size: int = 0
    # By their names in lower case.
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    stage: str = ""
    protocol: ActionProtocol = "native"

    @property
    def model(self) -> str:
        """The name of the model that was asked for."""
        return str(self.body.get("model", ""))

    @property
    def streamed(self) -> bool:
        """Whether a stream was asked for."""
        return self.body.get("stream") is True

    @cached_property
    def tools(self) -> list[ToolSpec]:
        """The functions offered. The wire has no capabilities, so each is the tool's name."""
        return [
            ToolSpec(name, name, params_of(schema), description, schema=schema)
            for name, description, schema in self.offered
        ]

    @property
    def generation(self) -> Generation:
        """The sampling parameters, or the providers' defaults. `max_tokens` is 0 for no limit."""
        limits = ("max_tokens", "max_completion_tokens", "max_output_tokens")
        return Generation(
            temperature=self._number("temperature", 1),
            max_tokens=int(max(self._number(key, 0) for key in limits)),
            frequency_penalty=self._number("frequency_penalty", 0),
            presence_penalty=self._number("presence_penalty", 0),
        )

    def _number(self, key: str, default: float) -> float:
        value = self.body.get(key)
        return value if isinstance(value, (int, float)) else default


@dataclass
class History:
    """What the provider has said under one base URL, which later requests may refer to."""

    replies: int = 0
    call_ids: Counter[str] = field(default_factory=Counter)
    # For the Responses API: each response's conversation, and each output item, by id.
    conversations: dict[str, list[JsonObject]] = field(default_factory=dict)
    items: dict[str, JsonObject] = field(default_factory=dict)


def params_of(schema: Mapping[str, Json]) -> dict[str, str]:
    """An object schema's properties as a suite writes parameters: `string`, `bool?`, `json`."""
    properties, required = schema.get("properties"), schema.get("required")
    params = {}
    for name, part in properties.items() if isinstance(properties, dict) else ():
        types = _types(part)
        kinds = {_TYPES.get(kind, "json") for kind in types - {"null"}}
        is_required = isinstance(required, list) and name in required and "null" not in types
        params[name] = (kinds.pop() if len(kinds) == 1 else "json") + ("" if is_required else "?")
    return params


def _types(schema: Json) -> set[str]:
    if not isinstance(schema, dict):
        return {"any"}
    if isinstance(choices := schema.get("anyOf"), list):
        return {kind for choice in choices for kind in _types(choice)}
    kinds = schema.get("type", "any")
    return set(map(str, kinds)) if isinstance(kinds, list) else {str(kinds)}


def function_call(call_id: str, name: str, arguments: str) -> JsonObject:
    """An entry of a message's `tool_calls`."""
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
