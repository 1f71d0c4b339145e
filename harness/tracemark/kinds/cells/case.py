"""A case that runs cells, one after another, on one VM."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tracemark._support.documents import Route
from tracemark._support.values import Json, JsonObject, show
from tracemark.kinds.workflow.impossible_patterns import misnamed
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Origin, Plan
from tracemark.suite.expect import Expect, ExpectedCall, Pattern, Text
from tracemark.suite.model import Count, SuiteModel
from tracemark.suite.script import MAX_CALLS, Script
from tracemark.suite.scripted import ScriptedResult, ScriptedResults, expand

MAX_CODE_CHARS = 8 * 2**20
OUTCOME_FIELDS = ("cell", "outcome", "value", "prints", "message", "line", "column", "fuel")
CELL_EVENTS: dict[str, tuple[str, ...]] = {
    "field_read": ("field", "preview"),
    "host_refused": ("name", "message"),
    "tool_call_started": ("tool", "args"),
    "tool_call_completed": ("tool", "preview"),
    "tool_call_failed": ("tool", "message"),
    "cell_completed": OUTCOME_FIELDS,
}
_OUTCOMES = ("expect", "each", "cell_completed")


class CodePiece(SuiteModel):
    text: str
    times: Annotated[int, Field(ge=1, le=MAX_CODE_CHARS)] = 1


def _as_pieces(value: object) -> object:
    pieces = value if isinstance(value, list) else [value]
    return [{"text": piece} if isinstance(piece, str) else piece for piece in pieces]


class Position(SuiteModel):
    line: Annotated[int, Field(ge=1)]
    column: Annotated[int, Field(ge=1)]


class Cell(SuiteModel):
    nullable = ("value",)

    code: Annotated[
        list[CodePiece],
        BeforeValidator(_as_pieces, json_schema_input_type=list[CodePiece | str] | str),
    ] = Field(description="The source, or the pieces that it is joined from.")
    fuel: Count | None = Field(None, description="This cell's budget, over the case's.")
    reset: bool = Field(False, description="Reset the VM first.")
    kind: Literal["result", "signal", "error"] | None = Field(
        None, description="By default `result`, or `error` with `message_contains` or `position`."
    )
    value: Json = None
    prints: list[str] | None = Field(None, description="All that the cell prints.")
    message_contains: Text | None = Field(None, description="Text inside the error's message.")
    position: Position | None = Field(None, description="Where the error is.")
    fuel_used: Count | None = None

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self._outcome == "error" and self.gives("value"):
            raise ValueError("a cell that ends in an error has no `value`")
        if self._outcome != "error" and (self.message_contains or self.position):
            raise ValueError(f"a {self.kind} has no message and no position")
        return self

    @property
    def _outcome(self) -> str:
        return self.kind or ("error" if self.message_contains or self.position else "result")

    @property
    def expects_something(self) -> bool:
        return bool(self.model_fields_set - {"code", "fuel", "reset"})

    def pattern(self) -> JsonObject:
        """Always names the outcome, so that no error passes unless the case asks for it."""
        pattern: JsonObject = {"outcome": self._outcome}
        for key in ("value", "prints", "message_contains"):
            if self.gives(key):
                pattern[key] = getattr(self, key)
        if self.position:
            pattern |= {"line": self.position.line, "column": self.position.column}
        if self.gives("fuel_used"):
            pattern["fuel"] = self.fuel_used
        return pattern


def code_alone(value: object) -> object:
    return {"code": value} if isinstance(value, str) else value


class ExpectedMethodCall(SuiteModel):
    tool: str
    args: list[Json] | None = Field(None, description="All the arguments, in order.")


class HostExpect(SuiteModel):
    calls: list[ExpectedMethodCall] | None = Field(None, description="Every method call, in order.")
    events: list[Pattern] = Field([], description="Events in this order, others between them.")
    trace: list[Pattern] | None = Field(None, description="Every event, in order.")
    absent: list[Pattern] = Field([], description="Events that never occur.")


@dataclass(frozen=True)
class _CellsOrigin(Origin):
    """What is judged as `expect.each.cell_completed` is written under `cells`."""

    def route(self, *inner: str | int) -> Route:
        return super().route(*(("cells", *inner[3:]) if inner[:3] == _OUTCOMES else inner))


class CellCase(Case):
    event_fields = CELL_EVENTS

    cells: list[Annotated[Cell, BeforeValidator(code_alone, json_schema_input_type=Cell | str)]] = (
        Field(min_length=1)
    )
    variables: JsonObject = Field({}, description="Bound before the first cell.")
    fields: JsonObject = Field({}, description="What `self.NAME` reads.")
    tools: dict[str, ScriptedResults] = Field({}, description="What `self.NAME(...)` answers.")
    fuel: Count | None = Field(None, description="Each cell's budget; by default the VM's own.")
    expect: HostExpect | None = None

    def settle(self, origin: Origin) -> None:
        origin = _CellsOrigin(origin.document, origin.suite, origin.index, origin.raw)
        super().settle(origin)
        if self.expect:
            self.check_patterns(self._expect())
            names = {"tool": list(self.tools), "field": list(self.fields)}
            check_absences(origin, self.expect.absent, names, lambda args: isinstance(args, list))
        about_host = self.expect and self.expect.model_dump(exclude_defaults=True)
        if not about_host and not any(cell.expects_something for cell in self.cells):
            hint = "give a cell a `value`, `prints`, `kind` or `message_contains`"
            raise origin.error("the case expects nothing", "cells", hint=hint)
        pieces = (piece for cell in self.cells for piece in cell.code)
        if sum(len(piece.text) * piece.times for piece in pieces) > MAX_CODE_CHARS:
            raise origin.error(f"the cells pass the limit of {MAX_CODE_CHARS:,} characters")
        check_script_size(origin, self.tools)

    def uses(self, protocol: ActionProtocol) -> set[str]:
        counts_fuel = any(cell.gives("fuel_used") for cell in self.cells)
        return {"cells", "cell-limits"} if counts_fuel else {"cells"}

    def plan(self, protocol: ActionProtocol) -> Plan:
        cells = [
            {
                "code": "".join(piece.text * piece.times for piece in cell.code),
                "fuel": self.fuel if cell.fuel is None else cell.fuel,
                "reset": cell.reset,
            }
            for cell in self.cells
        ]
        body = {"variables": self.variables, "fields": self.fields, "tools": list(self.tools)}
        return Plan(Job("cells", body | {"cells": cells}), tool_script(self.tools), self._expect())

    def _expect(self) -> Expect:
        stated: JsonObject = {"each": {"cell_completed": [cell.pattern() for cell in self.cells]}}
        if self.expect:
            stated |= {key: getattr(self.expect, key) for key in self.expect.model_fields_set}
            if self.expect.calls:
                stated["calls"] = list(map(_expected_call, self.expect.calls))
        return Expect(**stated)


def _expected_call(call: ExpectedMethodCall) -> ExpectedCall:
    given = {} if call.args is None else {"args": {"args": call.args}}
    return ExpectedCall.model_validate({"tool": call.tool, **given})


def tool_script(tools: dict[str, ScriptedResults]) -> Script:
    return Script(
        results={name: expand(tool.results, ScriptedResult.render) for name, tool in tools.items()},
        always={name: tool.always for name, tool in tools.items() if tool.gives("always")},
    )


def check_absences(
    origin: Origin,
    absent: list[JsonObject],
    names: dict[str, list[str]],
    can_be_args: Callable[[Json], bool],
) -> None:
    """Refuse a pattern that no event could match, since it would always pass."""
    names = names | {"outcome": ["result", "signal", "error"]}
    for index, pattern in enumerate(absent):
        for field, value in pattern.items():
            hint = misnamed(field, value, names)
            if field == "args" and not can_be_args(value):
                hint = "args is compared whole; args_contains looks for text in it"
            # A null capability marks a method that names none.
            if hint is not None and (field, value) != ("capability", None):
                cause = f"no event can have {field} {show(value)}"
                raise origin.error(cause, "expect", "absent", index, hint=hint)


def check_script_size(origin: Origin, tools: dict[str, ScriptedResults], replies: int = 0) -> None:
    if replies + sum(result.times for t in tools.values() for result in t.results) > MAX_CALLS:
        raise origin.error(f"the script passes the limit of {MAX_CALLS:,} answers")
