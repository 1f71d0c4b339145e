"""The rules by which providers refuse a request, where the APIs share them.

A wrong 400 is a false accusation, so each rule has a source, which docs/provider.md names, and
whatever no rule covers is accepted.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tracemark._support.values import Json, JsonObject, show, type_name
from tracemark.errors import TracemarkError
from tracemark.provider.request import OfferedTool

Value = TypeVar("Value")
_NAME = re.compile(r"[a-zA-Z0-9_-]+")
_NOUNS: dict[type, str] = {str: "a string", list: "an array", dict: "an object", int: "an integer"}
_TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
_SHAPES = {"properties": dict, "required": list, "enum": list, "anyOf": list, "description": str}
_MAX_OPENAI_NAME = 64


class BadRequestError(TracemarkError):
    """A real provider refuses this request. `rule` is fixed text, and `detail` quotes the app."""

    def __init__(self, rule: str, place: str, detail: str, status: int = 400) -> None:
        super().__init__(f"{rule}: {place}: {detail}")
        self.rule, self.place, self.detail, self.status = rule, place, detail, status


_TOLERATED = ContextVar[list[BadRequestError] | None]("tolerated", default=None)


def refuse(error: BadRequestError) -> None:
    """Raise `error`, for a request that can still be read, unless such are being tolerated."""
    if (tolerated := _TOLERATED.get()) is None:
        raise error
    tolerated.append(error)


@contextmanager
def tolerating() -> Iterator[list[BadRequestError]]:
    """Gather broken rules in place of raising them, as a proxy must: its upstream may be laxer."""
    tolerated: list[BadRequestError] = []
    token = _TOLERATED.set(tolerated)
    try:
        yield tolerated
    finally:
        _TOLERATED.reset(token)


def need(parent: JsonObject, key: str, kind: type[Value], place: str = "") -> Value:
    """The value under `key`, which must be a `kind`."""
    value = parent.get(key)
    if type(value) is kind:
        return value
    raise _mistyped(f"{place}.{key}".lstrip("."), _NOUNS[kind], value if key in parent else ...)


def maybe(parent: JsonObject, key: str, kind: type[Value], place: str = "") -> Value | None:
    """Like `need`, for a key that may be absent or null."""
    return None if parent.get(key) is None else need(parent, key, kind, place)


def objects(items: Iterable[Json] | None, place: str) -> Iterator[tuple[str, JsonObject]]:
    """Each item of an array of objects, after its place."""
    for index, item in enumerate(items or ()):
        if not isinstance(item, dict):
            raise _mistyped(f"{place}[{index}]", "an object", item)
        yield f"{place}[{index}]", item


def _mistyped(place: str, wanted: str, value: object) -> BadRequestError:
    found = "nothing" if value is ... else type_name(value)
    return BadRequestError(
        "a field is missing or of the wrong type", place, f"expected {wanted}, got {found}"
    )


def filled(parent: JsonObject, key: str, place: str = "") -> list[Json]:
    """The array under `key`, which must not be empty."""
    if not (items := need(parent, key, list, place)):
        refuse(
            BadRequestError("an array is empty", f"{place}.{key}".lstrip("."), "it needs an item")
        )
    return items


def role_of(message: JsonObject, roles: Collection[str], place: str) -> str:
    """The message's role, which must be one of `roles`."""
    role = need(message, "role", str, place)
    if role not in roles:
        detail = f"{show(role)} is none of {', '.join(roles)}"
        refuse(BadRequestError("a message has an unknown role", f"{place}.role", detail))
    return role


def text_of(parent: JsonObject, key: str, place: str) -> str:
    """The text of content that is a string or an array of parts."""
    content = parent.get(key)
    if isinstance(content, str):
        return content
    place = f"{place}.{key}".lstrip(".")
    if not isinstance(content, list):
        raise _mistyped(place, "a string or an array of parts", content if key in parent else ...)
    texts = []
    for where, part in objects(content, place):
        kind = need(part, "type", str, where)
        if kind in ("text", "input_text", "output_text"):
            texts.append(need(part, "text", str, where))
        elif kind == "refusal":
            texts.append(need(part, "refusal", str, where))
    return "\n".join(texts)


def name_of(parent: JsonObject, place: str, limit: int = _MAX_OPENAI_NAME) -> str:
    """The name of a tool or an output format."""
    name = need(parent, "name", str, place)
    if len(name) > limit or not _NAME.fullmatch(name):
        detail = f"{show(name)} is not 1 to {limit} letters, digits, underscores and dashes"
        refuse(BadRequestError("a name is illegal", f"{place}.name", detail))
    return name


