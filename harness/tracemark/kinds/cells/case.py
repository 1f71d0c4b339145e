"""A case that runs cells, one after another, on one VM."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tracemark._support.values import Json, JsonObject
from tracemark.judge.calls import ExpectedCall, check_calls
from tracemark.judge.events import check_each
from tracemark.judge.expectations import EventExpectations
from tracemark.protocol.exchange import ActionProtocol
from tracemark.protocol.job_bodies import CellsJob
from tracemark.protocol.jobs import Job
from tracemark.suite.case import Case, Plan
from tracemark.suite.expect import Check, Observed
from tracemark.suite.impossible_patterns import compared_whole, misnamed
from tracemark.suite.mismatch import Mismatch
from tracemark.suite.mocks import ScriptedResults
from tracemark.suite.model import Count, ScriptEntry, SuiteModel, Text, shorthand
from tracemark.suite.script import Script

MAX_CODE_CHARS = 8 * 2**20
# The keys of a cell that say how it is run. Every other key is an expectation.
_INPUTS = {"code", "fuel", "reset"}


class CodePiece(SuiteModel):
    """A part of a cell's source, which `times` repeats."""

    text: str
    times: Annotated[int, Field(ge=1, le=MAX_CODE_CHARS)] = 1


def _as_pieces(value: object) -> object:
    pieces = value if isinstance(value, list) else [value]
    return [{"text": piece} if isinstance(piece, str) else piece for piece in pieces]


class Position(SuiteModel):
    """A place in a cell's source, counted from 1."""

    line: Annotated[int, Field(ge=1)]
    column: Annotated[int, Field(ge=1)]


class Cell(SuiteModel):
    """A cell, and how it must end."""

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
        """Whether the case says anything of this cell's outcome."""
        return bool(self.model_fields_set - _INPUTS)

    def pattern(self) -> JsonObject:
        """The cell's `cell_completed`. It names the outcome, so that no error passes unasked."""
        pattern: JsonObject = {"outcome": self._outcome}
        for key, value in self.model_dump(exclude_unset=True, exclude={"kind", *_INPUTS}).items():
            pattern |= value if key == "position" else {key.removesuffix("_used"): value}
        return pattern


class ExpectedMethodCall(SuiteModel):
    """A call of one of the host's methods."""

    tool: str
    args: list[Json] | None = Field(None, description="All the arguments, in order.")


def _check_method_calls(calls: Sequence[ExpectedMethodCall], run: Observed) -> list[Mismatch]:
    # The harness sees a method's arguments as the list `args`.
    given = (
        {"tool": call.tool} | ({} if call.args is None else {"args": {"args": call.args}})
        for call in calls
    )
    return check_calls(list(map(ExpectedCall.model_validate, given)), run)


class HostExpectations(EventExpectations):
    """What the cells must ask of their host."""

    calls: Annotated[list[ExpectedMethodCall] | None, Check(_check_method_calls)] = Field(
        None, description="Every method call, in order."
    )


class CellCase(Case):
    """Cells that run one after another on one VM, each with what it must give."""

    cells: list[Annotated[Cell, shorthand("code", Cell)]] = Field(min_length=1)
    variables: JsonObject = Field({}, description="Bound before the first cell.")
    fields: JsonObject = Field({}, description="What `self.NAME` reads.")
    tools: dict[str, ScriptedResults] = Field({}, description="What `self.NAME(...)` answers.")
    fuel: Count | None = Field(None, description="Each cell's budget; by default the VM's own.")
    expect: HostExpectations | None = None

    def validate_keys(self) -> None:
        if not self.expectations.stated and not any(cell.expects_something for cell in self.cells):
            hint = "give a cell a `value`, `prints`, `kind` or `message_contains`"
            raise self.origin.error("the case expects nothing", "cells", hint=hint)
        pieces = (piece for cell in self.cells for piece in cell.code)
        if sum(len(piece.text) * piece.times for piece in pieces) > MAX_CODE_CHARS:
            raise self.origin.error(f"the cells pass the limit of {MAX_CODE_CHARS:,} characters")

    def script_entries(self) -> Iterator[ScriptEntry]:
        return (result for tool in self.tools.values() for result in tool.results)

    def never_occurs(self, field: str, value: Json) -> str | None:
        if field == "args" and not isinstance(value, list):
            return compared_whole(field)
        return misnamed(field, value, {"tool": list(self.tools), "field": list(self.fields)})

    def uses(self, protocol: ActionProtocol) -> set[str]:
        return {"cell-limits"} if any(cell.gives("fuel_used") for cell in self.cells) else set()

    def plan(self, protocol: ActionProtocol) -> Plan:
        body: CellsJob = {
            "variables": self.variables,
            "fields": self.fields,
            "tools": list(self.tools),
            "cells": [
                {
                    "code": "".join(piece.text * piece.times for piece in cell.code),
                    "fuel": self.fuel if cell.fuel is None else cell.fuel,
                    "reset": cell.reset,
                }
                for cell in self.cells
            ],
        }
        return Plan(Job("cells", body), Script().with_tools(self.tools))


def check_cells(case: CellCase, run: Observed) -> Iterator[Mismatch]:
    """Each cell ended as it says."""
    for found in check_each({"cell_completed": [cell.pattern() for cell in case.cells]}, run):
        yield found._replace(route=("cells", found.route[-1]))
