"""Named, typed fields: a stage's outputs, a tool's parameters, a workflow's inputs."""

from collections.abc import Mapping

from tracemark._support.values import JsonObject, type_name
from tracemark.ir.catalog import acceptor

_SCHEMA_TYPES = {"string": "string", "path": "string", "bool": "boolean", "number": "number"}


def _schema(kind: str) -> JsonObject:
    if kind == "json":
        return {}
    if kind.endswith("?"):
        return {"anyOf": [_schema(kind[:-1]), {"type": "null"}]}
    if kind.endswith("[]"):
        return {"type": "array", "items": _schema(kind[:-2])}
    return {"type": _SCHEMA_TYPES[kind]}


class Shape:
    """Types are written as in the source: `number`, `string[]`, `json?`."""

    __slots__ = ("_accepts", "_nulls", "_optional_arrays", "required", "types")

    def __init__(self, types: Mapping[str, str]) -> None:
        self.types = types
        self.required = frozenset(name for name, kind in types.items() if not kind.endswith("?"))
        self._accepts = {name: acceptor(kind) for name, kind in types.items()}
        self._nulls = dict.fromkeys(types)
        self._optional_arrays = [name for name, kind in types.items() if kind.endswith("[]?")]

    def type_error(self, given: JsonObject) -> str | None:
        """Why the plain JSON object `given` does not have this shape, or None if it does."""
        accepts = self._accepts
        for name, value in given.items():
            if name not in accepts:
                return f"{name!r} is not one of the fields {list(self.types)}"
            if not accepts[name](value):
                return f"{name!r} must be {self.types[name]}, got {type_name(value)}"
        if len(given) < len(accepts) and not self.required <= given.keys():
            return f"{min(self.required - given.keys())!r} is missing"
        return None

    def with_nulls(self, given: JsonObject) -> JsonObject:
        """`given` with null for each absent field."""
        return self._nulls | given

    def as_output(self, given: JsonObject) -> JsonObject:
        """`given` with null for each absent field and for each empty optional array."""
        output = self._nulls | given
        for name in self._optional_arrays:
            output[name] = output[name] or None
        return output

    def json_schema(self) -> JsonObject:
        return {
            "type": "object",
            "properties": {name: _schema(kind) for name, kind in self.types.items()},
            "required": [name for name in self.types if name in self.required],
            "additionalProperties": False,
        }
