"""Matching what a case writes against events and IR."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, NamedTuple, TypeAlias

from tracemark._support.values import JsonObject, equal, show, show_apart
from tracemark.errors import did_you_mean
from tracemark.protocol.events import EventFields
from tracemark.protocol.trace import WORDING
from tracemark.suite.model import shorthand

# Some fields of an event. Text stands for the event's kind.
Pattern: TypeAlias = Annotated[JsonObject, shorthand("kind", JsonObject)]
CONTAINS = "_contains"
_ABSENT = object()


def matches(pattern: JsonObject, event: Mapping[str, object]) -> bool:
    """Each given field equals the event's; `FIELD_contains` looks for text inside a field."""
    for key, expected in pattern.items():
        if key.endswith(CONTAINS):
            field = key.removesuffix(CONTAINS)
            if field not in event or not holds_text(event[field], str(expected)):
                return False
        elif key not in event or not equal(expected, event[key]):
            return False
    return True


def holds_text(value: object, text: str) -> bool:
    """Whether `text` stands anywhere in `value`: in a key, a string, or a spelled-out scalar."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return any(holds_text(item, text) for item in value)
    if isinstance(value, str):
        return text in value
    # Runtimes spell large and small doubles with or without an exponent.
    in_full = f"{Decimal(repr(value)):f}" if isinstance(value, float) else ""
    return text in json.dumps(value, default=repr) or text in in_full


def pattern_fault(pattern: JsonObject, events: EventFields) -> str | None:
    """Why `pattern` could never match. As an absence, such a pattern would always pass."""
    kind = pattern.get("kind")
    if "kind" in pattern and (not isinstance(kind, str) or kind not in events):
        return f"unknown event kind {show(kind)}; {did_you_mean(str(kind), events)}"
    fields = {name for each, names in events.items() if kind in (None, each) for name in names}
    for key, value in pattern.items():
        name = key.removesuffix(CONTAINS)
        if name not in fields and key != "kind":
            return f"{kind or 'an event'} has no field {name!r}; {did_you_mean(name, fields)}"
        if key != name and not (isinstance(value, str) and value):
            return f"{key} needs some text"
    return None if pattern else "an empty pattern matches every event"


def without_wording(event: Mapping[str, object], pattern: JsonObject) -> dict[str, object]:
    """The fields of `event` that `pattern` speaks of, as far as they are stable."""
    asked = {"kind", *(key.removesuffix(CONTAINS) for key in pattern)} - WORDING
    return {key: value for key, value in event.items() if key in asked}


class Difference(NamedTuple):
    """The path to a part in which two values differ, and that part of each."""

    where: str
    left: object
    right: object

    @property
    def expected(self) -> str:
        """The left part as text, cut around the difference."""
        return self._texts()[0]

    @property
    def actual(self) -> str:
        """The right part as text, cut around the difference."""
        return self._texts()[1]

    def beginnings(self) -> tuple[str, str]:
        """The start of each part as text."""
        left, right = ("nothing" if v is _ABSENT else show(v) for v in (self.left, self.right))
        return left, right

    def _texts(self) -> tuple[str, str]:
        if self.left is _ABSENT or self.right is _ABSENT:
            return self.beginnings()
        return show_apart(self.left, self.right)


def missing_part(parts: object, value: object) -> Difference | None:
    """The first place where `value` lacks one of `parts`. Mappings may have further keys."""
    return difference(parts, _narrowed(value, parts))


def _narrowed(value: object, parts: object) -> object:
    if isinstance(value, dict) and isinstance(parts, dict):
        return {key: _narrowed(value[key], part) for key, part in parts.items() if key in value}
    if isinstance(value, list) and isinstance(parts, list) and len(value) == len(parts):
        return list(map(_narrowed, value, parts))
    return value


def difference(
    expected: object, actual: object, *, partial: bool = False, where: str = ""
) -> Difference | None:
    """The first place where two values part.

    With `partial`, a mapping speaks only of its own keys, and picks from a list by `id`.
    """
    if not (partial or where) and equal(expected, actual):
        return None
    if partial and isinstance(expected, dict) and isinstance(actual, list):
        actual = {str(item.get("id")): item for item in actual if isinstance(item, dict)}
    if isinstance(expected, dict) and isinstance(actual, dict) and (expected or not actual):
        keys = expected if partial else [*expected, *sorted(actual.keys() - expected.keys())]
        pairs = [(f".{key}", expected.get(key, _ABSENT), actual.get(key, _ABSENT)) for key in keys]
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        pairs = [(f"[{i}]", *pair) for i, pair in enumerate(zip(expected, actual, strict=True))]
    elif equal(expected, actual):
        return None
    else:
        return Difference(where, expected, actual)
    for step, left, right in pairs:
        if found := difference(left, right, partial=partial, where=where + step):
            return found
    return None
