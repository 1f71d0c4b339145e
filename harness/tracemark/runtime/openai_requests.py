"""A `ModelRequest` as a Chat Completions body that OpenAI accepts."""

import re
from collections.abc import Iterable

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ModelRequest, ToolSpec
from tracemark.reference.shapes import Shape

_MAX_NAME = 64
_ILLEGAL = re.compile(r"[^a-zA-Z0-9_-]")
_STRICT_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "anyOf"}


def chat_request(request: ModelRequest) -> tuple[JsonObject, dict[str, str]]:
    """The body but for its model, and each tool's own name by the name that the model sees."""
    tools = request.tools if request.protocol == "native" else ()
    shown = _legal_names(tool.name for tool in tools)
    generation = request.generation
    body: JsonObject = {
        "messages": [_message(message, shown) for message in request.messages],
        "temperature": generation.temperature,
        "frequency_penalty": generation.frequency_penalty,
        "presence_penalty": generation.presence_penalty,
        "max_completion_tokens": generation.max_tokens or None,
        "tools": [_function(tool, shown[tool.name]) for tool in tools] or None,
    }
    if (schema := request.output_schema) is not None:
        try:
            form: JsonObject = {"schema": _strict(schema), "strict": True}
        except _NotStrictError:
            form = {"schema": schema, "strict": False}
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "output", **form}}
    return body, {name: own for own, name in shown.items()}


def _legal(name: str) -> str:
    return _ILLEGAL.sub("_", name)[:_MAX_NAME] or "_"


def _legal_names(names: Iterable[str]) -> dict[str, str]:
    """`http.fetch` is shown as `http_fetch`, or with a number if another tool has that name."""
    shown = {name: _legal(name) for name in names}
    taken = {name for name, legal in shown.items() if name == legal}
    for name, legal in shown.items():
        number = 1
        while name != legal and shown[name] in taken:
            number += 1
            shown[name] = f"{legal[: _MAX_NAME - 8]}_{number}"
        taken.add(shown[name])
    return shown


def _function(tool: ToolSpec, name: str) -> Json:
    # Not strict, which would make the model give every optional parameter.
    schema = tool.schema or Shape(tool.params).json_schema()
    function: Json = {"name": name, "description": tool.description, "parameters": schema}
    return {"type": "function", "function": function}


def _message(message: JsonObject, shown: dict[str, str]) -> JsonObject:
    if not isinstance(calls := message.get("tool_calls"), list):
        return message
    renamed = []
    for call in calls:
        name = call["function"]["name"]
        function = call["function"] | {"name": shown.get(name) or _legal(name)}
        renamed.append(call | {"function": function})
    # Gateways to other providers refuse empty text beside calls, and null is OpenAI's own form.
    return message | {"content": message.get("content") or None, "tool_calls": renamed}


class _NotStrictError(Exception):
    """Strict mode cannot say what the schema does, such as "any JSON"."""


def _strict(schema: Json) -> JsonObject:
    """`schema` with every field required, which loses nothing where optional ones may be null."""
    if not isinstance(schema, dict) or not schema or schema.keys() - _STRICT_KEYWORDS:
        raise _NotStrictError
    if isinstance(choices := schema.get("anyOf"), list):
        return {"anyOf": [_strict(choice) for choice in choices]}
    kinds = schema.get("type")
    kinds = kinds if isinstance(kinds, list) else [kinds]
    if "array" in kinds:
        return schema | {"items": _strict(schema.get("items"))}
    if "object" not in kinds:
        return schema
    fields, required = schema.get("properties"), schema.get("required") or ()
    if not isinstance(fields, dict) or schema.get("additionalProperties") is not False:
        raise _NotStrictError
    if not all(name in required or _admits_null(part) for name, part in fields.items()):
        raise _NotStrictError
    properties = {name: _strict(part) for name, part in fields.items()}
    return schema | {"properties": properties, "required": list(fields)}


def _admits_null(schema: Json) -> bool:
    match schema:
        case {"anyOf": list(choices)}:
            return any(map(_admits_null, choices))
        case {"type": kinds}:
            return kinds == "null" or (isinstance(kinds, list) and "null" in kinds)
    return False
