"""JSON Schema validators. Slow to import, so only a schema or a violation loads this."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from tracemark._support.values import Json, JsonObject
from tracemark.agents.wording import violation_text
from tracemark.errors import did_you_mean

_ERRORS_COMPARED = 50
# JSON Schema ignores a keyword that it does not know, so a mistaken one would bound nothing.
_MISTAKEN = {"min": "minimum", "max": "maximum"}
_KEYWORDS = {
    *Draft202012Validator.VALIDATORS,
    *("then", "else", "minContains", "maxContains", "definitions", "discriminator"),
    *("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
    *("contentEncoding", "contentMediaType", "contentSchema"),
}
_OPENS_AS_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATES = FormatChecker(formats=())


@_DATES.checks("date")
@_DATES.checks("date-time")
def _opens_as_date(value: object) -> bool:
    return not isinstance(value, str) or bool(_OPENS_AS_DATE.match(value))


class SchemaCheck:
    def __init__(self, schema: JsonObject) -> None:
        self._schema = schema
        # An empty registry, so that no `$ref` is fetched.
        self._validator = Draft202012Validator(schema, registry=Registry(), format_checker=_DATES)

    def violation(self, value: Json, name: str) -> str | None:
        try:
            errors = list(islice(self._validator.iter_errors(value), _ERRORS_COMPARED))
        except RecursionError:
            return f"{name}: the value is nested too deeply to be checked"
        return violation_text(errors, name, self._schema) if errors else None


def schema_fault(schema: JsonObject) -> str | None:
    """Why `schema` would not check what its author meant."""
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return f"{error.json_path}: {error.message}"
    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(schema))
    for part in _parts(schema):
        for keyword in _MISTAKEN.keys() & part.keys():
            return f"{keyword!r} is no keyword; write {_MISTAKEN[keyword]!r}"
        for keyword in part:
            if keyword not in _KEYWORDS and not keyword.startswith(("$", "x-")):
                return f"{keyword!r} is no keyword; {did_you_mean(keyword, sorted(_KEYWORDS))}"
        try:
            resolver.lookup(part.get("$ref", "#"))
        except Unresolvable:
            return f"{part['$ref']!r} names no part of this schema"
    return None


def _parts(schema: Json) -> Iterator[JsonObject]:
    if isinstance(schema, dict):
        yield schema
        for part in DRAFT202012.subresources_of(schema):
            yield from _parts(part)
