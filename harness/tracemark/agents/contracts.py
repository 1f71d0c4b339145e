"""A contract: an annotation or a JSON Schema that values must fit as they cross."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import orjson
from pydantic import PydanticUndefinedAnnotation, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from tracemark._support.values import Json, JsonObject, NotJsonError
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.typed_dicts import adopt_typed_dicts
from tracemark.agents.wording import contract_text, field_notes, path_text
from tracemark.cells.data import encode

if TYPE_CHECKING:
    from tracemark.agents.schemas import SchemaCheck

_NUMBER_AS_TEXT = re.compile(rb'"[-+]?[.\d]++(?:[eE][-+]?\d++)?"')


class Violation(Exception):
    """`PATH: cause`, for the first place where a value breaks its contract."""


class Contract:
    """An explicit `schema` is checked first and is what a model is shown.

    `names` resolves the postponed annotations of classes that were defined inside a function.
    """

    def __init__(
        self,
        annotation: Any = Any,
        schema: JsonObject | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self._adapter: TypeAdapter[Any] | None = None
        self._exact = annotation if annotation in (str, int, bool) else None
        derived: JsonObject = {}
        if annotation is not Any and annotation is not object:
            self._adapter, derived = _adapt(annotation, names or {})
        self._schema = derived if schema is None else checked_schema(json.dumps(schema))
        # Even when strict, pydantic lets `true` stand for the choice 1 and 1 for `true`, checks an
        # `Iterable` only as it is used, and reads the text "2024" as seconds since 1970.
        steps = list(_dicts_in(self._adapter.core_schema)) if self._adapter else []
        kinds = {kind for step in steps if isinstance(kind := step.get("type"), str)}
        self._schema_first = bool(schema) or "generator" in kinds or _has_numeric_choice(derived)
        self._has_dates = bool(kinds & {"date", "datetime"})

    @cached_property
    def text(self) -> str:
        return contract_text(self._schema, self._schema)

    @cached_property
    def notes(self) -> list[str]:
        return list(field_notes(self._schema))

    def instance(self, value: Json, name: str) -> Any:
        """`value` as the annotated type, sharing no part with it."""
        if not self._schema_first and type(value) is self._exact:
            return value
        data = encode(value)
        is_doubtful = self._schema_first or (self._has_dates and _NUMBER_AS_TEXT.search(data))
        if is_doubtful and (violation := self._check.violation(value, name)):
            raise Violation(violation)
        if self._adapter is None:
            return orjson.loads(data)
        try:
            return self._adapter.validate_json(data, strict=True, by_name=True)
        except ValidationError as error:
            refusal = error
        first = refusal.errors(include_input=False, include_url=False)[0]
        if first["type"] == "json_invalid" and not first["loc"]:
            raise Violation(f"{name}: the value is nested more than 200 levels deep")
        if (whole := encode(json.loads(data, parse_float=_whole))) != data:
            return self.instance(json.loads(whole), name)
        cause = f"{path_text(name, first['loc'])}: {first['msg']}"
        raise Violation(self._check.violation(value, name) or cause)

    def data(self, value: object, name: str) -> Json:
        """A caller's `value`, an instance or plain data, as the JSON that a cell gets."""
        try:
            plain = orjson.loads(encode(value))
            if not self._schema_first and self._is_instance(value):
                return plain
            return orjson.loads(encode(self.instance(plain, name)))
        except (NotJsonError, orjson.JSONDecodeError) as error:
            raise Violation(f"{name}: {error}") from None

    def _is_instance(self, value: object) -> bool:
        if self._adapter is None or type(value) is self._exact:
            return True
        try:
            self._adapter.validate_python(value, strict=True)
            # Validation trusts an instance's fields, and nothing has checked a dataclass's.
            self._adapter.dump_python(value, warnings="error")
        except (ValidationError, PydanticSerializationError):
            return False
        return True

    @cached_property
    def _check(self) -> "SchemaCheck":
        from tracemark.agents.schemas import SchemaCheck

        return SchemaCheck(self._schema)


def _adapt(annotation: Any, names: Mapping[str, Any]) -> tuple[TypeAdapter[Any], JsonObject]:
    try:
        adopt_typed_dicts(annotation, names, set())
        adapter = TypeAdapter(annotation)
        adapter.rebuild(_types_namespace=names)
        return adapter, adapter.json_schema(by_alias=False)
    except (PydanticUserError, PydanticUndefinedAnnotation, NameError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise AgentDefinitionError(f"{annotation!r} does not describe data: {cause}") from None


@lru_cache(maxsize=1024)
def checked_schema(text: str) -> JsonObject:
    from tracemark.agents.schemas import schema_fault

    schema: JsonObject = json.loads(text)
    if fault := schema_fault(schema):
        raise AgentDefinitionError(f"not a valid JSON Schema: {fault}")
    return schema


def _whole(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() else number


def _has_numeric_choice(schema: Json) -> bool:
    lists = (part.get("enum") or [part.get("const")] for part in _dicts_in(schema))
    choices = (choice for found in lists if isinstance(found, list) for choice in found)
    return any(isinstance(choice, int | float) for choice in choices)


def _dicts_in(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list | tuple) else ():
        yield from _dicts_in(branch)
