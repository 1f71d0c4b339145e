"""A JSON Schema, and a value's failure to fit it, in the words that a model reads."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from tracemark._support.values import Json, JsonObject, show, type_name

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MAX_LEVELS = 8
_BOUNDS = {
    "minimum": "min",
    "maximum": "max",
    "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
    "multipleOf": "multiple of",
    "minLength": "min length",
    "maxLength": "max length",
    "minItems": "min length",
    "maxItems": "max length",
    "pattern": "pattern",
    "format": "format",
}


def contract_text(schema: Json, root: Json, inside: tuple[str, ...] = (), level: int = 0) -> str:
    """Such as `{ a: number, b?: string(x|y), c?: array<any> }`."""
    if not isinstance(schema, dict):
        return "any" if schema else "never"
    if level > _MAX_LEVELS:
        return "…"

    def inner(part: Json) -> str:
        return contract_text(part, root, inside, level + 1)

    if (ref := schema.get("$ref")) is not None:
        if ref in inside:
            return str(ref).rpartition("/")[2]
        return contract_text(_target(ref, root), root, (*inside, ref), level)
    if (choices := _choices(schema)) is not None:
        kinds = {_json_type(choice) for choice in choices}
        texts = map(_bare if len(kinds) == 1 else show, choices)
        return f"{kinds.pop()}({'|'.join(texts)})" if len(kinds) == 1 else " | ".join(texts)
    for key, glue in (("anyOf", " | "), ("oneOf", " | "), ("allOf", " & ")):
        if key in schema and "type" not in schema:
            return glue.join(contract_text(part, root, inside, level) for part in schema[key])

    kind = schema.get("type", "object" if "properties" in schema else "any")
    if isinstance(kind, list):
        return " | ".join(inner(schema | {"type": one}) for one in kind)
    if kind == "array" and "prefixItems" in schema:
        return f"[{', '.join(map(inner, schema['prefixItems']))}]"
    if kind == "array":
        kind = f"array<{inner(schema.get('items', True))}>"
    elif kind == "object":
        required = schema.get("required", ())
        fields = dict.fromkeys(required, True) | schema.get("properties", {})
        order = dict.fromkeys([*schema.get("properties", ()), *required])
        if order:
            pairs = (f"{key}{'?' * (key not in required)}: {inner(fields[key])}" for key in order)
            return f"{{ {', '.join(pairs)} }}"
        if isinstance(values := schema.get("additionalProperties"), dict) and values:
            return f"object<{inner(values)}>"
    bounds = [f"{word} {_bare(schema[key])}" for key, word in _BOUNDS.items() if key in schema]
    return f"{kind}({', '.join(bounds)})" if bounds and kind != "null" else str(kind)


def field_notes(schema: JsonObject) -> Iterator[str]:
    """What the schema's author wrote about each field."""
    for part in (schema, *schema.get("$defs", {}).values()):
        for name, field in part.get("properties", {}).items() if isinstance(part, dict) else ():
            if isinstance(field, dict) and "description" in field:
                yield f"{name}: {field['description']}"


def violation_text(errors: Iterable["ValidationError"], name: str, root: Json) -> str:
    """The outermost of `errors`, as `PATH: cause`."""
    error = min(errors, key=lambda error: len(error.absolute_path))
    if error.context:
        # Of a union's branches, those of the value's own type say best what is wrong.
        branches: dict[object, list[ValidationError]] = {}
        for part in error.context:
            branches.setdefault(part.relative_schema_path[0], []).append(part)
        near = [
            parts
            for parts in branches.values()
            if not any(part.validator == "type" and not part.relative_path for part in parts)
        ]
        if near:
            return violation_text(min(near, key=_distance), name, root)
    return f"{path_text(name, error.absolute_path)}: {_cause(error, root)}"


def path_text(name: str, steps: Iterable[str | int]) -> str:
    return name + "".join(f"[{s}]" if isinstance(s, int) else f".{s[:80]}" for s in steps)


def _distance(parts: list["ValidationError"]) -> tuple[bool, int]:
    """A branch with another tag is the wrong branch, however few its faults."""
    return any(part.validator == "const" for part in parts), len(parts)


def _cause(error: "ValidationError", root: Json) -> str:
    value: Any = error.instance
    rule: Any = error.validator_value
    schema: Any = error.schema
    keyword: Any = error.validator
    if keyword in ("enum", "const"):
        kinds = schema.get("type", _json_type(value))
        if _json_type(value) not in kinds and "integer" not in kinds:
            keyword, rule = "type", kinds
    match keyword:
        case "type":
            wanted = " | ".join(rule) if isinstance(rule, list) else rule
            return f"expected {wanted}, got {_json_type(value)}"
        case "anyOf" | "oneOf" if error.context:
            return f"expected {contract_text(schema, root)}, got {_json_type(value)}"
        case "required":
            return f"missing required field {show(next(key for key in rule if key not in value))}"
        case "enum" | "const":
            return (
                f"{show(value, 80)} not in enum [{', '.join(map(_bare, _choices(schema) or ()))}]"
            )
        case "minimum":
            return f"{_bare(value)} < min {_bare(rule)}"
        case "maximum":
            return f"{_bare(value)} > max {_bare(rule)}"
        case _ if keyword in _BOUNDS:
            return f"{show(value, 80)} does not meet {_BOUNDS[keyword]} {_bare(rule)}"
    return error.message if len(error.message) <= 200 else "…" + error.message[-200:]


def _choices(schema: JsonObject) -> list[Json] | None:
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _target(ref: str, root: Json) -> Json:
    """What a local pointer names. Any other reference is still checked, and prints as `any`."""
    for step in ref.split("/")[1:]:
        root = root.get(step, True) if isinstance(root, dict) else True
    return root if ref == "#" or ref.startswith("#/") else True


def _json_type(value: Json) -> str:
    return "boolean" if isinstance(value, bool) else type_name(value)


def _bare(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
