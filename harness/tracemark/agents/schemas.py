"""The JSON Schemas of contracts. Slow to import, so only a schema or a violation loads this."""

import re
from copy import deepcopy
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from tracemark._support.json_schema import check_schema, subschemas, validator_for
from tracemark._support.values import Json, JsonObject
from tracemark.agents.wording import MAX_PROBLEMS, Problem, problems_of
from tracemark.errors import did_you_mean

# JSON Schema ignores a keyword that it does not know, so a mistaken one would bound nothing.
_MISTAKEN = {"min": "minimum", "max": "maximum"}
_KEYWORDS = {
    *Draft202012Validator.VALIDATORS,
    *("then", "else", "minContains", "maxContains", "definitions", "discriminator"),
    *("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
    *("contentEncoding", "contentMediaType", "contentSchema"),
}
_OPENS_AS_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_DATES = FormatChecker(formats=())


@_DATES.checks("date")
@_DATES.checks("date-time")
def _opens_as_date(value: object) -> bool:
    return not isinstance(value, str) or bool(_OPENS_AS_DATE.match(value))


class SchemaCheck:
    """Checks values against `schema`. Patterns are left out if pydantic is to check them."""

    def __init__(self, schema: JsonObject, *, patterns: bool = True) -> None:
        self._schema = schema
        if not patterns:
            schema = deepcopy(schema)
            for part in subschemas(schema):
                part.pop("pattern", None)
                part.pop("patternProperties", None)
        self._validator = validator_for(schema, _DATES, exact_integers=True)

    def problems(self, value: Any) -> list[Problem]:
        """Each way in which `value` breaks the schema, up to one more than a message shows."""
        try:
            errors = self._validator.iter_errors(value)
            return list(islice(problems_of(errors, self._schema), MAX_PROBLEMS + 1))
        except RecursionError:
            return [Problem((), "the value is nested too deeply to be checked")]


def schema_error(schema: JsonObject) -> str | None:
    """Why `schema` would not check what its author meant, or None."""
    try:
        check_schema(schema)
    except SchemaError as error:
        if error.validator == "format":
            return f"{error.json_path}: {error.instance!r} is no ECMA-262 pattern: {error.cause}"
        return f"{error.json_path}: {error.message}"
    resolver = Registry[Json]().resolver_with_root(DRAFT202012.create_resource(schema))
    for part in subschemas(schema):
        for keyword in _MISTAKEN.keys() & part.keys():
            return f"{keyword!r} is no keyword; write {_MISTAKEN[keyword]!r}"
        for keyword in part:
            if keyword not in _KEYWORDS and not keyword.startswith(("$", "x-")):
                return f"{keyword!r} is no keyword; {did_you_mean(keyword, sorted(_KEYWORDS))}"
        try:
            resolver.lookup(str(part.get("$ref", "#")))
        except Unresolvable:
            return f"{part['$ref']!r} names no part of this schema"
    return None
