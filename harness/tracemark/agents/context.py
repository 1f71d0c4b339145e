"""What a driver is told when it is asked for a cell."""

import inspect
from dataclasses import dataclass

from tracemark._support.values import JsonObject
from tracemark.agents.declaration import AgenticSpec
from tracemark.agents.members import Members
from tracemark.cells import CellOutcome


@dataclass(frozen=True, slots=True)
class CellRecord:
    """An earlier cell, its outcome, and why its result was refused if it was."""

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
        """The agentic method's name."""
        return self._spec.function.__name__

    @property
    def system(self) -> str:
        """The agent's docstring."""
        return self._members.system_prompt()

    @property
    def task(self) -> str:
        """The method's docstring."""
        return inspect.cleandoc(self._spec.function.__doc__ or "")

    @property
    def contract(self) -> str:
        """What the result must be, as text."""
        return self._members.agentic_signature(self._spec).result.text

    @property
    def contract_notes(self) -> list[str]:
        """The descriptions of the result's fields."""
        return self._members.agentic_signature(self._spec).result.notes

    @property
    def contract_error(self) -> str | None:
        """Why the latest cell's result was refused, if it was."""
        return self.history[-1].contract_error if self.history else None

    @property
    def cells_left(self) -> int:
        """How many cells the call may still run, the next included."""
        return self._spec.max_cells - len(self.history)

    @property
    def fields(self) -> list[str]:
        """Each field that a cell can read, with its type if it is annotated."""
        return list(self._members.describe_fields())

    @property
    def capabilities(self) -> list[str]:
        """Each method that a cell can call, with its signature and docstring."""
        return list(self._members.describe_methods())
