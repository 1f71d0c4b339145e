"""Drivers: what gives an agent its next cell, from a model or from a script."""

from collections.abc import Awaitable, Callable, Iterable
from inspect import isawaitable
from typing import Protocol

from tracemark._support.values import show
from tracemark.agents.ambient import HOST
from tracemark.agents.cell_reply import find_cell
from tracemark.agents.context import AgentContext
from tracemark.agents.errors import DriverError
from tracemark.agents.prompt import render_context

_REQUEST = "Reply with exactly one cell, in a fenced code block."
_REMINDER = (
    "Your last reply held no complete fenced code block that was clearly the cell. "
    "Write one block, labelled cellscript, with no tags around it."
)


class ModelDriver(Protocol):
    """Writes the cells of an agentic method, one at a time."""

    def next_cell(self, context: AgentContext, /) -> str | Awaitable[str]:
        """The source of the next cell. It may be async."""


class ScriptedDriver:
    """Plays `cells` in order. `on_contract_error`, if given, answers each violation instead."""

    def __init__(
        self,
        cells: Iterable[str],
        on_contract_error: Callable[[str], str | Awaitable[str]] | None = None,
    ) -> None:
        if isinstance(cells, str):
            raise TypeError("ScriptedDriver takes a list of cells, not one text")
        self._cells, self._on_contract_error = iter(cells), on_contract_error

    def next_cell(self, context: AgentContext, /) -> str | Awaitable[str]:
        """The next scripted cell. Raises `DriverError` if none is left."""
        if self._on_contract_error and (violation := context.contract_error):
            return self._on_contract_error(violation)
        for cell in self._cells:
            return cell
        raise DriverError("ScriptedDriver ran out of cells")


class CompletionDriver:
    """Over any function, plain or async, from a prompt to text.

    A reply without a cell is asked for again, up to `max_retries` times.
    """

    def __init__(
        self, complete: Callable[[str], str | Awaitable[str]], *, max_retries: int = 2
    ) -> None:
        if max_retries < 0:
            raise ValueError(f"max_retries must not be negative, got {max_retries}")
        self._complete, self._attempts = complete, max_retries + 1

    async def next_cell(self, context: AgentContext, /) -> str:
        """The cell in the model's reply. Raises `DriverError` when the retries are used up."""
        prompt = render_context(context)
        for attempt in range(self._attempts):
            if attempt and (host := HOST.get()):
                host.stop_if_cancelled()
            request = f"{_REMINDER} {_REQUEST}" if attempt else _REQUEST
            reply = await text_of(self._complete(f"{prompt}\n\n{request}"), "the completion")
            if cell := find_cell(reply):
                return cell
        raise DriverError(f"no cell in {self._attempts} replies; the last was {show(reply)}")


async def text_of(answer: object, who: str) -> str:
    """`answer`, awaited if need be. Raises `DriverError`, naming `who`, unless it is text."""
    text = await answer if isawaitable(answer) else answer
    if not isinstance(text, str):
        raise DriverError(f"{who} must give text, not {type(text).__name__}")
    return text
