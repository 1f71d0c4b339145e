"""JSON Schema 2020-12, as the standard defines it. Slow to import, so import it on use.

`jsonschema` reads patterns as Python does and divides binary floats. Here a pattern is ECMA-262
(`$` is the very end; `\\d` and `\\w` are ASCII), and `multipleOf` divides the decimals as written.
"""

import copy
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012
from regress import Regex, RegressError

from tracemark._support.values import MAX_EXACT_INTEGER, Json, JsonObject, show
from tracemark.errors import did_you_mean

_ESCAPE = re.compile(r"\\(.)", re.S)
_SURROGATE = re.compile("[\ud800-\udfff]")
_PATTERNS = FormatChecker(formats=())


def validator_for(
    schema: Json, formats: FormatChecker | None = None, *, exact_integers: bool = False
) -> Validator:
    """A validator of `schema` that fetches no `$ref`, and asserts only the given `formats`.

    Each key that `additionalProperties` or `unevaluatedProperties` refuses is an error of its
    own, whose path ends in that key. With `exact_integers`, a double past 2^53 is no integer,
    since it may have been rounded.
    """
    schema = copy.deepcopy(schema)
    for part in subschemas(schema):
        part.pop("$schema", None)  # It would switch back to the library's own keywords.
    kind = _ExactIntegers if exact_integers else _Standard
    validator: Validator = kind(schema, registry=Registry(), format_checker=formats)
    return validator


# JSON Schema ignores a keyword that it does not know, so a mistaken one would bound nothing.
_MISTAKEN = {"min": "minimum", "max": "maximum"}
_KEYWORDS = {
    *Draft202012Validator.VALIDATORS,
    *("then", "else", "minContains", "maxContains", "definitions", "discriminator"),
    *("title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"),
    *("contentEncoding", "contentMediaType", "contentSchema"),
}


def schema_error(schema: JsonObject) -> str | None:
    """Why `schema` would not check what its author meant, or None."""
    return _schema_error(json.dumps(schema))


@lru_cache(maxsize=1024)
def _schema_error(text: str) -> str | None:
    schema = json.loads(text)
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


def check_schema(schema: Any) -> None:
    """Raise `jsonschema.SchemaError` unless `schema` is valid, its patterns included."""
    Draft202012Validator.check_schema(schema, format_checker=_PATTERNS)


def subschemas(schema: Json) -> Iterator[JsonObject]:
    """`schema` and every schema inside it, apart from `true` and `false`."""
    if isinstance(schema, dict):
        yield schema
        for part in DRAFT202012.subresources_of(schema):
            yield from subschemas(part)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Regex:
    # Unicode mode refuses needless escapes such as `\-`, which are common and have one meaning.
    def spelled(escape: re.Match[str]) -> str:
        return escape[0] if escape[1].isalnum() else f"\\u{{{ord(escape[1]):x}}}"

    return Regex(_ESCAPE.sub(spelled, pattern), "u")


@_PATTERNS.checks("regex", raises=(RegressError, UnicodeError))
def _is_pattern(pattern: object) -> bool:
    return not isinstance(pattern, str) or _compiled(pattern) is not None


def is_ecma_pattern(pattern: str) -> bool:
    """Whether `pattern` has a meaning in JSON Schema."""
    return _PATTERNS.conforms(pattern, "regex")


def _matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).find(_SURROGATE.sub("\ufffd", text)) is not None


def _pattern(validator: Any, pattern: str, value: Json, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"{show(value)} does not match {show(pattern)}")


def _multiple_of(validator: Any, step: float, value: Any, schema: Any) -> Iterator[ValidationError]:
    if validator.is_type(value, "number"):
        number = Decimal(repr(value))
        if not number.is_finite() or Fraction(number) % Fraction(Decimal(repr(step))):
            yield ValidationError(f"{value} is not a multiple of {step}")


def _pattern_properties(
    validator: Any, patterns: JsonObject, value: Json, schema: Any
) -> Iterator[ValidationError]:
    for key, item in value.items() if isinstance(value, dict) else ():
        for pattern, rule in patterns.items():
            if _matches(pattern, key):
                yield from validator.descend(item, rule, path=key, schema_path=pattern)


def _additional(validator: Any, rule: Json, value: Json, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, dict):
        yield from _check_rest(validator, rule, value, _declared_keys(value, schema))


def _unevaluated(validator: Any, rule: Json, value: Json, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, dict):
        others = {key: part for key, part in schema.items() if key != "unevaluatedProperties"}
        yield from _check_rest(validator, rule, value, _evaluated_keys(validator, value, others))


def _check_rest(
    validator: Any, rule: Json, value: JsonObject, done: set[str]
) -> Iterator[ValidationError]:
    for key in (key for key in value if key not in done):
        if rule is False:
            yield ValidationError(f"unknown field {show(key)}", path=[key])
        else:
            yield from validator.descend(value[key], rule, path=key)


def _declared_keys(value: JsonObject, schema: Any) -> set[str]:
    names, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    return {key for key in value if key in names or any(_matches(p, key) for p in patterns)}


def _evaluated_keys(validator: Any, value: JsonObject, schema: Any) -> set[str]:
    """The keys that `schema`, or a schema that it applies to the same value, has a rule for."""
    if not isinstance(schema, dict):
        return set()
    if "additionalProperties" in schema or "unevaluatedProperties" in schema:
        return set(value)
    keys = _declared_keys(value, schema)
    for keyword in schema.keys() & {"$ref", "$dynamicRef"}:
        # The library has no public way to follow a reference from inside a keyword.
        target = validator._resolver.lookup(schema[keyword])
        there = validator.evolve(schema=target.contents, _resolver=target.resolver)
        keys |= _evaluated_keys(there, value, target.contents)

    def holds(part: Json) -> bool:
        return next(validator.descend(value, part), None) is None

    applied = [part for key, part in schema.get("dependentSchemas", {}).items() if key in value]
    applied += schema.get("allOf", ())
    applied += filter(holds, (*schema.get("anyOf", ()), *schema.get("oneOf", ())))
    if "if" in schema:
        applied += map(schema.get, ("if", "then") if holds(schema["if"]) else ("else",))
    return keys.union(*(_evaluated_keys(validator, value, part) for part in applied))


def _is_exact_integer(checker: object, value: Any) -> bool:
    is_rounded = isinstance(value, float) and abs(value) > MAX_EXACT_INTEGER
    return not is_rounded and Draft202012Validator.TYPE_CHECKER.is_type(value, "integer")


_Standard = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {
        "pattern": _pattern,
        "multipleOf": _multiple_of,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional,
        "unevaluatedProperties": _unevaluated,
    },
)
_ExactIntegers = validators.extend(  # type: ignore[no-untyped-call]
    _Standard, type_checker=_Standard.TYPE_CHECKER.redefine("integer", _is_exact_integer)
)
