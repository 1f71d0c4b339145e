"""What a case expects."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from tracemark._support.documents import Route
from tracemark._support.values import Json, JsonObject
from tracemark.suite.model import Count, SuiteModel


def _kind_alone(value: object) -> object:
    return {"kind": value} if isinstance(value, str) else value


Pattern: TypeAlias = Annotated[
    JsonObject, BeforeValidator(_kind_alone, json_schema_input_type=JsonObject | str)
]
Text: TypeAlias = Annotated[str, Field(min_length=1)]


class ExpectedCall(SuiteModel):
    tool: str
    args: JsonObject | None = Field(None, description="All the arguments.")
    args_contain: dict[str, Text] = Field({}, description="Text inside each named argument.")
    args_omit: dict[str, Text] = Field({}, description="Text that each named argument lacks.")


class ExpectedRequest(SuiteModel):
    stage: str | None = None
    adapter: str | None = None
    tools: list[str] | None = Field(None, description="The tools offered, in any order.")
    constrained: bool | None = Field(None, description="Whether an output schema came along.")
    admits: list[Json] = Field([], description="Values that the output schema allows.")
    forbids: list[Json] = Field([], description="Values that the output schema refuses.")
    generation: dict[
        Literal["temperature", "max_tokens", "frequency_penalty", "presence_penalty"], float
    ] = Field({}, description="Generation parameters.")
    mentions: list[Text] = Field([], description="Text that the messages hold.")
    omits: list[Text] = Field([], description="Text that the messages do not hold.")


class Expect(SuiteModel):
    nullable = ("output",)

    output: Json = Field(None, description="The whole output; absent optional fields are null.")
    error: str | None = Field(None, description="The error class that ends the run.")
    rejected: bool = Field(False, description="The workflow is refused before it runs.")
    compiles: bool = Field(False, description="The workflow is accepted; it is not run.")
    cancelled: bool = Field(False, description="The run ends by the case's `cancel`.")
    ir: JsonObject | None = Field(None, min_length=1, description="Parts of the lowered IR.")
    path: list[str] | None = Field(None, description="Every stage started, in order.")
    calls: list[ExpectedCall] | None = Field(None, description="Every call that reached a tool.")
    model_calls: Count | None = Field(None, description="How many replies were asked for.")
    requests: list[ExpectedRequest] | None = Field(None, description="Every request to the model.")
    events: list[Pattern] = Field([], description="Events in this order, others between them.")
    trace: list[Pattern] | None = Field(None, description="Every event, in order.")
    each: dict[str, list[JsonObject]] = Field({}, description="Every event of a kind, in order.")
    absent: list[Pattern] = Field([], description="Events that never occur.")

    @model_validator(mode="after")
    def _says_something_possible(self) -> Self:
        stated = {
            key
            for key in self.model_fields_set
            if key == "output" or getattr(self, key) != type(self).model_fields[key].default
        }
        if not stated:
            raise ValueError("the case expects nothing")
        endings = sorted(stated & {"output", "error", "rejected", "compiles", "cancelled"})
        if len(endings) > 1:
            raise ValueError(f"{endings[0]!r} and {endings[1]!r} cannot both hold")
        if self.compiles and (others := stated - {"compiles", "ir"}):
            raise ValueError(f"with 'compiles' nothing runs, so {min(others)!r} cannot be checked")
        return self

    def patterns(self) -> Iterator[tuple[Route, JsonObject]]:
        for key in ("events", "trace", "absent"):
            for index, pattern in enumerate(getattr(self, key) or ()):
                yield (key, index), pattern
        for kind, patterns in self.each.items():
            for index, pattern in enumerate(patterns or [{}]):
                yield ("each", kind, index), pattern | {"kind": kind}
