"""The shape of a visual document, schema 0.1. Its parts refer to each other by opaque ids.

Fields keep the document's spelling, so that a route through these models is one through the file.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tracemark._support.values import Json

SCHEMA_VERSION = "0.1"


def _whole(value: object) -> object:
    """JSON does not tell 5.0 from 5."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Part(BaseModel):
    """A part of a document. It is immutable, and takes no unknown key and no other type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class InputRef(Part):
    """A workflow input."""

    kind: Literal["input"]
    inputId: str


class OutputRef(Part):
    """An output of a state."""

    kind: Literal["node_output"]
    stateId: str
    outputId: str


class BoundRef(Part):
    """A parameter that a policy's trigger binds."""

    kind: Literal["bound"]
    binding: str


class RefExpr(Part):
    """The value of a reference."""

    kind: Literal["ref"]
    ref: InputRef | OutputRef | BoundRef = Field(discriminator="kind")


class LiteralExpr(Part):
    """A value with its type."""

    kind: Literal["literal"]
    type: str
    value: Json


class Not(Part):
    """A negation."""

    kind: Literal["not"]
    expression: "Expression"


class Junction(Part):
    """Operands joined by `and` or by `or`."""

    kind: Literal["and", "or"]
    expressions: list["Expression"]


class MethodCall(Part):
    """A call of `contains`, `eq` or `starts_with`."""

    kind: Literal["method_call"]
    receiver: "Expression"
    method: str
    args: list["Expression"]


class Compare(Part):
    """A comparison of two numbers."""

    kind: Literal["compare"]
    op: Literal["gt", "gte", "lt", "lte"]
    left: "Expression"
    right: "Expression"


class BinOp(Part):
    """Arithmetic on two numbers."""

    kind: Literal["binop"]
    op: Literal["add", "sub", "mul", "div"]
    left: "Expression"
    right: "Expression"


Expression: TypeAlias = Annotated[
    RefExpr | LiteralExpr | Not | Junction | MethodCall | Compare | BinOp,
    Field(discriminator="kind"),
]


class Always(Part):
    """The guard that always holds."""

    kind: Literal["always"]


class Presence(Part):
    """A guard on whether an optional output has a value."""

    kind: Literal["has_value", "missing"]
    ref: OutputRef


class Eq(Part):
    """A guard that holds if its sides are equal."""

    kind: Literal["eq"]
    left: Expression
    right: Expression


class If(Part):
    """A guard with a condition."""

    kind: Literal["if"]
    condition: Expression


class ControlEdge(Part):
    """A transition. Those of one state are tried by ascending `order`."""

    id: str
    sourceStateId: str
    targetStateId: str
    order: Annotated[int, Field(ge=0, lt=2**32), BeforeValidator(_whole)]
    guard: Always | Presence | Eq | If = Field(discriminator="kind")


class DataEdge(Part):
    """A read of `source` by a state."""

    id: str
    source: InputRef | OutputRef = Field(discriminator="kind")
    targetStateId: str
    optional: bool


class ToolArgument(Part):
    """An argument of a tool state's call."""

    name: str
    value: InputRef | OutputRef | LiteralExpr = Field(discriminator="kind")


class ModelExecution(Part):
    """The state asks the model."""

    kind: Literal["model"]


class ToolExecution(Part):
    """The state makes one call."""

    kind: Literal["tool"]
    capability: str
    args: list[ToolArgument]


class Input(Part):
    """A workflow input."""

    id: str
    name: str
    type: str


class Output(Input):
    """An output of a state. Its id is unique only within that state."""

    optional: bool


class State(Part):
    """A stage."""

    id: str
    name: str
    isEntry: bool
    isExit: bool
    prompt: str = ""
    requires: list[str]
    outputs: list[Output]
    execution: ModelExecution | ToolExecution = Field(discriminator="kind")


class Trigger(Part):
    """The capability that a policy guards, and the parameters that it sees."""

    capability: str
    bindings: list[str]


class PolicyArgument(Part):
    """An argument of a required call."""

    name: str
    value: InputRef | BoundRef = Field(discriminator="kind")


class RequiredCall(Part):
    """A call that a `before` policy makes first."""

    capability: str
    args: list[PolicyArgument]


class Policy(Part):
    """A policy. Its `label` becomes its id in the IR."""

    id: str
    label: str
    kind: Literal["before", "deny"]
    trigger: Trigger
    requires: list[RequiredCall]
    condition: Expression | None = None


class Header(Part):
    """The workflow's name, which is its `id`, and its inputs."""

    id: str
    inputs: list[Input]


class Document(Part):
    """A whole visual document."""

    schemaVersion: str
    workflow: Header
    states: list[State]
    controlEdges: list[ControlEdge]
    dataEdges: list[DataEdge]
    policies: list[Policy]
