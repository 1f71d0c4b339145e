"""The keys of a raw case that code reads. `parse_case` has checked their types."""

from typing import TypedDict, cast

from tracemark._support.values import Json, JsonObject


class RawTool(TypedDict, total=False):
    """A mock."""

    capability: str
    params: dict[str, str]
    always: Json
    results: list[JsonObject]


class RawExpectations(TypedDict, total=False):
    """What a recorded case expects."""

    output: Json
    error: str
    path: list[str]
    calls: list[JsonObject]
    model_calls: int


class RawCase(TypedDict, total=False):
    """A workflow or agent case, as a suite writes it."""

    name: str
    workflow: str | dict[str, Json]
    options: JsonObject | None
    defaults: JsonObject | None
    tools: dict[str, RawTool]
    model: dict[str, list[JsonObject]]
    validators: dict[str, list[JsonObject]]
    expect: RawExpectations


def keys_of(case: JsonObject) -> RawCase:
    """`case` itself, which must be valid, with the types of its keys."""
    return cast(RawCase, case)


def without_results(case: JsonObject) -> dict[str, JsonObject]:
    """The mocks of a valid case, less their lists of results."""
    tools = cast(dict[str, JsonObject], case.get("tools", {}))
    return {name: {k: v for k, v in tool.items() if k != "results"} for name, tool in tools.items()}
