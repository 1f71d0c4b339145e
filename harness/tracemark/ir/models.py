"""The workflow IR, in the shape that the published compiler writes."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from tracemark._support.values import Json, JsonObject


def _is_empty(value: object) -> bool:
    return not value


class IrModel(BaseModel):
    """A part of a workflow. It is immutable, and takes no unknown key and no other type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class InputRef(IrModel):
    """A workflow input."""

    kind: Literal["input"] = "input"
    name: str


class OutputRef(IrModel):
    """The latest value of a node's output."""

    kind: Literal["node_output"] = "node_output"
    node: str
    field: str


class BoundRef(IrModel):
    """A variable that a policy's trigger binds. It exists only in that policy."""

    kind: Literal["bound"] = "bound"
    name: str


Ref: TypeAlias = Annotated[InputRef | OutputRef | BoundRef, Field(discriminator="kind")]


class RefExpr(IrModel):
    """The value of a reference."""

    kind: Literal["ref"] = "ref"
    ref: Ref


class LiteralExpr(IrModel):
    """A value with its type, such as `string` or `number[]`."""

    kind: Literal["literal"] = "literal"
    type: str
    value: Json


class Not(IrModel):
    """The negation of a bool."""

    kind: Literal["not"] = "not"
    expr: "Expr"


class And(IrModel):
    """Holds if all of its one or more operands do."""

    kind: Literal["and"] = "and"
    exprs: list["Expr"]


class Or(IrModel):
    """Holds if any of its one or more operands does."""

    kind: Literal["or"] = "or"
    exprs: list["Expr"]


class MethodCall(IrModel):
    """`contains`, `eq` or `starts_with`, with one argument. Only policies have these."""

    kind: Literal["method_call"] = "method_call"
    receiver: "Expr"
    method: str
    args: list["Expr"] = []


class Compare(IrModel):
    """A comparison of two numbers."""

    kind: Literal["compare"] = "compare"
    op: Literal["gt", "gte", "lt", "lte"]
    left: "Expr"
    right: "Expr"


class BinOp(IrModel):
    """Arithmetic on two numbers."""

    kind: Literal["binop"] = "binop"
    op: Literal["add", "sub", "mul", "div"]
    left: "Expr"
    right: "Expr"


Expr: TypeAlias = Annotated[
    RefExpr | LiteralExpr | Not | And | Or | MethodCall | Compare | BinOp,
    Field(discriminator="kind"),
]


class Always(IrModel):
    """The guard that always holds."""

    kind: Literal["always"] = "always"


class HasValue(IrModel):
    """Holds if an optional output has a value."""

    kind: Literal["has_value"] = "has_value"
    ref: Ref


class Missing(IrModel):
    """Holds if an optional output has no value."""

    kind: Literal["missing"] = "missing"
    ref: Ref


class Eq(IrModel):
    """Holds if its sides, which are no numbers, are equal."""

    kind: Literal["eq"] = "eq"
    left: Expr
    right: Expr


class If(IrModel):
    """Holds if its condition does."""

    kind: Literal["if"] = "if"
    cond: Expr


Guard: TypeAlias = Annotated[Always | HasValue | Missing | Eq | If, Field(discriminator="kind")]


class Transition(IrModel):
    """The first by ascending `priority` whose guard holds is taken. `reason` only informs."""

    to: str
    priority: int
    reason: str
    guard: Guard


class Read(IrModel):
    """A value that a node gets. `origin` only informs."""

    ref: Ref
    optional: bool
    origin: str = ""


class Write(IrModel):
    """An output of a node."""

    name: str
    type: str
    optional: bool


class Requirement(IrModel):
    """A capability that a node may use."""

    capability: str


class ModelExecution(IrModel):
    """The node asks the model. This is the default, and is not written."""

    kind: Literal["model"] = "model"


class ToolExecution(IrModel):
    """The node makes one call. Each argument is a `ref` or a `literal`."""

    kind: Literal["tool"] = "tool"
    capability: str
    args: dict[str, Expr] = {}


class Node(IrModel):
    """A stage. Its `annotations` only inform: `workflow` names the entry and the exits."""

    id: str
    annotations: list[str] = []
    prompt: str
    reads: list[Read]
    writes: list[Write]
    requires: list[Requirement]
    transitions: list[Transition]
    execution: ModelExecution | ToolExecution = Field(
        default=ModelExecution(),
        discriminator="kind",
        exclude_if=lambda execution: execution.kind == "model",
    )


class BindArg(IrModel):
    """The parameter of the trigger's capability that a variable stands for."""

    kind: Literal["arg"] = "arg"
    name: str


class Trigger(IrModel):
    """The capability that a policy guards. `bind` holds its variables by name."""

    capability: str
    bind: dict[str, BindArg] = Field(default={}, exclude_if=_is_empty)


class RequiredCall(IrModel):
    """A call that a `before` policy makes first."""

    capability: str
    args: dict[str, RefExpr] = Field(default={}, exclude_if=_is_empty)


class Policy(IrModel):
    """A `before` has `requires`, and a `deny` has a `condition`. Events name it by `id`."""

    id: str
    kind: Literal["before", "deny"]
    trigger: Trigger
    requires: list[RequiredCall] | None = Field(default=None, exclude_if=_is_empty)
    condition: Expr | None = Field(default=None, exclude_if=_is_empty)


class Input(IrModel):
    """A workflow input."""

    id: str
    type: str


class Source(IrModel):
    """Where the IR came from. It only informs."""

    frontend: str
    file: str


class TransitionSemantics(IrModel):
    """Always `first_match_by_priority` and `error_unless_exit`."""

    selection: str
    no_match: str


class Header(IrModel):
    """The workflow's name, and the ids of its entry and its exits."""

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
        """The workflow's name."""
        return self.workflow.id

    def public_fields(self) -> list[tuple[str, Input | Write, str]]:
        """The inputs and the exits' outputs: each one's name, itself, and the key of its name."""
        exits = set(self.workflow.exits)
        writes = [write for node in self.nodes if node.id in exits for write in node.writes]
        return [(i.id, i, "id") for i in self.inputs] + [(w.name, w, "name") for w in writes]

    def capability_uses(self) -> list[Trigger | RequiredCall | Requirement]:
        """Each part of a policy or a node that names a capability, the policies' first."""
        uses: list[Trigger | RequiredCall | Requirement] = []
        for policy in self.policies:
            uses += [policy.trigger, *(policy.requires or ())]
        return uses + [requirement for node in self.nodes for requirement in node.requires]

    def to_json(self) -> JsonObject:
        """The IR as plain data."""
        return self.model_dump(mode="json")
