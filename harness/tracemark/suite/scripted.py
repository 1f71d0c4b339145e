"""Scripted replies, tool results and verdicts, as a suite writes them."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, Protocol, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from tracemark._support.values import Json
from tracemark.errors import did_you_mean
from tracemark.ir.catalog import CATALOG, is_type
from tracemark.protocol.exchange import Delta, Failure, Reply, ToolCall
from tracemark.protocol.jobs import Answer, CancelBy
from tracemark.suite.expect import Pattern
from tracemark.suite.model import MAX_TIMES, SuiteModel, Times

MAX_REPLY_CHARS = 4 * 2**20


class _Repeated(Protocol):
    @property
    def times(self) -> int: ...


Entry = TypeVar("Entry", bound=_Repeated)
Rendered = TypeVar("Rendered")


def expand(entries: Sequence[Entry], render: Callable[[Entry], Rendered]) -> list[Rendered]:
    """Each entry rendered once, and repeated its `times`."""
    return [item for entry in entries for item in [render(entry)] * entry.times]


class ScriptedCall(SuiteModel):
    nullable = ("args",)

    tool: str
    args: Json = {}  # noqa: RUF012 (pydantic copies it)


class Piece(SuiteModel):
    text: str
    channel: Literal["assistant", "reasoning"] = "assistant"
    times: Times = 1


def _text_alone(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


class ScriptedReply(SuiteModel):
    nullable = ("output",)

    output: Json = Field(None, description="The stage's output, rendered for the protocol in use.")
    calls: list[ScriptedCall] = Field([], min_length=1)
    text: str = Field("", description="The raw reply.")
    stream: list[
        Annotated[Piece, BeforeValidator(_text_alone, json_schema_input_type=Piece | str)]
    ] = Field([], min_length=1, description="The raw reply, piece by piece.")
    error: str = Field("", description="The provider fails, after `stream` if there is one.")
    malformed: str = Field("", description="The adapter cannot read the provider's reply.")
    finish: Literal["stop", "length"] = "stop"
    times: Times = 1

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        keys = self.model_fields_set - {"finish", "times"}
        if len(keys) != 1 and keys not in _COMBINATIONS:
            raise ValueError("give exactly one of output, calls, text, stream, error, malformed")
        if self.characters > MAX_REPLY_CHARS or self.pieces > MAX_TIMES:
            raise ValueError(
                f"the reply passes the limit of {MAX_REPLY_CHARS:,} characters "
                f"or {MAX_TIMES:,} pieces"
            )
        return self

    @property
    def characters(self) -> int:
        return len(self.text) + sum(len(piece.text) * piece.times for piece in self.stream)

    @property
    def pieces(self) -> int:
        """Its calls and the pieces of its stream, each of which makes events."""
        return len(self.calls) + sum(piece.times for piece in self.stream)

    @property
    def fits_an_envelope(self) -> bool:
        return not self.calls or (len(self.calls) == 1 and not self.text and not self.stream)

    def render(self, *, protocol: str, has_tools: bool) -> Answer:
        stream = tuple(expand(self.stream, lambda piece: Delta(piece.text, piece.channel)))
        if self.gives("error") or self.gives("malformed"):
            return Answer(Failure(self.error or self.malformed, self.gives("malformed")), stream)
        text = self.text + "".join(piece.text for piece in stream if piece.channel == "assistant")
        calls = [ToolCall(call.tool, call.args) for call in self.calls]
        if self.gives("output"):
            enveloped = protocol == "envelope" and has_tools
            text = _compact({"kind": "final", "output": self.output} if enveloped else self.output)
        elif calls and protocol == "envelope":
            call = calls.pop()
            text = _compact({"kind": "tool_call", "tool": call.tool, "args": call.args})
        return Answer(Reply(text, calls, self.finish), stream)


_COMBINATIONS = ({"calls", "text"}, {"calls", "stream"}, {"stream", "error"})


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class ScriptedResult(SuiteModel):
    nullable = ("value",)

    value: Json = None
    error: str = ""
    times: Times = 1

    @model_validator(mode="after")
    def _is_one_result(self) -> Self:
        self.require_one_of("value", "error")
        return self

    def render(self) -> Json | Failure:
        return Failure(self.error) if self.gives("error") else self.value


class ScriptedResults(SuiteModel):
    """With neither `always` nor `results`, any call fails the case."""

    nullable = ("always",)

    always: Json = Field(None, description="The result of every call.")
    results: list[ScriptedResult] = Field([], description="The result of each call, in order.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.gives("always") and self.gives("results"):
            raise ValueError("give either always or results")
        return self


class ScriptedTool(ScriptedResults):
    capability: str = Field(json_schema_extra={"enum": list(CATALOG)})
    params: dict[str, str] = Field({}, description="Parameters beyond the required ones, by type.")

    @field_validator("capability")
    @classmethod
    def _is_in_the_catalog(cls, name: str) -> str:
        if name not in CATALOG:
            raise ValueError(f"unknown capability {name!r}; {did_you_mean(name, CATALOG)}")
        return name

    @field_validator("params")
    @classmethod
    def _has_known_types(cls, params: dict[str, str]) -> dict[str, str]:
        for kind in params.values():
            if not is_type(kind.removesuffix("?")):
                raise ValueError(f"unknown type {kind!r}")
        return params


class ScriptedVerdict(SuiteModel):
    accept: Literal[True] = True
    reject: str | None = Field(None, min_length=1, description="What the model is told.")
    times: Times = 1

    @model_validator(mode="after")
    def _is_one_verdict(self) -> Self:
        self.require_one_of("accept", "reject")
        return self


class Cancel(SuiteModel):
    after: Pattern = Field(description="The cancellation lands in the first call after this event.")
    by: CancelBy = Field("signal", description="`close`: the consumer stops reading, mid-stream.")
