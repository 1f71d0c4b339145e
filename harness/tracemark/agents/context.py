"""What a driver is told, and the prompt that says it."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tracemark._support.values import Json, JsonObject
from tracemark.agents.declaration import AgenticSpec
from tracemark.agents.members import Members
from tracemark.cells import CellOutcome
from tracemark.cells.data import encode

MAX_ITEM_CHARS = 4_000
MAX_SECTION_CHARS = 16_000

LANGUAGE_GUIDE = """\
LANGUAGE: You act by writing cellscript, one cell at a time. Variables last from cell to cell, and
each argument is a variable. You see each cell's prints and last value before you write the next.
  Values: null, true, false, numbers, "strings", [arrays], {key: value}. Assignment copies.
  Statements: let x = 1; x = x + 1; a[0] = x; if (c) {...} else {...}; while (c) {...};
  for (item in array) {...}. End each statement with a semicolon. # starts a comment.
  Operators: + - * / % == != < <= > >= && || !. The result of && and || is true or false.
  Read state with self.field, and act with self.method(a, b). Only self has methods.
  Builtins: print len push keys range str num upper lower split join abs floor min max sort
  contains slice get. They change nothing in place: write a = push(a, x).
  There are no imports, function definitions, exceptions, files, network or clock."""


@dataclass(frozen=True, slots=True)
class CellRecord:
    code: str
    outcome: CellOutcome
    contract_error: str | None = None


@dataclass(frozen=True, slots=True)
class AgentContext:
    """One request for a cell. What only a prompt needs is worked out when it is read."""

    args: JsonObject
    history: tuple[CellRecord, ...]
    _members: Members
    _spec: AgenticSpec

    @property
    def method(self) -> str:
        return self._spec.function.__name__

    @property
    def system(self) -> str:
        return self._members.system_prompt()

    @property
    def task(self) -> str:
        return inspect.cleandoc(self._spec.function.__doc__ or "")

    @property
    def contract(self) -> str:
        return self._members.agentic_signature(self._spec).result.text

    @property
    def contract_notes(self) -> list[str]:
        return self._members.agentic_signature(self._spec).result.notes

    @property
    def contract_error(self) -> str | None:
        """Why the latest cell's result was refused, if it was."""
        return self.history[-1].contract_error if self.history else None

    @property
    def cells_left(self) -> int:
        return self._spec.max_cells - len(self.history)

    @property
    def fields(self) -> list[str]:
        return list(self._members.describe_fields())

    @property
    def capabilities(self) -> list[str]:
        return list(self._members.describe_methods())


def render_context(context: AgentContext) -> str:
    """The prompt for the next cell. All but the two docstrings is bounded."""
    args = (f"{_json(name)}:{_json(value)}" for name, value in context.args.items())
    lines = [
        f"SYSTEM: {context.system}",
        LANGUAGE_GUIDE,
        f"TASK ({context.method}): {context.task}",
        f"RETURN CONTRACT: {_clip(context.contract)} — finish with return_result(value)",
        *(f"  {note}" for note in _section(context.contract_notes)),
        f"ARGS: {{{','.join(_section(args, clipped=True))}}}",
        "STATE FIELDS: " + (", ".join(_section(context.fields)) or "(none)"),
        "CAPABILITIES: " + ("\n  ".join(_section(context.capabilities)) or "(none)"),
        *_history(context.history),
        f"CELLS LEFT: {context.cells_left}",
    ]
    return "\n".join(lines)


def _history(history: tuple[CellRecord, ...]) -> list[str]:
    """The latest cells that fit, and always the last."""
    blocks: list[str] = []
    room = MAX_SECTION_CHARS
    for record in reversed(history):
        block = "\n".join(_record_lines(record))
        room -= len(block)
        if blocks and room < 0:
            blocks.append(f"({len(history) - len(blocks)} earlier cells are left out)")
            break
        blocks.append(block)
    return blocks[::-1]


def _record_lines(record: CellRecord) -> Iterator[str]:
    outcome = record.outcome
    yield f"CELL:\n{_clip(record.code)}"
    if outcome.prints:
        yield f"PRINTS: {_clip(' | '.join(outcome.prints))}"
    text = _json(outcome.value) if outcome.message is None else _clip(outcome.message)
    yield f"{outcome.kind.upper()}: {text}"
    if record.contract_error:
        yield f"CONTRACT ERROR: {_clip(record.contract_error)}"


def _section(items: Iterable[str], *, clipped: bool = False) -> Iterator[str]:
    room = MAX_SECTION_CHARS
    for item in items:
        text = item if clipped else _clip(item)
        room -= len(text) + 3
        if room < 0:
            yield "… (the rest is left out)"
            return
        yield text


def _json(value: Json) -> str:
    return _clip(encode(value).decode())


def _clip(text: str) -> str:
    extra = len(text) - MAX_ITEM_CHARS
    return text if extra <= 0 else f"{text[:MAX_ITEM_CHARS]}… ({extra} more characters)"
