"""The syntax tree. Names stay the lexer's tokens, which know where they stand."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lark import Token

from tracemark._support.values import JsonObject

MAX_NESTING = 100


class SourceFault(Exception):
    """The source breaks the clause `rule` at a token or an offset."""

    def __init__(self, rule: str, message: str, at: Token | int, hint: str) -> None:
        self.rule, self.message, self.hint = rule, message, hint
        self.offset = at if isinstance(at, int) else at.start_pos or 0


def too_deep(at: Token) -> SourceFault:
    message = f"this is nested deeper than the limit of {MAX_NESTING} levels"
    return SourceFault("syntax.limits", message, at, "use fewer levels, or a shorter chain")


class Expression(NamedTuple):
    """`token` is the operator, the method or the atom. `depth` counts levels of the IR."""

    form: str
    token: Token
    operands: tuple["Expression", ...] = ()
    depth: int = 0


class Field(NamedTuple):
    name: Token
    type: Token
    array: Token | None
    optional: Token | None
    if_true: Token | None = None
    if_false: Token | None = None


class Read(NamedTuple):
    stage: Token
    field: Token
    optional: Token | None


class Transition(NamedTuple):
    keyword: Token
    condition: Expression | None
    target: Token


class Exec(NamedTuple):
    """Its arguments need no name resolution, so they are IR already."""

    capability: Token
    args: dict[Token, JsonObject]


@dataclass(slots=True)
class Stage:
    """`prompt`, `input`, `output`, `requires` and `exec` are named after their keywords."""

    name: Token
    annotation: Token | None
    prompt: str | None = None
    input: list[Read] = field(default_factory=list)
    output: list[Field] = field(default_factory=list)
    requires: list[Token] = field(default_factory=list)
    exec: Exec | None = None
    transitions: list[Transition] = field(default_factory=list)


class Signature(NamedTuple):
    capability: Token
    parameters: list[Token]


class Policy(NamedTuple):
    """A `deny` has a condition, and a `before` has requirements."""

    trigger: Signature
    requires: list[Signature]
    condition: Expression | None


class Workflow(NamedTuple):
    name: Token
    inputs: list[Field]
    policies: list[Policy]
    stages: list[Stage]
