"""The workflow IR, in the shape that the published compiler writes."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias, TypeVar, dataclass_transform

from pydantic import ConfigDict, Field, StrictBool, StrictInt, TypeAdapter

from tracemark._support.field_defaults import empty_list
from tracemark._support.values import Json, JsonObject

Part = TypeVar("Part")

_OMITTED_IF_EMPTY = Field(exclude_if=lambda value: not value)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _part(cls: type[Part]) -> type[Part]:
    """Frozen for the type checker only: real freezing doubles the cost of making a part."""
    return dataclass(cls, slots=True, unsafe_hash=True)


# Gives what reads and writes a class as data.
adapter_of: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class IrModel:
    """A part of a workflow. It is never changed: `dataclasses.replace` gives an edited copy."""

    __slots__: tuple[str, ...] = ()
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    @classmethod
    def from_json(cls, value: Json) -> Self:
        """Checks only the shape. Raises `ValidationError` for an unknown key or another type."""
        part: Self = adapter_of(cls).validate_python(value)
        return part

    def to_json(self) -> JsonObject:
        """The part as plain data."""
        data: JsonObject = adapter_of(type(self)).dump_python(self, mode="json")
        return data

    def by_key(self) -> Mapping[str, object]:
        """The values of the part's fields."""
        return {key: getattr(self, key) for key in self.__slots__}


@_part
class InputRef(IrModel):
    """A workflow input."""

    kind: Literal["input"] = field(default="input", kw_only=True)
    name: str


@_part
class OutputRef(IrModel):
    """The latest value of a node's output."""

    kind: Literal["node_output"] = field(default="node_output", kw_only=True)
    node: str
    field: str


@_part
class BoundRef(IrModel):
    """A variable that a policy's trigger binds. It exists only in that policy."""

    kind: Literal["bound"] = field(default="bound", kw_only=True)
    name: str


Ref: TypeAlias = Annotated[InputRef | OutputRef | BoundRef, Field(discriminator="kind")]


@_part
class RefExpr(IrModel):
    """The value of a reference."""

    kind: Literal["ref"] = field(default="ref", kw_only=True)
    ref: Ref


@_part
class LiteralExpr(IrModel):
    """A value with its type, such as `string` or `number[]`."""

    kind: Literal["literal"] = field(default="literal", kw_only=True)
    type: str
    value: Json


@_part
class Not(IrModel):
    """The negation of a bool."""

    kind: Literal["not"] = field(default="not", kw_only=True)
    expr: "Expr"


@_part
class And(IrModel):
    """Holds if all of its one or more operands do."""

    kind: Literal["and"] = field(default="and", kw_only=True)
    exprs: list["Expr"]


@_part
class Or(IrModel):
    """Holds if any of its one or more operands does."""

    kind: Literal["or"] = field(default="or", kw_only=True)
    exprs: list["Expr"]


@_part
class MethodCall(IrModel):
    """`contains`, `eq` or `starts_with`, with one argument. Only policies have these."""

    kind: Literal["method_call"] = field(default="method_call", kw_only=True)
    receiver: "Expr"
    method: str
    args: list["Expr"] = field(default_factory=empty_list)


CompareOp: TypeAlias = Literal["gt", "gte", "lt", "lte"]
ArithmeticOp: TypeAlias = Literal["add", "sub", "mul", "div"]


@_part
class Compare(IrModel):
    """A comparison of two numbers."""

    kind: Literal["compare"] = field(default="compare", kw_only=True)
    op: CompareOp
    left: "Expr"
    right: "Expr"


@_part
class BinOp(IrModel):
    """Arithmetic on two numbers."""

    kind: Literal["binop"] = field(default="binop", kw_only=True)
    op: ArithmeticOp
    left: "Expr"
    right: "Expr"


Expr: TypeAlias = Annotated[
    RefExpr | LiteralExpr | Not | And | Or | MethodCall | Compare | BinOp,
    Field(discriminator="kind"),
]


