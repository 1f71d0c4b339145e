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
from tracemark._support.exiting import finalize_users_objects
from tracemark._support.masking import Masker
from tracemark._support.settings import load_settings
from tracemark._support.values import Json, JsonObject, printable, to_json
from tracemark.dsl import load_workflow
from tracemark.errors import InputError, NemoIRRuntimeError, did_you_mean
from tracemark.explore.capture import Capture
from tracemark.explore.recording import Recording
from tracemark.explore.saving import check_writable, save_cases
from tracemark.ir.catalog import CONFIRM
from tracemark.ir.models import Workflow
from tracemark.judge.diff import diff_traces
from tracemark.kinds.workflow.case import Options
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import ModelRequest
from tracemark.protocol.masked_trace import TraceMasker
from tracemark.runtime.adapters import Tool, with_fallbacks
from tracemark.runtime.openai_model import OpenAIModel
from tracemark.runtime.workflow_agent import WorkflowAgent

_WEBLLM, _OPENAI = "webllm:", "openai:"
_COMMENT = (
    "The replies and results are those of a real run.\nThe expectations are what the reference did."
)


def prepare_run(
    file: Path,
    inputs: Sequence[str],
    options: Sequence[str],
    model: str,
    base_url: str,
    tools: str,
    save: Path | None = None,
) -> Callable[[Callable[[Event], None]], bool]:
    """Check the arguments of `tracemark run`, or raise `InputError`.

    The result runs the workflow, hands each event to its argument with credentials masked, and
    says whether the run completed. However the run ends, it is saved as a case in `save`.
    """
    workflow = load_workflow(file)
    if save:
        check_writable(save)
    given, settings = read_inputs(workflow, inputs), read_options(options)
    chromium = load_settings(Path.cwd()).chromium
    own_tools = _load_tools(tools) if tools else []
    own_model = openai_model(model, base_url)
    if model and not own_model and not model.startswith(_WEBLLM):
        own_model = _load(model)
    # Neither a person nor a small model makes native calls.
    settings.setdefault("protocol", "native" if own_model else "envelope")
    capture, events = Capture(), list[Event]()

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
            available = with_fallbacks(available, asked)
            if save:
                adapter, available = capture.model(adapter), capture.tools(available)
            try:
                agent = WorkflowAgent(
                    workflow, model=adapter, tools=available, ui=None, validators=None, **settings
                )
            except NemoIRRuntimeError as error:
                raise InputError(str(error), file=file) from None
            trace = TraceMasker(Masker(inputs))
            try:
                async for event in agent.stream(given):
                    events.append(event)
                    for masked in trace.feed(event):
                        show_event(masked)
            except NemoIRRuntimeError:
                return False
            return True

    def start(show_event: Callable[[Event], None]) -> bool:
        try:
            with asyncio.Runner() as runner:
                # `runner.run` would hold Ctrl-C back until a prompt is answered.
                return runner.get_loop().run_until_complete(run(show_event))
        finally:
            if save and events:
                reference = {"file": str(file.resolve())}
                base: JsonObject = {"workflow": reference, "inputs": given, "options": settings}
                _save(save, file.stem, capture.replay(base), events)

    return start


def _save(path: Path, name: str, replay: Recording, events: Sequence[Event]) -> None:
    warnings = save_cases(path, [replay.case(name)], _COMMENT)
    real, mocked = (
        [event for event in trace if event["kind"] != "model_delta"]
        for trace in (events, replay.events)
    )
    # A run that was interrupted has no last events to compare.
    if diff_traces(real, mocked[: len(real)]):
        warnings.append("with mocks the run takes another course, as when it followed a link")
    for line in (*(f"warning: {text}" for text in warnings), f"Saved the case in {path}"):
        print(printable(line), file=sys.stderr)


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
    """The options of `NAME=VALUE` pairs, as a suite writes them. Raises `InputError`."""
    try:
        options = Options.model_validate({k: plain_scalar(v) for k, v in _split(pairs)})
        return options.model_dump(exclude_unset=True)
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
    finalize_users_objects()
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
        news = [str(m["content"]) for m in messages[known:] if m["role"] != "assistant"]
        return _ask("\n".join([*news, "reply> "]))


def _ask_for_result(capability: str, /, **args: Json) -> Json:
    if capability == CONFIRM:
        return _ask(f"{args['message']} [y/N] ").lower() in ("y", "yes")
    if capability == "user.elicit":
        return _ask(f"{args['question']} ")
    return to_json(json.loads(_ask(f"result of {capability} as JSON> ")))


def _ask(prompt: str) -> str:
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise EOFError("nothing was typed; --model and --tools stand in for you")
    if not sys.stdin.isatty():
        print(file=sys.stderr)
    return line.strip()
