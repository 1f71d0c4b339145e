"""A JSON Schema, and a value's failure to fit it, in the words that a model reads."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from tracemark._support.values import MAX_EXACT_INTEGER, Json, JsonObject, equal, show, type_name

if TYPE_CHECKING:
    from jsonschema import ValidationError

# Enough for every field of a large record, and few enough for a prompt.
MAX_PROBLEMS = 50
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


class Problem(NamedTuple):
    """One way in which a value breaks its contract, and the keys and indices that lead to it."""

    path: tuple[str | int, ...]
    cause: str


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
    for part in (schema, *_mapping(schema, "$defs").values()):
        for name, field in _mapping(part, "properties").items():
            if isinstance(field, dict) and "description" in field:
                yield f"{name}: {field['description']}"


def problems_of(errors: Iterable["ValidationError"], root: Json) -> Iterator[Problem]:
    """What each of `errors` says, of a union only for the member that the value comes nearest."""
    said: set[tuple[str | int, ...]] = set()
    for error in errors:
        path = tuple(error.absolute_path)
        if nearest := _nearest_member(error):
            yield from problems_of(nearest, root)
        elif error.validator == "required":
            # Each missing field has an error of its own, which does not say which field it is.
            keys: Any = error.validator_value
            given: Any = error.instance
            for key in keys:
                if key not in given and (*path, key) not in said:
                    said.add((*path, key))
                    yield Problem(path, f"missing required field {show(key)}")
        elif not _repeats_choices(error):
            yield Problem(path, _cause(error, root))


def problems_text(problems: Iterable[Problem], name: str) -> str:
    """`PATH: cause` for each problem, outermost first. Paths start at `name`."""
    ordered = sorted(dict.fromkeys(problems), key=lambda problem: len(problem.path))
    texts = [f"{_path_text(name, path)}: {cause}" for path, cause in ordered[:MAX_PROBLEMS]]
    return "; ".join(texts) + ("; and more" if len(ordered) > MAX_PROBLEMS else "")


def _repeats_choices(error: "ValidationError") -> bool:
    """Whether this is a wrong type that the schema's choices report too."""
    schema: Any = error.schema
    choices = _choices(schema) if error.validator == "type" else None
    return choices is not None and not any(equal(error.instance, choice) for choice in choices)


def _path_text(name: str, steps: Iterable[str | int]) -> str:
    return name + "".join(f"[{s}]" if isinstance(s, int) else f".{s[:80]}" for s in steps)


def _nearest_member(union: "ValidationError") -> list["ValidationError"] | None:
    """Of a union's members, those of the value's own type say best what is wrong."""
    members: dict[object, list[ValidationError]] = {}
    for part in union.context or ():
        members.setdefault(next(iter(part.relative_schema_path), None), []).append(part)
    near = [
        parts
        for parts in members.values()
        if not any(part.validator == "type" and not part.relative_path for part in parts)
    ]
    return min(near, key=_distance, default=None)


def _distance(parts: list["ValidationError"]) -> tuple[bool, int]:
    """A member with another tag is the wrong member, however few its errors."""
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
        case "type" | "anyOf" if _is_rounded(value) and "integer" in contract_text(schema, root):
            return f"{_bare(value)} is past 2^53, where a cell's integers are not exact"
        case "type":
            wanted = " | ".join(rule) if isinstance(rule, list) else rule
            return f"expected {wanted}, got {_json_type(value)}"
        case "anyOf" | "oneOf" if error.context:
            return f"expected {contract_text(schema, root)}, got {_json_type(value)}"
        case "additionalProperties" | "unevaluatedProperties":
            return "unknown field"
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


def _mapping(schema: Json, keyword: str) -> JsonObject:
    found = schema.get(keyword) if isinstance(schema, dict) else None
    return found if isinstance(found, dict) else {}


def _is_rounded(value: Json) -> bool:
    return isinstance(value, float) and abs(value) > MAX_EXACT_INTEGER


def _choices(schema: JsonObject) -> list[Json] | None:
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    return choices if isinstance(choices, list) else None


def _target(ref: str, root: Json) -> Json:
    """What a local pointer names. Any other reference is still checked, and prints as `any`."""
    for step in ref.split("/")[1:]:
        root = root.get(step, True) if isinstance(root, dict) else True
    return root if ref == "#" or ref.startswith("#/") else True


def _json_type(value: Json) -> str:
    return "boolean" if isinstance(value, bool) else type_name(value)


def _bare(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
