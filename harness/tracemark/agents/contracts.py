"""A contract: an annotation or a JSON Schema that a value must fit to enter or leave a cell."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson
from pydantic import PydanticUndefinedAnnotation, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, SchemaError

from tracemark._support.values import MAX_EXACT_INTEGER, Json, JsonObject, NotJsonError
from tracemark.agents.closed_types import ClosedType
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.typed_dicts import adopt_typed_dicts
from tracemark.agents.wording import Problem, contract_text, field_notes, problems_text
from tracemark.cells.data import encode

if TYPE_CHECKING:
    from tracemark.agents.schemas import SchemaCheck

_NUMBER_AS_TEXT = re.compile(rb'"[-+]?[.\d]++(?:[eE][-+]?\d++)?"')
# Pydantic's errors that come from the user's own validators, or that no JSON Schema finds.
_OWN_CHECKS = ("value_error", "assertion_error", "string_pattern_mismatch")


class Violation(Exception):
    """`PATH: cause` for each place where a value breaks its contract."""


class Contract:
    """What a value must be. An explicit `schema` adds to the annotation, and is what a model sees.

    `names` resolves the postponed annotations of classes that were defined inside a function.
    Raises `AgentDefinitionError` if the annotation describes no data, or the schema is invalid.
    """

    def __init__(
        self,
        annotation: Any = Any,
        schema: JsonObject | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> None:
        self._adapter: TypeAdapter[Any] | None = None
        self._type: ClosedType | None = None
        if annotation is not Any and annotation is not object:
            self._adapter, self._type = _adapt(annotation, names or {})
        self._explicit = None if schema is None else checked_schema(schema)
        self._derived = self._type.schema if self._type else {}
        self._shown = self._derived if self._explicit is None else self._explicit
        self._scalar = annotation if annotation in (str, int, bool) and not schema else None
        nodes = self._type.nodes if self._type else []
        kinds = {node["type"] for node in nodes}
        # Even when strict, pydantic lets `true` stand for the choice 1 and 1 for `true`, checks an
        # `Iterable` only as it is used, leaves a model with its own `__init__` to check itself,
        # and reads the text "2024" as seconds since 1970. The derived schema checks those.
        self._is_lax = (
            "generator" in kinds
            or any(node.get("custom_init") for node in nodes)
            or _has_numeric_choice(self._derived)
        )
        self._has_dates = bool(kinds & {"date", "datetime"})
        self.holds_bytes = "bytes" in kinds

    @cached_property
    def text(self) -> str:
        """The contract as a model is shown it."""
        return contract_text(self._shown, self._shown)

    @cached_property
    def notes(self) -> list[str]:
        """`NAME: description` for each field that has one."""
        return list(field_notes(self._shown))

    def require_satisfiable(self) -> None:
        """Raise `AgentDefinitionError` if no value that a cell writes could fit."""
        if name := self._required_private_field:
            cause = f"a cell cannot set the private field {name}; give it a default"
            raise AgentDefinitionError(cause)

    def instance(self, value: Json, name: str) -> Any:
        """A cell's `value` as the annotated type, sharing no part with it. Raises `Violation`.

        A number past 2^53 is a double that may have been rounded, and so is no integer.
        """
        is_rounded = type(value) is int and abs(value) > MAX_EXACT_INTEGER
        if type(value) is self._scalar and not is_rounded:
            return value
        try:
            data = encode(value)
        except NotJsonError:
            value = json.loads(json.dumps(value), parse_int=_whole)
            data = encode(value)
        return self._parse(value, data, name)

    def exact_instance(self, value: Json, name: str) -> Any:
        """As `instance`, for a value that no cell has held, whose integers may have any size."""
        return self._parse(value, encode(value, big_integers=True), name)

    def _parse(self, value: Json, data: bytes, name: str) -> Any:
        problems = self._explicit_problems(value)
        if self._type is None:
            result = json.loads(data)
        else:
            try:
                result = self._type.validator.validate_json(data, strict=True, by_name=True)
            except ValidationError as error:
                whole = json.loads(data, parse_float=_whole)
                if (respelled := encode(whole, big_integers=True)) != data:
                    return self._parse(whole, respelled, name)
                problems += self._explain(error, value)
            else:
                if self._is_lax or (self._has_dates and _NUMBER_AS_TEXT.search(data)):
                    problems += self._derived_check.problems(value)
        if problems:
            raise Violation(problems_text(problems, name))
        return result

    def data(self, value: object, name: str) -> Json:
        """A caller's `value`, an instance or plain data, as a cell gets it. Raises `Violation`."""
        try:
            plain: Json = orjson.loads(encode(value))
            if not self._is_instance(value):
                plain = orjson.loads(encode(self.instance(plain, name)))
            elif problems := self._explicit_problems(plain):
                raise Violation(problems_text(problems, name))
        except (NotJsonError, orjson.JSONDecodeError) as error:
            raise Violation(f"{name}: {error}") from None
        return plain

    def _is_instance(self, value: object) -> bool:
        if self._type is None or self._adapter is None or type(value) is self._scalar:
            return True
        try:
            self._type.validator.validate_python(value, strict=True)
            # Validation trusts an instance's fields, and nothing has checked a dataclass's.
            self._adapter.dump_python(value, warnings="error")
        except (ValidationError, PydanticSerializationError):
            return False
        if not self._is_lax:
            return True
        # An instance may show computed fields, which no input has.
        problems = self._derived_check.problems(orjson.loads(encode(value)))
        return all(problem.cause == "unknown field" for problem in problems)

    def _explicit_problems(self, value: Json) -> list[Problem]:
        return self._explicit_check.problems(value) if self._explicit else []

    def _explain(self, error: ValidationError, value: Json) -> list[Problem]:
        """The schema's account, which reads better, and what only pydantic found."""
        found = error.errors(include_input=False, include_url=False, include_context=False)
        if found[0]["type"] == "json_invalid" and not found[0]["loc"]:
            return [Problem((), "the value is nested more than 200 levels deep")]
        problems = self._derived_check.problems(value)
        if not problems:
            self.require_satisfiable()
        taken = {problem.path for problem in problems}
        for each in found:
            path = _path_in(value, each["loc"])
            # Under a union, the errors of the members that were not meant are noise.
            is_news = each["type"] in _OWN_CHECKS or (path == each["loc"] and path not in taken)
            if is_news or not taken:
                problems.append(Problem(path, each["msg"]))
        return problems

    @cached_property
    def _required_private_field(self) -> str | None:
        return self._type.required_private_field() if self._type else None

    @cached_property
    def _explicit_check(self) -> "SchemaCheck":
        from tracemark.agents.schemas import SchemaCheck

        return SchemaCheck(self._explicit or {})

    @cached_property
    def _derived_check(self) -> "SchemaCheck":
        from tracemark.agents.schemas import SchemaCheck

        return SchemaCheck(self._derived, self._type.patterns if self._type else ())


