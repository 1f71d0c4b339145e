"""Named, typed fields: a stage's outputs, a tool's parameters, a workflow's inputs."""

from collections.abc import Mapping
from functools import cached_property

import orjson

from tracemark._support.values import Json, JsonObject, type_name
from tracemark.ir.catalog import acceptor

_SCHEMA_TYPES = {"string": "string", "path": "string", "bool": "boolean", "number": "number"}
# A degenerate reply can have thousands of unknown fields, which would fill the context window.
_MAX_UNKNOWN_LENGTH = 1000


class Shape:
    """Fields by name. Types are written as in the source: `number`, `string[]`, `json?`."""

    def __init__(self, types: Mapping[str, str]) -> None:
        self.types = types
        self.required = frozenset(name for name, kind in types.items() if not kind.endswith("?"))
        self._accepts = {name: acceptor(kind) for name, kind in types.items()}
        self._listed = ", ".join(types) or "none"
        self._nulls: JsonObject = dict.fromkeys(types)
        self._optional_arrays = [name for name, kind in types.items() if kind.endswith("[]?")]

    def type_error(self, given: JsonObject) -> str | None:
        """Every way in which `given` lacks this shape (prompt.every-error), or None."""
        accepts = self._accepts
        for name, value in given.items():
            if name not in accepts or not accepts[name](value):
                return self._every_error(given)
        if len(given) < len(accepts) and not self.required <= given.keys():
            return self._every_error(given)
        return None

    def _every_error(self, given: JsonObject) -> str:
        errors, unknown = [], []
        for name, value in given.items():
            if name not in self.types:
                unknown.append(repr(name))
            elif not self._accepts[name](value):  # value.types
                errors.append(f"{name!r} must be {self.types[name]}, got {_describe(value)}")
        if unknown:  # value.unknown-fields
            names = ", ".join(unknown)[:_MAX_UNKNOWN_LENGTH]
            errors.append(f"there is no field {names}: the fields are {self._listed}")
        for name in self.types:
            if name in self.required and name not in given:  # value.required
                errors.append(f"{name!r} is missing")
        return "; ".join(errors)

    def is_complete(self, given: JsonObject) -> bool:
        """Whether `given` has every field, the optional ones too."""
        return given.keys() >= self.types.keys()

    def with_nulls(self, given: JsonObject) -> JsonObject:
        """`given` with null for each absent field."""
        return self._nulls | given

    def as_output(self, given: JsonObject) -> JsonObject:
        """`given` with null for each absent field and empty optional array (value.optional)."""
        output = self._nulls | given
        for name in self._optional_arrays:
            output[name] = output[name] or None
        return output

    def json_schema(self) -> JsonObject:
        """A new copy of the JSON Schema that allows exactly these fields."""
        schema: JsonObject = orjson.loads(self.schema_text)
        return schema

    @cached_property
    def schema_text(self) -> str:
        """The JSON Schema as text."""
        schema = {
            "type": "object",
            "properties": {name: _schema(kind) for name, kind in self.types.items()},
            "required": [name for name in self.types if name in self.required],
            "additionalProperties": False,
        }
        return orjson.dumps(schema).decode()


def _schema(kind: str) -> JsonObject:
    if kind == "json":
        return {}
    if kind.endswith("?"):
        return {"anyOf": [_schema(kind[:-1]), {"type": "null"}]}
    if kind.endswith("[]"):
        return {"type": "array", "items": _schema(kind[:-2])}
    return {"type": _SCHEMA_TYPES[kind]}


def _describe(value: Json) -> str:
    if isinstance(value, list) and value:
        return f"an array of {' and '.join(sorted(set(map(type_name, value))))}"
    return type_name(value)
