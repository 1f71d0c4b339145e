"""The base of every model of the suite format."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

MAX_TIMES = 100_000
Times: TypeAlias = Annotated[int, Field(ge=1, le=MAX_TIMES)]
Count: TypeAlias = Annotated[int, Field(ge=0)]
Text: TypeAlias = Annotated[str, Field(min_length=1)]


class SuiteModel(BaseModel):
    """Strict, so that `"3"` is no count. None stands for "not given", never for a written null."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)
    # The keys for which null is a value.
    nullable: ClassVar[Collection[str]] = ()

    def model_post_init(self, context: Any, /) -> None:
        # A key left empty must not switch its check off.
        values = self.__dict__
        for key in self.__pydantic_fields_set__:
            if values[key] is None and key not in self.nullable:
                raise ValueError(f"{key!r} has no value")

    def gives(self, key: str) -> bool:
        """Whether the file writes `key`."""
        return key in self.__pydantic_fields_set__

    def require_one_of(self, *keys: str) -> None:
        """Raise `ValueError` unless the file writes exactly one of `keys`."""
        if sum(map(self.gives, keys)) != 1:
            raise ValueError(f"give exactly one of {', '.join(keys)}")


def shorthand(key: str, whole: Any) -> BeforeValidator:
    """Lets text stand for the mapping `{key: text}`. `whole` is the mapping's type."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value,
        json_schema_input_type=whole | str,
    )


class ScriptEntry(SuiteModel):
    """A part of a script, which `times` repeats."""

    times: Times = 1

    @property
    def characters(self) -> int:
        """The length of the text that each repetition makes a runtime read."""
        return 0

    @property
    def pieces(self) -> int:
        """How many parts it has that make events of their own."""
        return 1


Entry = TypeVar("Entry", bound=ScriptEntry)
Rendered = TypeVar("Rendered")


def expand(entries: Sequence[Entry], render: Callable[[Entry], Rendered]) -> list[Rendered]:
    """Each entry rendered once, and repeated its `times`."""
    return [item for entry in entries for item in [render(entry)] * entry.times]
