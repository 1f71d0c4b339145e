"""The syntax tree. Its names are the lexer's strings, which may know where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tracemark.ir.models import Expr

MAX_NESTING = 100


class Token(str):
    """A piece of the source, with its offset. Plain strings stand in until a place is needed."""

    offset: int


def token_at(text: str, offset: int) -> Token:
    """`text` as a token that starts at `offset`."""
    token = Token(text)
    token.offset = offset
    return token


def in_place_of(token: str, text: str) -> str:
    """`text`, at the place of `token` if that has one."""
    return token_at(text, token.offset) if type(token) is Token else text


def offset_of(token: str) -> int:
    """Where `token` starts, or 0 if it does not know."""
    return token.offset if type(token) is Token else 0


class SourceFault(Exception):
    """The source breaks the clause `rule` at a token or an offset."""

    def __init__(self, rule: str, message: str, at: str | int, hint: str) -> None:
        self.rule, self.message, self.hint = rule, message, hint
        self.offset = at if isinstance(at, int) else offset_of(at)


def too_deep(at: str) -> SourceFault:
    """The fault of nesting past `MAX_NESTING`."""
    message = f"this is nested deeper than the limit of {MAX_NESTING} levels"
    return SourceFault("syntax.limits", message, at, "use fewer levels, or a shorter chain")


Form: TypeAlias = Literal[
    "name", "number", "string", "output", "call", "in", "not", "and", "or", "compare", "binop"
]


@dataclass(slots=True)
class Expression:
    """`token` is the operator, the method or the atom. `depth` counts levels of the IR."""

    form: Form
    token: str
    operands: tuple["Expression", ...] = ()
    depth: int = 0


class Field(NamedTuple):
    """An input or an output. `branches` holds the targets for true and for false."""

    name: str
    type: str
    optional: str | None
    branches: tuple[str, str] | None


class Read(NamedTuple):
    """An item of `input:`."""

    stage: str
    field: str
    optional: str | None


@dataclass(slots=True)
class Transition:
    """A `transition` statement. That with `else` has no condition."""

    keyword: str
    condition: Expression | None
    target: str


@dataclass(slots=True)
class Exec:
    """Its arguments need no name resolution, so they are IR already. `reads` are among them."""

    capability: str
    args: dict[str, Expr]
    reads: list[Read]


@dataclass(slots=True)
class Stage:
    """`prompt`, `input`, `output`, `requires` and `exec` are named after their keywords."""

    name: str
    annotation: str | None
    transitions: list[Transition]
    prompt: str | None = None
    input: Sequence[Read] = ()
    output: Sequence[Field] = ()
    requires: Sequence[str] = ()
    exec: Exec | None = None


@dataclass(slots=True)
class Signature:
    """A policy's trigger, or a call that it requires."""

    capability: str
    parameters: list[str]


@dataclass(slots=True)
class Policy:
    """A `deny` has a condition, and a `before` has requirements."""

    trigger: Signature
    requires: list[Signature]
    condition: Expression | None


@dataclass(slots=True)
class Workflow:
    """A whole source file."""

    name: str
    inputs: list[Field]
    policies: list[Policy]
    stages: list[Stage]
