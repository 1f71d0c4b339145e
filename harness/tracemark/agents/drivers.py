"""Drivers: the one seam where a model enters."""

import re
from collections.abc import Awaitable, Callable, Iterable
from inspect import isawaitable
from typing import Protocol

from tracemark._support.values import show
from tracemark.agents.ambient import HOST
from tracemark.agents.context import AgentContext, render_context
from tracemark.agents.errors import DriverError

_REQUEST = "Reply with exactly one cell, in a fenced code block."
_REMINDER = "Your last reply held no complete fenced code block."
_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n|(`{3,})(?:[\w-]*[ \t]*\r?\n)?", re.M)
# A chat template may open the block itself, so a closing tag on its own line is enough.
_REASONING = re.compile(
    r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|.*?^</think(?:ing)?>[ \t\r]*$", re.S | re.M
)
# Prose such as "Sorry (really)" is valid cellscript, so a bare reply must open as only code does.
_OPENS_AS_CODE = re.compile(
    r"(?:let\s+)?\w+\s*=[^=]|self\.\w|(?:return_result|print)\(|(?:if|for|while)\s*\("
)


class ModelDriver(Protocol):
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
    text = await answer if isawaitable(answer) else answer
    if not isinstance(text, str):
        raise DriverError(f"{who} must give text, not {type(text).__name__}")
    return text


def find_cell(reply: str) -> str | None:
    """The first fenced block, or a reply that is all code. A block cut short is no cell."""
    reply = reply.strip()
    if reasoning := _REASONING.match(reply):
        reply = reply[reasoning.end() :].lstrip()
    opening = _FENCE.search(reply)
    if _OPENS_AS_CODE.match(reply) and not (opening and opening[1]):
        return reply
    if opening is None:
        return None
    fence, rest = opening[1] or opening[2], reply[opening.end() :]
    # A fence on a line of its own comes first, since the code may hold one in a string.
    closing = re.search(rf"^[ \t]*{fence}+\s*?$", rest, re.M) or re.search(fence, rest)
    return rest[: closing.start()].strip() or None if closing else None
