"""The workflow IR, in the shape that the published compiler writes."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from tracemark._support.values import Json, JsonObject


def _is_empty(value: object) -> bool:
    return not value


class IrModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class InputRef(IrModel):
    kind: Literal["input"] = "input"
    name: str


class OutputRef(IrModel):
    kind: Literal["node_output"] = "node_output"
    node: str
    field: str


class BoundRef(IrModel):
    kind: Literal["bound"] = "bound"
    name: str


Ref: TypeAlias = Annotated[InputRef | OutputRef | BoundRef, Field(discriminator="kind")]


class RefExpr(IrModel):
    kind: Literal["ref"] = "ref"
    ref: Ref


class LiteralExpr(IrModel):
    kind: Literal["literal"] = "literal"
    type: str
    value: Json


class Not(IrModel):
    kind: Literal["not"] = "not"
    expr: "Expr"


class And(IrModel):
    kind: Literal["and"] = "and"
    exprs: list["Expr"]


class Or(IrModel):
    kind: Literal["or"] = "or"
    exprs: list["Expr"]


class MethodCall(IrModel):
    kind: Literal["method_call"] = "method_call"
    receiver: "Expr"
    method: str
    args: list["Expr"] = []


class Compare(IrModel):
    kind: Literal["compare"] = "compare"
    op: Literal["gt", "gte", "lt", "lte"]
    left: "Expr"
    right: "Expr"


class BinOp(IrModel):
    kind: Literal["binop"] = "binop"
    op: Literal["add", "sub", "mul", "div"]
    left: "Expr"
    right: "Expr"


Expr: TypeAlias = Annotated[
    RefExpr | LiteralExpr | Not | And | Or | MethodCall | Compare | BinOp,
    Field(discriminator="kind"),
]


class Always(IrModel):
    kind: Literal["always"] = "always"


class HasValue(IrModel):
    kind: Literal["has_value"] = "has_value"
    ref: Ref


class Missing(IrModel):
    kind: Literal["missing"] = "missing"
    ref: Ref


class Eq(IrModel):
    kind: Literal["eq"] = "eq"
    left: Expr
    right: Expr


class If(IrModel):
    kind: Literal["if"] = "if"
    cond: Expr


Guard: TypeAlias = Annotated[Always | HasValue | Missing | Eq | If, Field(discriminator="kind")]


class Transition(IrModel):
    to: str
    priority: int
    reason: str
    guard: Guard


class Read(IrModel):
    ref: Ref
    optional: bool
    origin: str = ""


class Write(IrModel):
    name: str
    type: str
    optional: bool


class Requirement(IrModel):
    capability: str


class ModelExecution(IrModel):
    kind: Literal["model"] = "model"


class ToolExecution(IrModel):
    kind: Literal["tool"] = "tool"
    capability: str
    args: dict[str, Expr] = {}


class Node(IrModel):
    id: str
    annotations: list[str] = []
    prompt: str
    reads: list[Read]
    writes: list[Write]
    requires: list[Requirement]
    transitions: list[Transition]
    execution: ModelExecution | ToolExecution = Field(
        default_factory=ModelExecution,
        discriminator="kind",
        exclude_if=lambda execution: execution.kind == "model",
    )


class BindArg(IrModel):
    kind: Literal["arg"] = "arg"
    name: str


class Trigger(IrModel):
    capability: str
    bind: dict[str, BindArg] = {}


class RequiredCall(IrModel):
    capability: str
    args: dict[str, RefExpr] = Field(default={}, exclude_if=_is_empty)


class Policy(IrModel):
    id: str
    kind: Literal["before", "deny"]
    trigger: Trigger
    requires: list[RequiredCall] | None = Field(default=None, exclude_if=_is_empty)
    condition: Expr | None = Field(default=None, exclude_if=_is_empty)


class Input(IrModel):
    id: str
    type: str


class Source(IrModel):
    frontend: str
    file: str


class TransitionSemantics(IrModel):
    selection: str
    no_match: str


class Header(IrModel):
    id: str
    entry: str
    exits: list[str]
    transition_semantics: TransitionSemantics


class Workflow(IrModel):
    """A whole IR document."""

    ir_version: str
    kind: str
    source: Source
    workflow: Header
    inputs: list[Input]
    capabilities: list[str]
    policies: list[Policy]
    nodes: list[Node]

    @property
    def id(self) -> str:
        return self.workflow.id

    def to_json(self) -> JsonObject:
        return self.model_dump(mode="json")
