"""The notation of archive cases: rows that stand for several, long values, and loose matches."""

import json
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tracemark._support.values import MAX_DEPTH, Json, show
from tracemark.suite.model import SuiteModel
from tracemark.suite.patterns import Difference, holds_text, missing_part

ABSENT = "$absent"
MAX_ROWS = 256
MAX_REPEATED_CHARACTERS = 100_000


class Row(SuiteModel):
    """An entry of a list, which `each` makes into several."""

    each: dict[
        Annotated[str, Field(pattern=r"^\$\w+$")], Annotated[list[Json], Field(min_length=1)]
    ] = Field({}, description="Values for names such as `$V`, put in all combinations.")

    @model_validator(mode="after")
    def _has_sound_rows(self) -> Self:
        if prod(map(len, self.each.values())) > MAX_ROWS:
            raise ValueError(f"`each` makes more than {MAX_ROWS} rows")
        for _, keys in self._variants():
            if self.each:
                self.model_validate(keys)
        return self

    def rows(self) -> Iterator[tuple[str, Self]]:
        """Each row that this stands for, with the values that tell it from the others."""
        return ((label, self.model_copy(update=keys)) for label, keys in self._variants())

    def _variants(self) -> Iterator[tuple[str, dict[str, Any]]]:
        keys = {key: getattr(self, key) for key in self.model_fields_set - {"each"}}
        for values in product(*self.each.values()):
            label = f" with {show(list(values), 60)}" if values else ""
            yield label, spelled_out(keys, dict(zip(self.each, values, strict=True)))


def spelled_out(value: Any, names: Mapping[str, Json]) -> Any:
    """`value` with each of `names` replaced, and `$repeat` and `$nested` written out.

    Raises `ValueError` if one of those two is ill-formed.
    """
    if isinstance(value, str):
        if value in names:
            return spelled_out(names[value], {})
        for name, meant in names.items():
            value = value.replace(name, meant) if isinstance(meant, str) else value
        return value
    if isinstance(value, list):
        return [spelled_out(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    # A key that a name stands for wins over the same key written out.
    keys = sorted(value, key=names.__contains__)
    whole = {spelled_out(key, names): spelled_out(value[key], names) for key in keys}
    match whole:
        case {"$repeat": [str() | list() as part, int(times)]} if times >= 0:
            # By size and not by count, since one `$repeat` may hold another.
            size = len(part if isinstance(part, str) else json.dumps(part))
            if max(size, 1) * times > MAX_REPEATED_CHARACTERS:
                raise ValueError(f"`$repeat` makes over {MAX_REPEATED_CHARACTERS:,} characters")
            return part * times
        case {"$nested": [inner, int(depth), str(key)]} if depth < MAX_DEPTH:
            for _ in range(depth):
                inner = {key: inner} if key else [inner]
            return inner
        case {"$repeat": _}:
            raise ValueError("`$repeat` takes text or a list, and a count")
        case {"$nested": _}:
            raise ValueError(f"`$nested` takes a value, a depth under {MAX_DEPTH}, and a key")
    return whole


def mismatch(parts: Json, value: Json) -> Difference | None:
    """As `missing_part`. `$absent` stands for no such key, and `{$contains: TEXT}` for text."""
    return missing_part(parts, _as_asked(parts, value))


def _as_asked(parts: Json, value: Json) -> Json:
    if isinstance(parts, dict) and "$contains" in parts:
        # Not the text itself, which is the runtime's wording.
        return parts if holds_text(value, str(parts["$contains"])) else "other text"
    if isinstance(parts, dict) and isinstance(value, dict):
        absent = {key: ABSENT for key, part in parts.items() if part == ABSENT}
        return absent | {key: _as_asked(parts[key], value[key]) for key in parts if key in value}
    if isinstance(parts, list) and isinstance(value, list):
        if len(parts) != len(value):
            return f"a list of {len(value)}"
        return list(map(_as_asked, parts, value))
    return value
