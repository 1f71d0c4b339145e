"""JSON values. Integers are exact, other numbers are finite doubles, and `true` is not `1`."""

import json
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import compress, count
from operator import ne
from typing import Annotated, TypeAlias

import orjson
from typing_extensions import TypeAliasType


class _Parsed:
    """Tells pydantic to take a value as it is: it came from a parser, and may be large."""

    @staticmethod
    def __get_pydantic_core_schema__(source: object, handler: object) -> dict[str, str]:
        return {"type": "any"}


# Arrays are lists and objects are dicts. The abstract types let a `list[str]` pass for `Json`.
Json = TypeAliasType(
    "Json",
    Annotated["bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None", _Parsed],
)
JsonObject: TypeAlias = dict[str, Json]

MAX_DEPTH = 128
# Up to here a double holds every integer.
MAX_EXACT_INTEGER = 2**53


class NotJsonError(ValueError):
    """A Python value has no JSON form."""


def to_json(value: object, depth: int = 0) -> Json:
    """Copy `value` as plain JSON, or raise `NotJsonError`. `depth` counts the levels above it."""
    if not depth and (plain := copy_if_plain(value)) is not None:
        return plain
    if isinstance(value, dict) and depth < MAX_DEPTH:
        copy: JsonObject = {}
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
        return _finite(value)
    if depth >= MAX_DEPTH:
        raise NotJsonError(f"the value is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, (list, tuple)):
        return [to_json(item, depth + 1) for item in value]
    raise NotJsonError(f"a {type(value).__name__} is not a JSON value")


def copy_if_plain(value: object) -> Json:
    """A quick copy of an ordinary dict or list of JSON. None for whatever needs a closer look."""
    if type(value) is not dict and type(value) is not list:
        return None
    try:
        text = orjson.dumps(value, None, orjson.OPT_PASSTHROUGH_SUBCLASS)
    except TypeError:
        return None
    if len(text) > 2 * MAX_DEPTH and text.count(b"{") + text.count(b"[") > MAX_DEPTH:
        return None
    # What orjson converts, such as NaN or a dataclass, comes back unequal.
    copy: Json = orjson.loads(text)
    return copy if copy == value else None


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _finite(number: float) -> float:
    try:
        if math.isfinite(number):
            return number
    except OverflowError:
        raise NotJsonError("an integer is larger than any double") from None
    raise NotJsonError("a number is not finite")


def equal(left: object, right: object) -> bool:
    """Compare two JSON values. `1` equals `1.0`, and key order is ignored."""
    if isinstance(left, dict):
        if not isinstance(right, dict) or left.keys() != right.keys():
            return False
        return all(map(equal, left.values(), map(right.__getitem__, left)))
    if isinstance(left, list):
        return isinstance(right, list) and len(left) == len(right) and all(map(equal, left, right))
    if left == right:
        return (type(left) is bool) == (type(right) is bool)
    # A double also stands for its shortest spelling: 1e23 is 10**23, though not its exact value.
    return {type(left), type(right)} == {int, float} and Decimal(repr(left)) == Decimal(repr(right))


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


def compact(value: Json) -> str:
    """Plain JSON as text with no spaces."""
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # It refuses integers past 64 bits.
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


# `json.dumps` would build an encoder with these options at each call.
_spell = json.JSONEncoder(ensure_ascii=False, default=repr).encode


def show(value: object, limit: int = 200) -> str:
    """One printable line of JSON for a message, cut at `limit` characters."""
    return _cut(_spell(value), limit)


def show_apart(left: object, right: object, limit: int = 200) -> tuple[str, str]:
    """Two values as `show` writes them, but cut around their first difference."""
    texts = _spell(left), _spell(right)
    differing = compress(count(), map(ne, *texts))
    first = next(differing, min(map(len, texts)))
    start = first - limit // 4 if first > limit * 3 // 4 and max(map(len, texts)) > limit else 0
    one, other = (_cut("…" * bool(start) + text[start:], limit) for text in texts)
    return one, other


def _cut(text: str, limit: int) -> str:
    text = printable(text[: limit + 1])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
