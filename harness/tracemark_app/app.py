"""The one object that an app's function gets."""

import threading
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, TypeVar, cast

from tracemark_app import fields
from tracemark_app.link import Fields
from tracemark_app.run import Run
from tracemark_app.watching import watched

Tool = TypeVar("Tool", bound=Callable[..., object])


class Unsupported(Exception):
    """An app raises this to decline a case that its declared features do not rule out."""


class App:
    """All that an app learns of a case: neither its script nor its expectations."""

    #: The provider takes any key and any model name. These are for clients that need one.
    api_key = "tracemark"
    model = "scripted"

    def __init__(self, order: Fields, run: Run) -> None:
        #: The job as the backend protocol gives it. A workflow's job always has `ir`.
        self.job: Fields = order["job"]
        #: `loop` or `workflow`.
        self.kind: str = order["kind"]
        #: One of the declared modes.
        self.mode: str = order.get("mode", "")
        #: The provider's base URL, for OpenAI's clients and Anthropic's alike.
        self.url: str = order["provider_url"]
        #: A loop's user message.
        self.prompt: str = self.job.get("prompt", "")
        #: A workflow's inputs, and those of its run options that the case sets.
        self.inputs: Fields = self.job.get("inputs", {})
        self.options: Fields = self.job.get("defaults", {}) | self.job.get("options", {})
        #: The most replies that a loop may ask for, or None to leave its default.
        self.max_steps: int | None = self.job.get("max_steps")
        #: Set once the case cancels the run. The task of an async app is cancelled too.
        self.cancelled: threading.Event = run.cancelled
        self._run = run
        self._mocks: dict[str, Fields] = {tool["name"]: tool for tool in self.job["tools"]}
        #: The names of the tools that may be called only after `approve`.
        self.needs_approval = [name for name, m in self._mocks.items() if m.get("needs_approval")]

    @cached_property
    def tools(self) -> dict[str, Callable[..., Any]]:
        """The mocks by name, as functions with a name, a docstring and a typed signature."""
        return {name: self._mock(name, is_async=False) for name in self._mocks}

    @cached_property
    def async_tools(self) -> dict[str, Callable[..., Any]]:
        """The same mocks as coroutine functions."""
        return {name: self._mock(name, is_async=True) for name in self._mocks}

    @cached_property
    def schemas(self) -> dict[str, Fields]:
        """The JSON Schema of each mock's arguments."""
        return {name: fields.json_schema(mock["params"]) for name, mock in self._mocks.items()}

    @cached_property
    def output_schema(self) -> Fields | None:
        """The JSON Schema of a loop's structured output, or None if the answer is text."""
        declared = self.job.get("output_fields")
        return fields.json_schema(declared) if declared else None

    @cached_property
    def output_type(self) -> type | None:
        """The structured output as a dataclass, or None if the answer is text."""
        declared = self.job.get("output_fields")
        try:
            return fields.dataclass_of("Answer", declared) if declared else None
        except TypeError as error:
            raise Unsupported(f"a dataclass cannot have these fields: {error}") from None

    def watch(self, tool: Tool, name: str = "", *, omit: Collection[str] = ()) -> Tool:
        """The app's real `tool`, sync or async, wrapped so that `expect.calls` sees its calls.

        If the case mocks a tool of that name, the mock answers and `tool` does not run. `omit`
        names parameters that do not come from the model, such as a context.
        """
        name = name or tool.__name__
        return cast(Tool, watched(self._run, tool, name, omit, is_mocked=name in self._mocks))

    def approve(self, tool: str, args: Mapping[str, object]) -> bool:
        """Ask the person whether this one call may be made."""
        return bool(self._run.ask("approve", tool=tool, args=args)["approved"])

    def emit(self, event: Mapping[str, object]) -> None:
        """Report an event of a workflow, before the call that follows it."""
        self._run.tell("event", event=event)

    def _mock(self, name: str, *, is_async: bool) -> Callable[..., Any]:
        def declared() -> None: ...

        async def declared_async() -> None: ...

        form = declared_async if is_async else declared
        try:
            signature = fields.signature(self._mocks[name]["params"])
        except ValueError as error:
            raise Unsupported(f"a Python tool cannot have these parameters: {error}") from None
        form.__name__ = form.__qualname__ = name
        form.__doc__ = self._mocks[name].get("description", f"The {name} tool.")
        form.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
        form.__annotations__["return"] = signature.return_annotation
        vars(form)["__signature__"] = signature
        return self.watch(form)
