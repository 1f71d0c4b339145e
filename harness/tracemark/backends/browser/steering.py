"""The harness's part in having WebLLM say a scripted reply."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NotRequired, TypedDict

from jsonschema.protocols import Validator

from tracemark._support.json_schema import validator_for
from tracemark._support.values import Json, JsonObject
from tracemark.backends.browser.link import Link, Payload
from tracemark.lab.builder import STOP_TOKEN, steering_tokens
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, ModelRequest
from tracemark.protocol.jobs import Answer, CancelBy
from tracemark.suite.script import ScriptPlayer


class Verdict(TypedDict):
    """How the engine ends a job that it cannot play, or has played wrongly."""

    status: Literal["failed", "unsupported"]
    message: str
    error: NotRequired[str]


@dataclass
class Tally:
    """What has gone through the engine."""

    cases: int = 0
    replies: int = 0
    constrained: int = 0


def spell(pieces: list[str], schema: str | None) -> JsonObject:
    """The `Spelling` that `steered-engine.ts` asks for."""
    try:
        tokens = list(map(steering_tokens, pieces))
    except UnicodeEncodeError:
        return {"unsupported": "no token spells a lone surrogate"}
    constrained = schema is not None and grammar_must_admit("".join(pieces), schema)
    return {"pieces": tokens, "stop": STOP_TOKEN, "constrained": constrained}


def grammar_must_admit(reply: str, schema: str) -> bool:
    """Whether `reply` fits `schema`, and is written as a grammar writes it.

    A grammar owes each valid value only in one form: with nothing around it, no carriage return,
    and its fields once each, in the schema's order and spelling.
    """
    validator, order = _prepared(schema)
    try:
        value = json.loads(reply, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except (ValueError, RecursionError):
        return False
    return (
        isinstance(value, dict)
        and validator.is_valid(value)
        and reply == reply.strip()
        and "\r" not in reply
        and list(value) == [name for name in order if name in value]
        and all(json.dumps(name, ensure_ascii=False) in reply for name in value)
    )


@lru_cache(maxsize=256)
def _prepared(schema: str) -> tuple[Validator, list[str]]:
    parsed = json.loads(schema)
    return validator_for(parsed), list(parsed.get("properties", ()))


def _without_repeats(pairs: list[tuple[str, Json]]) -> JsonObject:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def _refuse(constant: str) -> Json:
    raise ValueError(f"{constant} is not JSON")


def inexpressible(answer: Answer) -> str | None:
    """Why no sequence of tokens amounts to `answer`, if none does."""
    if isinstance(answer.reply, Failure):
        return "a scripted failure of the provider or its adapter is nothing that WebLLM can say"
    if any(piece.channel != "assistant" for piece in answer.stream):
        return "the runtime's WebLLM adapter has no reasoning channel"
    return None


class SteeredHarness:
    """A `Harness` for agents, whose replies are what WebLLM says when steered to the script's."""

    cancel: CancelBy | None = None

    def __init__(self, script: ScriptPlayer, link: Link) -> None:
        self._script, self._link = script, link
        self.tool, self.validate = script.tool, script.validate
        # How the engine ends the job, whatever the agent makes of the failed reply.
        self.verdict: Verdict | None = None

    def emit(self, event: Event, /) -> None:
        self._script.emit(event)

    def model(self, request: ModelRequest, adapter: str = "") -> Answer:
        answer = self._script.model(request, adapter)
        if isinstance(answer.reply, Failure):
            return answer
        order = {"messages": request.messages, "script": answer.reply.text}
        said = self._link.call("say", Payload(order)).value
        if verdict := said.get("verdict"):
            self.verdict = self.verdict or verdict
            return Answer(Failure(verdict["message"]))
        return Answer(replace(answer.reply, text=said["text"]))
