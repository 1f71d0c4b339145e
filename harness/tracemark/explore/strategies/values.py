"""JSON values by the type that the source declares."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st

from tracemark._support.values import Json

_T = TypeVar("_T")

# Conditions are built from the same few constants, so that they are often met exactly.
TEXTS = ("a", "b", "ab", "mock:a", "")
NUMBERS = (1, 0, 2, 0.5, 10)
# Absolute and in normal form but for `..`: runtimes resolve other paths differently by design.
PATHS = ("/w", "/w/a", "/wa", "/w/../a", "/")

HOSTILE_TEXTS = (
    'say "hi"',
    "back\\slash",
    "two\nlines",
    " padded ",
    "é😀",
    "\u2028",
    "\x00",
    "${x} {y} %s $&",
    "```json",
    "<think>",
    '{"a": 1}',
    "null",
)
_HOSTILE_NUMBERS = (-1, -0.5, 1e-7, 1e21, 2**53 - 1, 1.7e308, 5e-324)
_HOSTILE_JSON: tuple[Json, ...] = (None, [], {}, {"__proto__": {"a": 1}}, {"kind": "final"}, [None])
_PLAIN: dict[str, Json] = {"string": "a", "number": 1, "bool": True, "path": "/w", "json": 1}


@cache
def _indexes(count: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(count))


def pick(draw: st.DrawFn, options: Sequence[_T]) -> _T:
    """As `draw(st.sampled_from(options))`, without the cost of a new strategy for each draw."""
    return options[draw(_indexes(len(options)))]


def plain_value(kind: str) -> Json:
    """The least remarkable value of a type such as `number` or `string[]?`."""
    kind = kind.removesuffix("?")
    return [_PLAIN[kind[:-2]]] if kind.endswith("[]") else _PLAIN[kind]


@cache
def values_of(kind: str, *, hostile: bool = False) -> st.SearchStrategy[Json]:
    """Values of a type. `hostile` ones are valid too, and are hard to quote, print or keep."""
    if kind.endswith("?"):
        return values_of(kind[:-1], hostile=hostile) | st.none()
    if kind.endswith("[]"):
        return st.lists(values_of(kind[:-2], hostile=hostile), max_size=2)
    if kind == "json":
        leaves = st.one_of([values_of(k, hostile=hostile) for k in ("number", "string", "bool")])
        nested = leaves | st.lists(leaves, max_size=2) | st.fixed_dictionaries({"k": leaves})
        return st.sampled_from(_HOSTILE_JSON) | nested if hostile else nested
    if kind == "string":
        return st.sampled_from(HOSTILE_TEXTS if hostile else TEXTS)
    if kind == "number":
        return st.sampled_from(_HOSTILE_NUMBERS if hostile else NUMBERS)
    return st.sampled_from(PATHS) if kind == "path" else st.booleans()