def no_call(place: str, call_id: str) -> BadRequestError:
    """The error for a result that answers no call."""
    return BadRequestError(
        "a tool result has no call", place, f"no call before it has the id {show(call_id)}"
    )


def second_result(place: str, call_id: str) -> BadRequestError:
    """The error for a result whose call has one already."""
    return BadRequestError("a tool call has two results", place, f"its id is {show(call_id)}")


def no_result(place: str, call_ids: Iterable[str]) -> BadRequestError:
    """The error for calls that are not answered where they must be."""
    return BadRequestError(
        "a tool call has no result", place, f"no result follows for {show(sorted(call_ids))}"
    )


def forced_tool(name: str | None, any_tool: bool, tools: Sequence[OfferedTool]) -> str | None:
    """The one tool that `tool_choice` forces: by its `name`, or as `any_tool` among one."""
    if name is not None and all(tool.name != name for tool in tools):
        refuse(BadRequestError("the chosen tool is not offered", "tool_choice", show(name)))
    return tools[0].name if any_tool and len(tools) == 1 else name


def openai_function(function: JsonObject, place: str) -> OfferedTool:
    """A function's definition in either of OpenAI's APIs."""
    name = name_of(function, place)
    schema = maybe(function, "parameters", dict, place) or {}
    if schema:
        strict = function.get("strict") is True
        check_schema(schema, f"{place}.parameters", strict=strict, typed_arrays=True)
    return OfferedTool(name, maybe(function, "description", str, place) or "", schema)


def openai_format(form: JsonObject, place: str) -> JsonObject:
    """The schema of a `json_schema` output format in either of OpenAI's APIs."""
    name_of(form, place)
    schema = maybe(form, "schema", dict, place) or {}
    strict = form.get("strict") is True
    check_schema(schema, f"{place}.schema", strict=strict, any_root=not strict, typed_arrays=strict)
    return schema


def check_schema(
    schema: JsonObject,
    place: str,
    *,
    strict: bool = False,
    any_root: bool = False,
    typed_arrays: bool = False,
) -> None:
    """Refuse what is no JSON Schema of an object, and with `strict` what OpenAI's mode does.

    With `typed_arrays`, an array must say what its items are.
    """
    try:
        _walk_schema(schema, place, strict, any_root, typed_arrays)
    except BadRequestError as error:
        refuse(error)


def _walk_schema(
    schema: JsonObject, place: str, strict: bool, any_root: bool, typed_arrays: bool
) -> None:
    root = schema.get("type", None if strict and "$ref" not in schema else "object")
    if root != "object" and not any_root:
        raise _bad_schema(place, f'the root must have the type "object", not {show(root)}')
    pending: list[tuple[str, Json]] = [(place, schema)]
    while pending:
        place, node = pending.pop()
        if isinstance(node, bool):
            continue
        if not isinstance(node, dict):
            raise _bad_schema(place, f"{show(node)} is no schema")
        for key, value in node.items():
            if key in _SHAPES and not isinstance(value, _SHAPES[key]) and value is not None:
                raise _bad_schema(f"{place}.{key}", f"expected {_NOUNS[_SHAPES[key]]}")
            if key == "type":
                for kind in value if isinstance(value, list) else (value,):
                    if kind not in _TYPES:
                        raise _bad_schema(place, f"{show(kind)} is no type of JSON Schema")
                    if kind == "array" and typed_arrays and node.get("items") is None:
                        raise _bad_schema(place, "an array needs `items`")
            elif isinstance(value, dict):
                if key in ("properties", "$defs", "definitions"):
                    pending += [(f"{place}.{key}.{name}", part) for name, part in value.items()]
                elif key in ("items", "additionalProperties"):
                    pending.append((f"{place}.{key}", value))
            elif isinstance(value, list) and key in ("anyOf", "oneOf", "allOf"):
                pending += [(f"{place}.{key}[{index}]", part) for index, part in enumerate(value)]
        if strict:
            _check_strict(node, place)


def _check_strict(node: JsonObject, place: str) -> None:
    kinds = node.get("type")
    if "object" not in (kinds if isinstance(kinds, list) else [kinds]):
        return
    rule = "a schema does not fit strict mode"
    if node.get("additionalProperties") is not False:
        raise BadRequestError(rule, place, "additionalProperties must be false")
    properties, required = maybe(node, "properties", dict), maybe(node, "required", list)
    if optional := [name for name in properties or () if name not in (required or ())]:
        detail = f"every property must be required, and {show(optional[0])} is not"
        raise BadRequestError(rule, place, detail)


def _bad_schema(place: str, detail: str) -> BadRequestError:
    return BadRequestError("a schema is invalid", place, detail)