@_part
class Always(IrModel):
    """The guard that always holds."""

    kind: Literal["always"] = field(default="always", kw_only=True)


@_part
class HasValue(IrModel):
    """Holds if an optional output has a value."""

    kind: Literal["has_value"] = field(default="has_value", kw_only=True)
    ref: Ref


@_part
class Missing(IrModel):
    """Holds if an optional output has no value."""

    kind: Literal["missing"] = field(default="missing", kw_only=True)
    ref: Ref


@_part
class Eq(IrModel):
    """Holds if its sides, which are no numbers, are equal."""

    kind: Literal["eq"] = field(default="eq", kw_only=True)
    left: Expr
    right: Expr


@_part
class If(IrModel):
    """Holds if its condition does."""

    kind: Literal["if"] = field(default="if", kw_only=True)
    cond: Expr


Guard: TypeAlias = Annotated[Always | HasValue | Missing | Eq | If, Field(discriminator="kind")]


@_part
class Transition(IrModel):
    """The first by ascending `priority` whose guard holds is taken. `reason` only informs."""

    to: str
    priority: StrictInt
    reason: str
    guard: Guard


@_part
class Read(IrModel):
    """A value that a node gets. `origin` only informs."""

    ref: Ref
    optional: StrictBool
    origin: str = ""


@_part
class Write(IrModel):
    """An output of a node."""

    name: str
    type: str
    optional: StrictBool


@_part
class Requirement(IrModel):
    """A capability that a node may use."""

    capability: str


@_part
class ModelExecution(IrModel):
    """The node asks the model. This is the default, and is not written."""

    kind: Literal["model"] = field(default="model", kw_only=True)


BY_MODEL = ModelExecution()


@_part
class ToolExecution(IrModel):
    """The node makes one call. Each argument is a `ref` or a `literal`."""

    kind: Literal["tool"] = field(default="tool", kw_only=True)
    capability: str
    args: dict[str, Expr] = field(default_factory=dict)


@_part
class Node(IrModel):
    """A stage. Its `annotations` only inform: `workflow` names the entry and the exits."""

    id: str
    _: KW_ONLY
    annotations: list[str] = field(default_factory=empty_list)
    prompt: str
    reads: list[Read]
    writes: list[Write]
    requires: list[Requirement]
    transitions: list[Transition]
    execution: Annotated[
        ModelExecution | ToolExecution,
        Field(discriminator="kind", exclude_if=lambda execution: execution.kind == "model"),
    ] = BY_MODEL


@_part
class BindArg(IrModel):
    """The parameter of the trigger's capability that a variable stands for."""

    kind: Literal["arg"] = field(default="arg", kw_only=True)
    name: str


@_part
class Trigger(IrModel):
    """The capability that a policy guards. `bind` holds its variables by name."""

    capability: str
    bind: Annotated[dict[str, BindArg], _OMITTED_IF_EMPTY] = field(default_factory=dict)


@_part
class RequiredCall(IrModel):
    """A call that a `before` policy makes first."""

    capability: str
    args: Annotated[dict[str, RefExpr], _OMITTED_IF_EMPTY] = field(default_factory=dict)


@_part
class Policy(IrModel):
    """A `before` has `requires`, and a `deny` has a `condition`. Events name it by `id`."""

    id: str
    kind: Literal["before", "deny"]
    trigger: Trigger
    requires: Annotated[list[RequiredCall] | None, _OMITTED_IF_EMPTY] = None
    condition: Annotated[Expr | None, _OMITTED_IF_EMPTY] = None


@_part
class Input(IrModel):
    """A workflow input."""

    id: str
    type: str


@_part
class Source(IrModel):
    """Where the IR came from. It only informs."""

    frontend: str
    file: str


@_part
class TransitionSemantics(IrModel):
    """Always `first_match_by_priority` and `error_unless_exit`."""

    selection: str
    no_match: str


@_part
class Header(IrModel):
    """The workflow's name, and the ids of its entry and its exits."""

    id: str
    entry: str
    exits: list[str]
    transition_semantics: TransitionSemantics


@_part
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
