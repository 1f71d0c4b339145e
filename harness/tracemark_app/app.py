"""The one object that an app's function gets."""

import json
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar, cast

from tracemark_app import fields
from tracemark_app.link import Fields
from tracemark_app.run import Run, current_run
from tracemark_app.watching import watched

Tool = TypeVar("Tool", bound=Callable[..., object])
Converted = TypeVar("Converted")
_CONVERTED: dict[tuple[object, str], Any] = {}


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
        return {name: self.watch(_form(mock, is_async=False)) for name, mock in self._mocks.items()}

    @cached_property
    def async_tools(self) -> dict[str, Callable[..., Any]]:
        """The same mocks as coroutine functions."""
        return {name: self.watch(_form(mock, is_async=True)) for name, mock in self._mocks.items()}

    def tools_as(self, convert: Callable[..., Converted], **if_gated: object) -> list[Converted]:
        """The async mocks as a framework's tools: `convert(function)` for each.

        One that needs approval is `convert(function, **if_gated)`. Converting is often slow, so
        later cases get the same objects. They serve the run in whose task they are called.
        """
        tools = []
        for name, mock in self._mocks.items():
            options = if_gated if name in self.needs_approval else {}
            key = convert, repr((mock, options))
            if key not in _CONVERTED:
                form = _form(mock, is_async=True)
                function = watched(current_run.get, form, name, (), is_mocked=True)
                _CONVERTED[key] = convert(function, **options)
            tools.append(_CONVERTED[key])
        return tools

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

    @cached_property
    def output_model(self) -> type | None:
        """The same as a pydantic model, for an app that has pydantic."""
        if self.output_type is None:
            return None
        from pydantic import create_model

        members: Fields = {
            name: (fields.annotation(kind), None if fields.is_optional(kind) else ...)
            for name, kind in self.job["output_fields"].items()
        }
        return create_model("Answer", **members)

    def watch(self, tool: Tool, name: str = "", *, omit: Collection[str] = ()) -> Tool:
        """The app's real `tool`, sync or async, wrapped so that `expect.calls` sees its calls.

        If the case mocks a tool of that name, the mock answers and `tool` does not run. `omit`
        names parameters that do not come from the model, such as a context.
        """
        if not (name := name or getattr(tool, "__name__", "")):
            raise TypeError(f"{tool!r} has no name: write app.watch(tool, NAME)")
        is_mocked = name in self._mocks
        return cast(Tool, watched(lambda: self._run, tool, name, omit, is_mocked=is_mocked))

    def approve(self, tool: str, args: Mapping[str, object] | str) -> bool:
        """Ask the person whether this one call may be made. `args` may be JSON text."""
        if isinstance(args, str):
            with suppress(ValueError):
                args = json.loads(args or "{}")
        return bool(self._run.ask("approve", tool=tool, args=args)["approved"])

    def emit(self, event: Mapping[str, object]) -> None:
        """Report an event of a workflow, before the call that follows it."""
        self._run.tell("event", event=event)


def _form(mock: Fields, *, is_async: bool) -> Callable[..., Any]:
    """An empty function with the mock's name, description and signature."""

    def declared() -> None: ...

    async def declared_async() -> None: ...

    form = declared_async if is_async else declared
    try:
        signature = fields.signature(mock["params"])
    except ValueError as error:
        raise Unsupported(f"a Python tool cannot have these parameters: {error}") from None
    form.__name__ = form.__qualname__ = name = mock["name"]
    form.__doc__ = mock.get("description", f"The {name} tool.")
    form.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    form.__annotations__["return"] = signature.return_annotation
    vars(form)["__signature__"] = signature
    return form
