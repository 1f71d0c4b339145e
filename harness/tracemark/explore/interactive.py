"""Running a workflow from the command line, with a person standing in for what is not given."""

import asyncio
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError

from tracemark._support.documents import explain, plain_scalar
from tracemark._support.settings import load_settings
from tracemark._support.values import Json, JsonObject, printable
from tracemark.dsl import load_workflow
from tracemark.errors import InputError, NemoIRRuntimeError, did_you_mean
from tracemark.ir.catalog import CONFIRM
from tracemark.ir.models import Workflow
from tracemark.kinds.workflow.case import Options
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.runtime.adapters import Tool, with_fallbacks
from tracemark.runtime.openai_model import OpenAIModel
from tracemark.runtime.workflow_agent import WorkflowAgent

_WEBLLM, _OPENAI = "webllm:", "openai:"


def prepare_run(
    file: Path, inputs: Sequence[str], options: Sequence[str], model: str, base_url: str, tools: str
) -> Callable[[Callable[[Event], None]], bool]:
    """Check the arguments. The result runs the workflow, and says whether it completed."""
    workflow = load_workflow(file)
    given, settings = read_inputs(workflow, inputs), read_options(options)
    chromium = load_settings(Path.cwd()).chromium
    own_tools = _load_tools(tools) if tools else []
    own_model = openai_model(model, base_url)
    if model and not own_model and not model.startswith(_WEBLLM):
        own_model = _load(model)
    # Neither a person nor a small model makes native calls.
    settings.setdefault("protocol", "native" if own_model else "envelope")

    async def run(show_event: Callable[[Event], None]) -> bool:
        async with AsyncExitStack() as stack:
            adapter: Any = own_model or _TypedModel()
            available = own_tools
            if model.startswith(_WEBLLM):
                from tracemark.lab.session import WebLLMSession

                session = WebLLMSession(model.removeprefix(_WEBLLM) or None, chromium=chromium)
                adapter = await stack.enter_async_context(session)
                available = with_fallbacks(available, session.tools(workflow.id))
            # Providers refuse a dot in the name of a native tool.
            separator = "_" if settings["protocol"] == "native" else "."
            asked = [
                Tool(name.replace(".", separator), name, partial(_ask_for_result, name))
                for name in workflow.capabilities
            ]
            try:
                agent = WorkflowAgent(
                    workflow, model=adapter, tools=with_fallbacks(available, asked), **settings
                )
            except NemoIRRuntimeError as error:
                raise InputError(str(error), file=file) from None
            try:
                async for event in agent.stream(given):
                    show_event(event)
            except NemoIRRuntimeError:
                return False
            return True

    def start(show_event: Callable[[Event], None]) -> bool:
        with asyncio.Runner() as runner:
            # `runner.run` would hold Ctrl-C back until a prompt is answered.
            return runner.get_loop().run_until_complete(run(show_event))

    return start


def openai_model(spec: str, base_url: str) -> OpenAIModel | None:
    """The model of `--model openai:NAME --base-url URL`, or None if `spec` names another kind."""
    if spec.startswith(_OPENAI) and spec != _OPENAI:
        return OpenAIModel(spec.removeprefix(_OPENAI), base_url=base_url)
    if base_url or spec == _OPENAI:
        raise InputError("name the server's model with --model openai:NAME")
    return None


def read_inputs(workflow: Workflow, pairs: Sequence[str]) -> JsonObject:
    """Text inputs are taken as typed; the others are JSON."""
    types = {given.id: given.type for given in workflow.inputs}
    inputs: JsonObject = {}
    for name, text in _split(pairs):
        if name not in types:
            raise InputError(f"the workflow has no input {name!r}", hint=did_you_mean(name, types))
        try:
            inputs[name] = text if types[name] in ("string", "path") else json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"the input {name} must be JSON for a {types[name]}") from None
    for name in types.keys() - inputs.keys():
        raise InputError(f"the input {name} is missing", hint=f"give it with --input {name}=VALUE")
    return inputs


def read_options(pairs: Sequence[str]) -> JsonObject:
    try:
        return Options.model_validate({k: plain_scalar(v) for k, v in _split(pairs)}).given()
    except ValidationError as error:
        cause, _, hint = explain(error, Options)
        raise InputError(f"--option: {cause}", hint=hint) from None
    except ValueError as error:
        raise InputError(f"--option: {error}") from None


def _split(pairs: Sequence[str]) -> Iterator[tuple[str, str]]:
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"{pair!r} is not NAME=VALUE")
        yield name, text


def _load(spec: str) -> Any:
    sys.path.insert(0, "")
    try:
        return resolve_name(spec)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load {spec}: {error}", hint="write it as MODULE:NAME") from None


def _load_tools(spec: str) -> list[Tool]:
    found = _load(spec)
    if not isinstance(found, Sequence) or not all(isinstance(tool, Tool) for tool in found):
        raise InputError(f"{spec} must be a list of tracemark.Tool")
    return list(found)


class _TypedModel:
    def __init__(self) -> None:
        self._shown: list[JsonObject] = []

    async def complete(self, request: ModelRequest) -> str:
        messages = request.messages
        known = len(self._shown) if messages[: len(self._shown)] == self._shown else 0
        self._shown = messages
        news = [m["content"] for m in messages[known:] if m["role"] != "assistant"]
        return _ask("\n".join([*news, "reply> "]))


def _ask_for_result(capability: str, /, **args: Json) -> Json:
    if capability == CONFIRM:
        return _ask(f"{args['message']} [y/N] ").lower() in ("y", "yes")
    if capability == "user.elicit":
        return _ask(f"{args['question']} ")
    return json.loads(_ask(f"result of {capability} as JSON> "))


def _ask(prompt: str) -> str:
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise EOFError("nothing was typed; --model and --tools stand in for you")
    if not sys.stdin.isatty():
        print(file=sys.stderr)
    return line.strip()
