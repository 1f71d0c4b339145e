"""The JSON Schemas of contracts. Slow to import, so only a schema or a violation loads this."""

import re
from collections.abc import Container
from copy import deepcopy
from itertools import islice
from typing import Any

from jsonschema import FormatChecker

from tracemark._support.json_schema import subschemas, validator_for
from tracemark._support.values import JsonObject
from tracemark.agents.wording import MAX_PROBLEMS, Problem, problems_of

_OPENS_AS_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_DATES = FormatChecker(formats=())


@_DATES.checks("date")
@_DATES.checks("date-time")
def _opens_as_date(value: object) -> bool:
    return not isinstance(value, str) or bool(_OPENS_AS_DATE.match(value))


class SchemaCheck:
    """Checks values against `schema`. Given `patterns`, it leaves all others to pydantic."""

    def __init__(self, schema: JsonObject, patterns: Container[str] | None = None) -> None:
        self._schema = schema
        if patterns is not None:
            schema = deepcopy(schema)
            for part in subschemas(schema):
                if str(part.get("pattern")) not in patterns:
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
