"""The closed set of things that a run asks of its driver, and the answer to each.

| Request | Answer |
| --- | --- |
| `AskModel` | a `Reply`, a `Failure`, or the first `Delta` of a stream |
| `ReadStream.NEXT` | the next `Delta`, the `Reply` that ends the stream, or a `Failure` |
| `ReadStream.INTERRUPT` | nothing; the driver stops the generation |
| `CallTool` | the result as JSON, or a `Failure` |
| `Validate` | None to accept, or the reason to ask the model again |

A driver cancels a run by closing its generator, so nothing can start afterwards.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeAlias, TypeVar

from tracemark._support.values import JsonObject
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ActionProtocol, Generation, ToolSpec
from tracemark.reference.history import History
from tracemark.reference.options import RunOptions
from tracemark.reference.task import Task


@dataclass(slots=True)
class AskModel:
    """A `ModelRequest` whose prompt is rendered only when someone reads it."""

    stage: str
    _task: Task
    _options: RunOptions
    _context: JsonObject
    _history: History | None
    # How much of the history there was when this request was made.
    _turn_count: int

    @property
    def messages(self) -> list[JsonObject]:
        """The conversation so far. What a caller changes in it reaches no later request."""
        if self._history is None:
            return self._task.opening(self._context, self._options.protocol)
        return self._history.messages(self._turn_count)

    @property
    def tools(self) -> Sequence[ToolSpec]:
        """The tools on offer, each with the JSON Schema of its arguments (protocol.offered)."""
        return (self._history or self._task).tool_specs() if self._task.offered else []

    @property
    def output_schema(self) -> JsonObject | None:
        """The schema to constrain decoding with (schema.opt-out)."""
        # schema.with-tools: no one schema says "a tool call or the output".
        if self._task.offered or not self._options.constrains(self.stage):
            return None
        return (self._history or self._task).output_schema()

    @property
    def generation(self) -> Generation:
        """The sampling parameters (generation.forwarded)."""
        return self._options.generation

    @property
    def protocol(self) -> ActionProtocol:
        """How the model is to call tools."""
        return self._options.protocol


class ReadStream(Enum):
    """Go on with the stream of the latest `AskModel`, or stop it."""

    NEXT = auto()
    INTERRUPT = auto()


@dataclass(slots=True)
class CallTool:
    """Run a tool. The policies have passed."""

    stage: str
    tool: str
    args: JsonObject


@dataclass(slots=True)
class Validate:
    """Ask a stage's validator about an output. `context` holds what the stage read."""

    stage: str
    output: JsonObject
    context: JsonObject


Result = TypeVar("Result")
Request: TypeAlias = AskModel | ReadStream | CallTool | Validate
Steps: TypeAlias = Generator[Request, Any, Result]
Emit: TypeAlias = Callable[[Event], object]
# With None nobody listens, and no event is built.
Listener: TypeAlias = Emit | None
