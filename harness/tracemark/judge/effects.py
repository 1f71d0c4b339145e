"""Expectations about what the harness saw for itself: tool calls and model requests."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import zip_longest

from tracemark._support.values import Json, equal, show
from tracemark.judge.mismatch import Mismatch, differs, unmet
from tracemark.protocol.exchange import ModelRequest
from tracemark.suite.expect import ExpectedCall, ExpectedRequest
from tracemark.suite.patterns import difference, holds_text
from tracemark.suite.script import ScriptPlayer

# What is expected under which key, and what was found instead.
_Unmet = tuple[str, str, str]


def check_calls(expected: Sequence[ExpectedCall], script: ScriptPlayer) -> list[Mismatch]:
    for index, (wanted, seen) in enumerate(zip_longest(expected, script.calls)):
        route = "calls", index
        if seen is None:
            return [unmet(route, f"a call of {wanted.tool}", "no further call", len(script.events))]
        tool, args, _, at = seen
        if wanted is None or wanted.tool != tool:
            what = f"a call of {wanted.tool}" if wanted else "no further call"
            return [unmet(route, what, f"a call of {tool}", at - 1, f"with {show(args)}")]
        if wanted.args is not None and (found := difference(wanted.args, args)):
            return [differs((*route, "args"), found, at - 1)]
        if wanted.args_contain or wanted.args_omit:
            for key, what, actual in _unmet_texts(wanted, args):
                return [unmet((*route, key), what, actual, at - 1, f"with {show(args)}")]
    return []


def _unmet_texts(wanted: ExpectedCall, args: Json) -> Iterator[_Unmet]:
    for key, texts, present in (
        ("args_contain", wanted.args_contain, True),
        ("args_omit", wanted.args_omit, False),
    ):
        for name, text in texts.items():
            value = args.get(name) if isinstance(args, dict) else None
            if not isinstance(value, str):
                yield key, f"text for {name}", "none"
            elif (text in value) != present:
                yield key, f"{name} {'with' if present else 'without'} {show(text)}", "other text"


def check_requests(expected: Sequence[ExpectedRequest], script: ScriptPlayer) -> list[Mismatch]:
    for index, (wanted, seen) in enumerate(zip(expected, script.requests, strict=False)):
        request, adapter, _, at = seen
        for key, what, actual in _unmet_request(wanted, request, adapter):
            return [unmet(("requests", index, key), what, actual, at - 1)]
    if len(expected) != len(script.requests):
        return [unmet(("requests",), len(expected), len(script.requests), len(script.events))]
    return []


def _unmet_request(
    wanted: ExpectedRequest, request: ModelRequest, adapter: str
) -> Iterator[_Unmet]:
    schema = request.output_schema
    generation = asdict(request.generation)
    for key, expected, actual in (
        ("stage", wanted.stage, request.stage),
        ("adapter", wanted.adapter, adapter),
        ("tools", wanted.tools and sorted(wanted.tools), sorted(t.name for t in request.tools)),
        ("constrained", wanted.constrained, schema is not None),
        ("generation", wanted.generation, {name: generation[name] for name in wanted.generation}),
    ):
        if expected is not None and not equal(expected, actual):
            yield key, show(expected), show(actual)
    if wanted.admits or wanted.forbids:
        yield from _unmet_schema(wanted, schema)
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
                [message.get("content"), message.get("tool_calls")] for message in request.messages
            ]
            if any(holds_text(bodies, form) for form in (text, *spelled)):
                yield "omits", f"no {show(text)}", "that text"


def _unmet_schema(wanted: ExpectedRequest, schema: Json) -> Iterator[_Unmet]:
    # Slow to import, and few cases look at a schema.
    from jsonschema import Draft202012Validator, SchemaError
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        Draft202012Validator.check_schema(schema)
        # An empty registry, so that no `$ref` of a backend's is fetched.
        fits = Draft202012Validator(schema, registry=Registry()).is_valid
        for key, values, allowed in (
            ("admits", wanted.admits, True),
            ("forbids", wanted.forbids, False),
        ):
            for value in values:
                if fits(value) != allowed:
                    yield key, f"a schema that {key} {show(value)}", "one that does not"
    except (SchemaError, Unresolvable, RecursionError):
        yield "admits" if wanted.admits else "forbids", "an output schema", "no valid one"