def _adapt(annotation: Any, names: Mapping[str, Any]) -> tuple[TypeAdapter[Any], ClosedType]:
    try:
        adopt_typed_dicts(annotation, names, set())
        adapter = TypeAdapter(annotation)
        adapter.rebuild(_types_namespace=names)
        return adapter, ClosedType(adapter.core_schema)
    except (PydanticUserError, PydanticUndefinedAnnotation, NameError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise AgentDefinitionError(f"{annotation!r} does not describe data: {cause}") from None
    except SchemaError as error:
        cause = str(error).strip().rpartition("\n")[2].strip()
        raise AgentDefinitionError(f"pydantic refuses {annotation!r}: {cause}") from None


def checked_schema(given: JsonObject) -> JsonObject:
    """A copy of a JSON Schema as plain JSON. Raises `AgentDefinitionError` if it is unusable."""
    from tracemark._support.json_schema import schema_error

    schema: JsonObject = json.loads(json.dumps(given))
    if cause := schema_error(schema):
        raise AgentDefinitionError(f"not a valid JSON Schema: {cause}")
    return schema


def _whole(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT_INTEGER else number


def _path_in(value: Any, steps: tuple[int | str, ...]) -> tuple[int | str, ...]:
    """Pydantic's location without the labels of unions' members."""
    path = []
    for step in steps:
        keys = value if isinstance(value, dict) else ()
        if step in (range(len(value)) if isinstance(value, list) else keys):
            path.append(step)
            value = value[step]
    return tuple(path)


def _has_numeric_choice(schema: Json) -> bool:
    lists = (part.get("enum") or [part.get("const")] for part in _dicts_in(schema))
    choices = (choice for found in lists if isinstance(found, list) for choice in found)
    return any(isinstance(choice, int | float) for choice in choices)


def _dicts_in(tree: Json) -> Iterator[JsonObject]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _dicts_in(branch)
