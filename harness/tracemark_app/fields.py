"""A suite's typed fields, such as `{path: string, dry_run: bool?}`, in Python's terms."""

from collections.abc import Mapping
from dataclasses import MISSING, field, make_dataclass
from inspect import Parameter, Signature
from types import GenericAlias
from typing import Any

_TYPES: dict[str, Any] = {"string": str, "bool": bool, "number": float, "json": Any}
_SCHEMA_TYPES = {"string": "string", "path": "string", "bool": "boolean", "number": "number"}


def is_optional(kind: str) -> bool:
    """Whether a field of this type may be left out."""
    return kind.endswith("?")


def annotation(kind: str, path: type = str) -> Any:
    """The Python type for `kind`, with the given type for a `path`."""
    if is_optional(kind):
        return annotation(kind[:-1], path) | None
    if kind.endswith("[]"):
        return GenericAlias(list, annotation(kind[:-2], path))
    return path if kind == "path" else _TYPES[kind]


def signature(fields: Mapping[str, str]) -> Signature:
    """That of a function of `fields`. The optional ones come last, and default to None."""
    parameters = [
        Parameter(
            name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=None if is_optional(kind) else Parameter.empty,
            annotation=annotation(kind),
        )
        for name, kind in sorted(fields.items(), key=lambda item: is_optional(item[1]))
    ]
    return Signature(parameters, return_annotation=Any)


def dataclass_of(name: str, fields: Mapping[str, str]) -> type:
    """A dataclass with `fields`."""
    members = [
        (key, annotation(kind), field(default=None if is_optional(kind) else MISSING))
        for key, kind in fields.items()
    ]
    return make_dataclass(name, members, kw_only=True, namespace={"__module__": __name__})


def json_schema(fields: Mapping[str, str]) -> dict[str, Any]:
    """The JSON Schema of an object with `fields` and no others."""
    return {
        "type": "object",
        "properties": {name: _schema(kind) for name, kind in fields.items()},
        "required": [name for name, kind in fields.items() if not is_optional(kind)],
        "additionalProperties": False,
    }


def _schema(kind: str) -> dict[str, Any]:
    if is_optional(kind):
        return {"anyOf": [_schema(kind[:-1]), {"type": "null"}]}
    if kind.endswith("[]"):
        return {"type": "array", "items": _schema(kind[:-2])}
    return {} if kind == "json" else {"type": _SCHEMA_TYPES[kind]}
