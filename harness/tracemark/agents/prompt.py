"""The prompt that asks a model for its next cell.

It runs from what never changes to what changes with each cell, so that a provider can cache its
start: the agent's role, the language, the agent's members, the task, and the work so far.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tracemark._support.values import Json
from tracemark.agents.context import AgentContext, CellRecord
from tracemark.agents.members import is_cell_name

MAX_ITEM_CHARS = 4_000
MAX_SECTION_CHARS = 16_000

_LANGUAGE = """\
## How you work
You write short programs, called cells, in cellscript. After each cell you see what it printed and
its last value. Variables last from cell to cell.
- Values: null, true, false, numbers, "strings", [arrays], {key: value}. Assignment copies.
- Statements: let x = 1; x = x + 1; a[0] = x; if (c) {...} else {...}; while (c) {...};
  for (item in array) {...}. End each statement with a semicolon. # starts a comment.
- Operators: + - * / % == != < <= > >= && || !. The result of && and || is true or false.
- Builtins: print len push keys range str num upper lower split join abs floor min max sort
  contains slice get. They change nothing in place: write a = push(a, x).
- Only self has methods. There are no imports, function definitions or exceptions."""


def render_context(context: AgentContext) -> str:
    """The prompt for the next cell. All but the two docstrings is bounded."""
    left = context.cells_left
    paragraphs = [
        context.system,
        _LANGUAGE,
        _listing("## Data that you can read", map(_clip, context.fields)),
        _listing("## Methods that you can call, by position", map(_clip, context.capabilities)),
        f"## Your task: {context.method}\n{context.task}".rstrip(),
        _arguments(context.args),
        "When you have the answer, pass it to return_result(...). "
        f"Its type must be {_clip(context.contract)}",
        _listing("What its fields mean:", map(_clip, context.contract_notes)),
        *_work_so_far(context.history),
        f"You may run {left} more cells." if left > 1 else "The next cell is your last.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _arguments(args: Mapping[str, Json]) -> str:
    # Users' completion functions look for the label and the compact object.
    members = (f'"{name}":{_json(value)}' for name, value in args.items() if is_cell_name(name))
    shown = ",".join(_fitting(members))
    return shown and f"Each argument is already set as a variable.\nARGS: {{{shown}}}"


def _listing(heading: str, items: Iterable[str]) -> str:
    """The items under `heading`, or nothing if there are none."""
    lines = [f"- {item}" for item in _fitting(items)]
    return "\n".join([heading, *lines]) if lines else ""


def _fitting(items: Iterable[str]) -> Iterator[str]:
    room = MAX_SECTION_CHARS
    for item in items:
        room -= len(item) + 3
        if room < 0:
            yield "… (the rest is left out)"
            return
        yield item


def _work_so_far(history: Sequence[CellRecord]) -> list[str]:
    """The latest cells that fit, and always the last."""
    shown: list[str] = []
    room = MAX_SECTION_CHARS
    for number in range(len(history), 0, -1):
        account = "\n".join(_account(number, history[number - 1]))
        room -= len(account)
        if shown and room < 0:
            shown.append(f"({number} earlier cells are left out)")
            break
        shown.append(account)
    return ["## Your work so far", *reversed(shown)] if shown else []


def _account(number: int, record: CellRecord) -> Iterator[str]:
    outcome = record.outcome
    yield f"Cell {number} was:\n{_fenced(record.code)}"
    if outcome.prints:
        yield "It printed:\n" + _fenced("\n".join(outcome.prints))
    if outcome.message is not None:
        yield f"It failed: {_clip(outcome.message)}"
    elif record.contract_error:
        yield f"It answered {_json(outcome.value)}, which was refused:"
        yield _clip(record.contract_error)
    else:
        yield f"Its value was {_json(outcome.value)}"


def _fenced(text: str) -> str:
    """`text` in a code block that nothing in it can close."""
    text = _clip(text)
    fence = "`" * max((len(run) + 1 for run in re.findall("```+", text)), default=3)
    return f"{fence}\n{text}\n{fence}"


def _json(value: Json) -> str:
    return _clip(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _clip(text: str) -> str:
    extra = len(text) - MAX_ITEM_CHARS
    return text if extra <= 0 else f"{text[:MAX_ITEM_CHARS]}… ({extra} more characters)"
