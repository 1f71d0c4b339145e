"""The shape of a visual document, schema 0.1. Its parts refer to each other by opaque ids.

Fields keep the document's spelling, so that a route through these models is one through the file.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from tracemark._support.values import Json
from tracemark.ir.models import IrModel

SCHEMA_VERSION = "0.1"


def _whole(value: object) -> object:
    """JSON does not tell 5.0 from 5."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


class InputRef(IrModel):
    """A workflow input."""

    kind: Literal["input"]
    inputId: str


class OutputRef(IrModel):
    """An output of a state."""

    kind: Literal["node_output"]
    stateId: str
    outputId: str


class BoundRef(IrModel):
    """A parameter that a policy's trigger binds."""

    kind: Literal["bound"]
    binding: str


class RefExpr(IrModel):
    """The value of a reference."""

    kind: Literal["ref"]
    ref: InputRef | OutputRef | BoundRef = Field(discriminator="kind")


class LiteralExpr(IrModel):
    """A value with its type."""

    kind: Literal["literal"]
    type: str
    value: Json


class Not(IrModel):
    """A negation."""

    kind: Literal["not"]
    expression: "Expression"


class Junction(IrModel):
    """Operands joined by `and` or by `or`."""

    kind: Literal["and", "or"]
    expressions: list["Expression"]


class MethodCall(IrModel):
    """A call of `contains`, `eq` or `starts_with`."""

    kind: Literal["method_call"]
    receiver: "Expression"
    method: str
    args: list["Expression"]


class Compare(IrModel):
    """A comparison of two numbers."""

    kind: Literal["compare"]
    op: Literal["gt", "gte", "lt", "lte"]
    left: "Expression"
    right: "Expression"


class BinOp(IrModel):
    """Arithmetic on two numbers."""

    kind: Literal["binop"]
    op: Literal["add", "sub", "mul", "div"]
    left: "Expression"
    right: "Expression"


Expression: TypeAlias = Annotated[
    RefExpr | LiteralExpr | Not | Junction | MethodCall | Compare | BinOp,
    Field(discriminator="kind"),
]


class Always(IrModel):
    """The guard that always holds."""

    kind: Literal["always"]


class Presence(IrModel):
    """A guard on whether an optional output has a value."""

    kind: Literal["has_value", "missing"]
    ref: OutputRef


class Eq(IrModel):
    """A guard that holds if its sides are equal."""

    kind: Literal["eq"]
    left: Expression
    right: Expression


class If(IrModel):
    """A guard with a condition."""

    kind: Literal["if"]
    condition: Expression


class ControlEdge(IrModel):
    """A transition. Those of one state are tried by ascending `order`."""

    id: str
    sourceStateId: str
    targetStateId: str
    order: Annotated[int, Field(ge=0, lt=2**32), BeforeValidator(_whole)]
    guard: Always | Presence | Eq | If = Field(discriminator="kind")


class DataEdge(IrModel):
    """A read of `source` by a state."""

    id: str
    source: InputRef | OutputRef = Field(discriminator="kind")
    targetStateId: str
    optional: bool


class ToolArgument(IrModel):
    """An argument of a tool state's call."""

    name: str
    value: InputRef | OutputRef | LiteralExpr = Field(discriminator="kind")


class ModelExecution(IrModel):
    """The state asks the model."""

    kind: Literal["model"]


class ToolExecution(IrModel):
    """The state makes one call."""

    kind: Literal["tool"]
    capability: str
    args: list[ToolArgument]


class Input(IrModel):
    """A workflow input."""

    id: str
    name: str
    type: str


class Output(Input):
    """An output of a state. Its id is unique only within that state."""

    optional: bool


class State(IrModel):
    """A stage."""

    id: str
    name: str
    isEntry: bool
    isExit: bool
    prompt: str = ""
    requires: list[str]
    outputs: list[Output]
    execution: ModelExecution | ToolExecution = Field(discriminator="kind")


class Trigger(IrModel):
    """The capability that a policy guards, and the parameters that it sees."""

    capability: str
    bindings: list[str]


class PolicyArgument(IrModel):
    """An argument of a required call."""

    name: str
    value: InputRef | BoundRef = Field(discriminator="kind")


class RequiredCall(IrModel):
    """A call that a `before` policy makes first."""

    capability: str
    args: list[PolicyArgument]


class Policy(IrModel):
    """A policy. Its `label` becomes its id in the IR."""

    id: str
    label: str
    kind: Literal["before", "deny"]
    trigger: Trigger
    requires: list[RequiredCall]
    condition: Expression | None = None


class Header(IrModel):
    """The workflow's name, which is its `id`, and its inputs."""

    id: str
    inputs: list[Input]


class Document(IrModel):
    """A whole visual document."""

    schemaVersion: str
    workflow: Header
    states: list[State]
    controlEdges: list[ControlEdge]
    dataEdges: list[DataEdge]
    policies: list[Policy]
