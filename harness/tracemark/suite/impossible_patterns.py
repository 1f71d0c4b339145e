"""Patterns that no event of a case could match. Under `absent` they would always pass."""

from collections.abc import Mapping, Sequence

from tracemark._support.values import Json, type_name
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG

_CHOICES = {
    "capability": list(CATALOG),
    "channel": ["assistant", "reasoning"],
    # The last is the Python runtime's name for the one before it.
    "category": [
        "stage_output",
        "semantic_output",
        "tool_call",
        "tool_call_parse",
        "model_tool_call_parse",
    ],
    "policy_kind": ["deny", "before"],
    "outcome": ["result", "signal", "error"],
}
_TYPES = {"denied": "bool", "attempt": "number", "priority": "number"}


def misnamed(field: str, value: Json, names: Mapping[str, Sequence[str]]) -> str | None:
    """A hint if `value` is none of those that `field` takes. `names` holds the case's own."""
    # A null capability marks a method that names none.
    if (field, value) == ("capability", None):
        return None
    choices = {**_CHOICES, **names}
    if field in choices and value not in choices[field]:
        return did_you_mean(str(value), choices[field])
    if field in _TYPES and type_name(value) != _TYPES[field]:
        return f"{field} is a {_TYPES[field]}"
    return None


def compared_whole(field: str) -> str:
    """The hint for a pattern that gives only a part of `field`."""
    return f"{field} is compared whole; {field}_contains looks for text in it"
