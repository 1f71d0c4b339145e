"""Expectations about the requests that reached the model."""

import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from tracemark._support.values import Json, JsonObject, equal, show
from tracemark.judge.history import ExpectedMessage, unmet_history
from tracemark.protocol.exchange import ModelRequest
from tracemark.suite.expect import Observed
from tracemark.suite.mismatch import Mismatch, unmet
from tracemark.suite.model import Count, SuiteModel, Text
from tracemark.suite.patterns import holds_text, missing_part

# What is expected under which key, and what was found instead.
_Unmet = tuple[str, str, str]


class ExpectedSchema(SuiteModel):
    """What the JSON Schema of a tool's arguments must be like."""

    includes: JsonObject = Field({}, description="Parts of the schema; it may have more keys.")
    admits: list[Json] = Field([], description="Arguments that it allows.")
    forbids: list[Json] = Field([], description="Arguments that it refuses.")


class ExpectedRequest(SuiteModel):
    """What one request must be like. Only the given keys are compared."""

    stage: str | None = None
    adapter: str | None = None
    prompt: str | None = Field(None, description="The stage's whole prompt.")
    reads: list[str] | None = Field(None, description="All that the stage reads, in any order.")
    outputs: dict[str, str] | None = Field(None, description="The stage's outputs, with types.")
    tools: list[str] | None = Field(None, description="The tools offered, in any order.")
    tool_schemas: dict[str, ExpectedSchema] = Field({}, description="By the name of a tool.")
    max_size: Count | None = Field(None, description="Most bytes of messages and tools, as JSON.")
    constrained: bool | None = Field(None, description="Whether an output schema came along.")
    admits: list[Json] = Field([], description="Values that the output schema allows.")
    forbids: list[Json] = Field([], description="Values that the output schema refuses.")
    generation: dict[
        Literal["temperature", "max_tokens", "frequency_penalty", "presence_penalty"], float
    ] = Field({}, description="Generation parameters.")
    mentions: list[Text] = Field([], description="Text that the messages hold.")
    omits: list[Text] = Field([], description="Text that the messages do not hold.")
    history: list[ExpectedMessage] = Field(
        [], description="Its last messages, in order. The whole conversation must be well-formed."
    )
    results: list[Text | JsonObject] = Field(
        [], description="What its last messages say, one each: some text, or parts of their JSON."
    )


def check_model_calls(expected: int, run: Observed) -> Iterator[Mismatch]:
    """The model was asked exactly this often."""
    if expected != len(run.seen.requests):
        yield unmet(("model_calls",), expected, len(run.seen.requests), len(run.seen.events))


def check_requests(expected: Sequence[ExpectedRequest], run: Observed) -> list[Mismatch]:
    """These are all the requests, in order."""
    script = run.seen
    for index, (wanted, seen) in enumerate(zip(expected, script.requests, strict=False)):
        request, adapter, _, at = seen
        for key, what, actual in unmet_request(wanted, request, adapter, run.outcome.ir):
            found = unmet(("requests", index, key), what, actual, at - 1)
            if key == "max_size":
                # The size changes with any word of a prompt, and a known failure must not.
                stable = unmet(("requests", index, key), what, "more", 0).summary
                found = found._replace(summary=stable, shown=found.summary)
            return [found]
    if len(expected) != len(script.requests):
        return [unmet(("requests",), len(expected), len(script.requests), len(script.events))]
    return []


