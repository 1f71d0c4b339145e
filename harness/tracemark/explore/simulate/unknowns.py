"""The values that a simulation is free to choose."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from tracemark._support.values import Json, JsonObject
from tracemark.ir.catalog import acceptor

if TYPE_CHECKING:
    from tracemark.explore.simulate.conditions import Demand

FOLDER = "/project"
_BY_TYPE: JsonObject = {
    "string": "text",
    "path": f"{FOLDER}/file.txt",
    "bool": True,
    "number": 1,
    "json": {"key": "value"},
}
_STRINGS_BY_NAME = {"url": "mock:page", "method": "GET"}


def sample(kind: str, name: str = "") -> Json:
    """The plainest value of a type, other than null."""
    kind = kind.removesuffix("?")
    if kind.endswith("[]"):
        return [sample(kind[:-2])]
    return _STRINGS_BY_NAME.get(name, "text") if kind == "string" else _BY_TYPE[kind]


class Unknown:
    """One input, output or argument. `demands` are those that read it."""

    __slots__ = ("demands", "fixed", "is_input", "kind", "plain", "value")

    def __init__(self, kind: str, value: Json, *, fixed: bool = False) -> None:
        self.kind, self.fixed, self.is_input = kind, fixed, False
        self.value = self.plain = value
        self.demands: list[Demand] = []

    def admits(self, value: Json) -> bool:
        # Null for a required `json` is valid, but no sign of a model or a tool that behaves.
        if value is None:
            return self.kind.endswith("?")
        return acceptor(self.kind.removesuffix("?"))(value)


class Fields:
    """Unknowns by name. The reference's expressions read it as they read a dict of values."""

    __slots__ = ("unknowns",)

    def __init__(self, unknowns: dict[str, Unknown]) -> None:
        self.unknowns = unknowns

    @classmethod
    def free(cls, types: Mapping[str, str]) -> Self:
        return cls(
            {
                name: Unknown(kind, None if kind.endswith("?") else sample(kind, name))
                for name, kind in types.items()
            }
        )

    @classmethod
    def absent(cls, types: Mapping[str, str]) -> Self:
        return cls({name: Unknown(kind, None, fixed=True) for name, kind in types.items()})

    def __getitem__(self, name: str) -> Json:
        return self.unknowns[name].value

    def given(self) -> JsonObject:
        return {name: u.value for name, u in self.unknowns.items() if u.value is not None}
