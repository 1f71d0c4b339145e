"""JSON values: numbers are finite doubles, `1` equals `1.0`, and `true` does not equal `1`."""

import json
import math
from typing import Any, TypeAlias

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]

MAX_DEPTH = 128
MAX_EXACT_INTEGER = 2**53


class NotJsonError(ValueError):
    """A Python value has no JSON form."""


def to_json(value: object, depth: int = 0) -> Json:
    """Copy `value` as plain JSON. An integer that no double holds is rounded to one."""
    if isinstance(value, dict) and depth < MAX_DEPTH:
        copy = {}
        for key, item in value.items():
            if not isinstance(key, str) or not (key.isascii() or _encodes(key)):
                raise NotJsonError("an object has a key that is not a valid string")
            copy[key] = item if type(item) is str and item.isascii() else to_json(item, depth + 1)
        return copy
    if isinstance(value, str):
        if not value.isascii() and not _encodes(value):
            raise NotJsonError("a string holds a lone surrogate")
        return value
    if value is None or value is True or value is False:
        return value
    if isinstance(value, (int, float)):
        return _to_double(value)
    if depth >= MAX_DEPTH:
        raise NotJsonError(f"the value is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, (list, tuple)):
        return [to_json(item, depth + 1) for item in value]
    raise NotJsonError(f"a {type(value).__name__} is not a JSON value")


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _to_double(number: float) -> float:
    if -MAX_EXACT_INTEGER <= number <= MAX_EXACT_INTEGER:
        return number
    try:
        if math.isfinite(number):
            return float(number)
    except OverflowError:
        pass
    raise NotJsonError("a number is not finite")


def equal(left: Json, right: Json) -> bool:
    """Compare two JSON values. Key order is ignored."""
    return left == right and _bools_agree(left, right)


def _bools_agree(left: Json, right: Json) -> bool:
    """Python's `==` takes `True` for `1`; nothing else tells two values that it equates apart."""
    if not isinstance(left, (dict, list)):
        return (type(left) is bool) == (type(right) is bool)
    for key, item in left.items() if isinstance(left, dict) else enumerate(left):
        if type(item) is not str and not _bools_agree(item, right[key]):
            return False
    return True


def type_name(value: object) -> str:
    """The JSON type of `value`, as messages name it."""
    return _TYPE_NAMES.get(type(value), type(value).__name__)


_TYPE_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "bool",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def show(value: object, limit: int = 200) -> str:
    """One printable line of JSON for a message, cut at `limit` characters."""
    text = printable(json.dumps(value, ensure_ascii=False, default=repr)[: limit + 1])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
