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
from tracemark.reference.options import RunOptions
from tracemark.reference.prompts import History, render_messages
from tracemark.reference.task import Task


@dataclass(slots=True)
class AskModel:
    """A `ModelRequest` whose prompt is rendered only when someone reads it."""

    stage: str
    _task: Task
    _options: RunOptions
    _context: JsonObject
    _history: History

    @property
    def messages(self) -> list[JsonObject]:
        return render_messages(self._task, self._context, self._history, self.protocol)

    @property
    def tools(self) -> Sequence[ToolSpec]:
        return [tool.spec for tool in self._task.offered.values()]

    @property
    def output_schema(self) -> JsonObject | None:
        # No one schema says "a tool call or the output".
        outputs = self._task.outputs
        if outputs is None or self._task.offered or not self._options.constrains(self.stage):
            return None
        return outputs.json_schema()

    @property
    def generation(self) -> Generation:
        return self._options.generation

    @property
    def protocol(self) -> ActionProtocol:
        return self._options.protocol


class ReadStream(Enum):
    NEXT = auto()
    INTERRUPT = auto()


@dataclass(slots=True)
class CallTool:
    stage: str
    tool: str
    args: JsonObject


@dataclass(slots=True)
class Validate:
    stage: str
    output: JsonObject
    context: JsonObject


Result = TypeVar("Result")
Request: TypeAlias = AskModel | ReadStream | CallTool | Validate
Steps: TypeAlias = Generator[Request, Any, Result]
Emit: TypeAlias = Callable[[Event], object]
