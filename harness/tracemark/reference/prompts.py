"""The messages that a model sees. The `prompt.*` clauses say what they hold, never their words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tracemark._support.surrogates import well_formed
from tracemark._support.values import Json, JsonObject, compact
from tracemark._support.watched import WatchedDict, WatchedList
from tracemark.protocol.exchange import Failure
from tracemark.reference.shapes import Shape
from tracemark.reference.tools import BoundTool

# A degenerate reply would fill the context window, and invite its own echo.
_MAX_ECHO = 2000
# What OpenAI's API takes as a function's name, in the history too.
_ILLEGAL_IN_NAME = re.compile(r"[^a-zA-Z0-9_-]")
_MAX_NAME = 64


@dataclass(slots=True)
class RefusedReply:
    """A reply that was no valid answer, and why."""

    text: str
    reason: str


@dataclass(slots=True)
class AnsweredCall:
    """A call of the model's and its result. `args` is empty if they were no JSON object."""

    id: str
    tool: str
    args: JsonObject
    result: Json | Failure


Turn: TypeAlias = RefusedReply | Sequence[AnsweredCall]


def instructions(stage: str, outputs: Shape, enveloped_tools: Collection[BoundTool]) -> str:
    """The system message (prompt.fields). With `enveloped_tools` it explains the envelopes."""
    opening = f"You carry out the step {stage} of a workflow. " if stage else ""
    schema = outputs.schema_text
    if not enveloped_tools:
        return f"{opening}Answer with one JSON object and nothing else. Its schema: {schema}"
    # prompt.envelope
    tools = "\n".join(
        f"- {tool.name}({', '.join(f'{p}: {kind}' for p, kind in tool.spec.params.items())}) "
        f"{tool.spec.description}".rstrip()
        for tool in enveloped_tools
    )
    return (
        f"{opening}Each of your replies is one JSON object and nothing else.\n"
        'To use a tool: {"kind":"tool_call","tool":NAME,"args":{...}}\n'
        'To finish: {"kind":"final","output":OUTPUT}\n'
        f"The schema of OUTPUT: {schema}\nTools:\n{tools}"
    )


def user_message(prompt: str, context: JsonObject) -> str:
    """The prompt, and the values that the stage reads (prompt.text, prompt.reads)."""
    if context:
        return f"{prompt}\n\nData:\n{compact(context)}"
    return prompt if prompt.strip() else "Give your answer."  # prompt.no-blank


def refusal_messages(refused: RefusedReply) -> list[JsonObject]:
    """The start of a refused reply, and what is wrong with it (prompt.echo, prompt.feedback)."""
    echo = well_formed(refused.text[:_MAX_ECHO])
    feedback = WatchedDict(role="user", content=f"Answer again, and fix this:\n{refused.reason}")
    return [WatchedDict(role="assistant", content=echo), feedback] if echo.strip() else [feedback]


def envelope_messages(call: AnsweredCall) -> list[JsonObject]:
    """A call in an envelope, and its result (prompt.results)."""
    envelope: JsonObject = {"kind": "tool_call", "tool": call.tool, "args": call.args}
    return [
        WatchedDict(role="assistant", content=compact(envelope)),
        WatchedDict(role="user", content=f"Result of {call.tool}: {_result(call.result)}"),
    ]


def native_messages(calls: Sequence[AnsweredCall], offered: Collection[str]) -> list[JsonObject]:
    """The calls of one reply, and then each one's result under its id (prompt.paired)."""
    asked = []
    results: list[JsonObject] = []
    for call in calls:
        name = call.tool
        if name not in offered:
            name = _ILLEGAL_IN_NAME.sub("_", name)[:_MAX_NAME] or "unnamed"
        function = WatchedDict(name=name, arguments=compact(call.args))
        asked.append(WatchedDict(id=call.id, type="function", function=function))
        results.append(WatchedDict(role="tool", content=_result(call.result), tool_call_id=call.id))
    return [WatchedDict(role="assistant", content="", tool_calls=WatchedList(asked)), *results]


def _result(result: Json | Failure) -> str:
    if isinstance(result, Failure):
        return f"The call failed: {result.message}"
    # prompt.no-blank: a blank text goes in quotes.
    return result if isinstance(result, str) and result.strip() else compact(result)