def unmet_request(
    wanted: ExpectedRequest, request: ModelRequest, adapter: str, ir: JsonObject | None = None
) -> Iterator[_Unmet]:
    """Each key of `wanted` that `request` does not meet, with what was expected and found.

    `ir` is the workflow that the backend says it ran.
    """
    schema = request.output_schema
    generation = {name: getattr(request.generation, name) for name in wanted.generation}
    for key, expected, actual in (
        ("stage", wanted.stage, request.stage),
        ("adapter", wanted.adapter, adapter),
        ("tools", wanted.tools and sorted(wanted.tools), sorted(t.name for t in request.tools)),
        ("constrained", wanted.constrained, schema is not None),
        ("generation", wanted.generation, generation),
    ):
        if expected is not None and not equal(expected, actual):
            yield key, show(expected), show(actual)
    if (wanted.prompt, wanted.reads, wanted.outputs) != (None, None, None):
        # It imports the IR, which a loop case does without.
        from tracemark.judge.tasks import unmet_task

        yield from unmet_task(request, ir, wanted.prompt, wanted.reads, wanted.outputs)
    if wanted.admits or wanted.forbids:
        yield from _unmet_schema(wanted, schema, "an output schema")
    for name, parts in wanted.tool_schemas.items():
        for key, *texts in _unmet_tool_schema(name, parts, request):
            yield f"tool_schemas.{name}{key and '.'}{key}", texts[0], texts[1]
    if wanted.max_size is not None and (size := _size(request)) > wanted.max_size:
        yield "max_size", f"at most {wanted.max_size:,} bytes", f"{size:,}"
    if wanted.history:
        yield from unmet_history(wanted.history, request.messages)
    if wanted.results:
        yield from _unmet_results(wanted.results, request.messages)
    if wanted.mentions or wanted.omits:
        prompt = "\n".join(str(message.get("content") or "") for message in request.messages)
        yield from (
            ("mentions", show(t), "no such text") for t in wanted.mentions if t not in prompt
        )
        if wanted.omits and not prompt.strip():
            yield "omits", "messages to look at", "none"
        for text in wanted.omits:
            # Runtimes write values into their prompts as JSON, and keep calls beside the content.
            spelled = (json.dumps(text, ensure_ascii=escape)[1:-1] for escape in (False, True))
            bodies = [
                message.get(key) or ""
                for message in request.messages
                for key in ("content", "tool_calls")
            ]
            if any(holds_text(bodies, form) for form in (text, *spelled)):
                yield "omits", f"no {show(text)}", "that text"


def _unmet_results(wanted: Sequence[Json], messages: list[JsonObject]) -> Iterator[_Unmet]:
    texts = [str(message.get("content") or "") for message in messages[-len(wanted) :]]
    for index, (parts, text) in enumerate(zip_longest(wanted, texts, fillvalue="")):
        if isinstance(parts, str):
            if parts not in text:
                yield f"results[{index}]", show(parts), "no such text"
            continue
        try:
            # In the envelope protocol some words come first.
            value = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
        except ValueError:
            value = None
        if found := missing_part(parts, value):
            yield f"results[{index}]{found.where}", found.expected, found.actual


def _size(request: ModelRequest) -> int:
    tools = [[tool.name, tool.description, tool.schema] for tool in request.tools]
    text = json.dumps([request.messages, tools], ensure_ascii=False, separators=(",", ":"))
    return len(text.encode(errors="surrogatepass"))


def _unmet_tool_schema(
    name: str, wanted: ExpectedSchema, request: ModelRequest
) -> Iterator[_Unmet]:
    schema = next((tool.schema for tool in request.tools if tool.name == name), None)
    if schema is None:
        yield "", "a tool with a schema", "none"
    elif found := missing_part(wanted.includes, schema):
        yield f"includes{found.where}", found.expected, found.actual
    elif wanted.admits or wanted.forbids:
        yield from _unmet_schema(wanted, schema, "a schema")


def _unmet_schema(
    wanted: ExpectedRequest | ExpectedSchema, schema: JsonObject | None, noun: str
) -> Iterator[_Unmet]:
    # Slow to import, and few cases look at a schema.
    from jsonschema import SchemaError
    from referencing.exceptions import Unresolvable

    from tracemark._support.json_schema import check_schema, validator_for

    try:
        if schema is None:
            raise SchemaError("none came with the request")
        check_schema(schema)
        fits = validator_for(schema).is_valid
        for key, values, allowed in (
            ("admits", wanted.admits, True),
            ("forbids", wanted.forbids, False),
        ):
            for value in values:
                if fits(value) != allowed:
                    yield key, f"a schema that {key} {show(value)}", "one that does not"
    except (SchemaError, Unresolvable, RecursionError):
        yield "admits" if wanted.admits else "forbids", noun, "no valid one"
