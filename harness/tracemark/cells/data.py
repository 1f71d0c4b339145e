"""Python values as the JSON that enters the VM."""

import contextlib
import dataclasses
import datetime
import decimal
import enum
import functools
import json
import re
import uuid
from collections import deque
from collections.abc import KeysView, Mapping, Sequence, ValuesView
from itertools import chain, repeat
from pathlib import PurePath

import orjson

from tracemark._support.values import MAX_EXACT_INTEGER, NotJsonError

_ADDRESS_MODULES = ("ipaddress", "pydantic.networks")
_SIXTEEN_DIGITS = re.compile(r"[0-9]{16}")
_LEAVE_TO_US = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME


class Encoded(bytes):
    """JSON that `encode` has made, and passes on as it is."""


def encode(value: object, *, big_integers: bool = False) -> bytes:
    """`value` as JSON. Models and dataclasses become objects without their `_private` fields.

    Raises `NotJsonError` for what has no JSON form, and for an integer past 2^53, which a cell
    would round. JSON that is not meant for a cell can keep those with `big_integers`.
    """
    if type(value) is Encoded:
        return value
    try:
        with contextlib.suppress(TypeError):  # A key such as a date.
            data = _dumps(value, big_integers)
            # A model's dump keeps the private fields of the dataclasses in it.
            if b'"_' not in data or orjson.loads(data) == value:
                return data
        return _dumps(_spelled_out(value), big_integers)
    except UnicodeEncodeError:
        raise NotJsonError("a string holds a lone surrogate") from None
    except RecursionError:
        raise NotJsonError("the value is nested too deeply") from None
    except (TypeError, ValueError) as error:
        cause = "a number is not finite" if "Out of range" in str(error) else str(error)
        raise NotJsonError(cause) from None


def _dumps(value: object, big_integers: bool) -> bytes:
    try:
        quick = orjson.dumps(
            value, default=_plainer, option=_LEAVE_TO_US | orjson.OPT_STRICT_INTEGER
        )
        # orjson writes NaN and infinities as null, so a text with a null must prove itself.
        if b"null" not in quick or orjson.loads(quick) == value:
            return quick
    except TypeError:
        pass  # The standard encoder takes more (huge integers, number keys) or says why not.
    text = _STANDARD.encode(value)
    if not big_integers and _SIXTEEN_DIGITS.search(text):
        json.loads(text, parse_int=_refuse_if_big)
    return text.encode()


def _refuse_if_big(digits: str) -> None:
    if abs(int(digits)) > MAX_EXACT_INTEGER:
        shown = digits if len(digits) <= 40 else f"{digits[:40]}…"
        raise NotJsonError(
            f"the integer {shown} is past 2^53, so a cell cannot hold it exactly; use a string"
        )


def _spelled_out(value: object, origin: object = None) -> object:
    """`value` in JSON's own types, the slow way. `origin` is what a model dumped as `value`."""
    origin = value if origin is None else origin
    if getattr(type(origin), "__pydantic_root_model__", False):
        origin = getattr(origin, "root", None)
    match value:
        case None | str() | int() | float():
            return value
        case dict() if isinstance(origin, Mapping):
            return {_key(k): _spelled_out(v, origin.get(k)) for k, v in value.items()}
        case dict():
            return {
                key: _spelled_out(item, getattr(origin, str(key), None))
                for key, item in value.items()
                if not (str(key).startswith("_") and hasattr(origin, key))
            }
        case list():
            origins = origin if isinstance(origin, Sequence) else ()
            return list(map(_spelled_out, value, chain(origins, repeat(None))))
    return _spelled_out(_plainer(value), origin)


def _key(key: object) -> object:
    if isinstance(plain := _spelled_out(key), list | dict):
        raise NotJsonError(f"a {type(key).__name__} cannot be a key")
    return plain


def _plainer(value: object) -> object:
    """One step from `value` towards JSON."""
    kind: type = type(value)
    if (names := _public_fields(kind)) is not None:
        return {name: getattr(value, name) for name in names}
    if dump := getattr(kind, "model_dump", None):
        return dump(value)
    match value:
        case enum.Enum():
            return value.value
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            from pydantic_core import to_jsonable_python  # Slow to import, and seldom needed.

            return to_jsonable_python(value)
        case PurePath() | uuid.UUID():
            return str(value)
        case _ if kind.__module__ in _ADDRESS_MODULES:
            return str(value)
        case decimal.Decimal() if _is_big_integer(value):
            return int(value)
        case decimal.Decimal() | float():
            return float(value)
        case Mapping():
            return dict(value)
        case set() | frozenset():
            return _in_order(value)
        case Sequence() | deque() | KeysView() | ValuesView() if not isinstance(
            value, bytes | bytearray
        ):
            return list(value)
    raise NotJsonError(f"a {type(value).__name__} is not JSON data")


def _is_big_integer(number: decimal.Decimal) -> bool:
    # No double has more than 309 digits, and spelling out a longer integer may take very long.
    whole = number.is_finite() and number == number.to_integral()
    return whole and number.copy_abs() > MAX_EXACT_INTEGER and number.adjusted() < 309


@functools.lru_cache(maxsize=256)
def _public_fields(kind: type) -> list[str] | None:
    if not dataclasses.is_dataclass(kind):
        return None
    return [field.name for field in dataclasses.fields(kind) if not field.name.startswith("_")]


def _in_order(items: set[object] | frozenset[object]) -> list[object]:
    """A set's own order changes from one process to the next."""
    as_json = functools.partial(encode, big_integers=True)
    return sorted(items, key=lambda x: (0, x) if isinstance(x, int | float) else (1, as_json(x)))


_STANDARD = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plainer
)
