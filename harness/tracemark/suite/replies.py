"""A model's scripted replies, as a suite writes them."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tracemark._support.values import Json
from tracemark.protocol.exchange import Delta, Failure, Reply, ToolCall
from tracemark.protocol.jobs import Answer
from tracemark.suite.model import MAX_TIMES, ScriptEntry, SuiteModel, Text, expand, shorthand

MAX_REPLY_CHARS = 4 * 2**20


class ScriptedCall(SuiteModel):
    """A tool call in a reply."""

    nullable = ("args",)

    tool: str
    args: Json = {}  # noqa: RUF012 (pydantic copies it)
    id: Text | None = Field(None, description="The call's id; by default a new one.")
    raw_args: str | None = Field(None, description="The arguments as exactly this text.")

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.gives("args") and self.gives("raw_args"):
            raise ValueError("give either args or raw_args")
        return self


class Piece(ScriptEntry):
    """A piece of a streamed reply."""

    text: str
    channel: Literal["assistant", "reasoning"] = "assistant"


class ScriptedReply(ScriptEntry):
    """One answer of the model or of its provider."""

    nullable = ("output",)

    output: Json = Field(None, description="The stage's output, rendered for the protocol in use.")
    calls: list[ScriptedCall] = Field([], min_length=1)
    text: str = Field("", description="The raw reply.")
    stream: list[Annotated[Piece, shorthand("text", Piece)]] = Field(
        [], min_length=1, description="The raw reply, piece by piece."
    )
    error: str = Field("", description="The provider fails, after `stream` if there is one.")
    malformed: str = Field("", description="The adapter cannot read the provider's reply.")
    status: int | None = Field(None, ge=400, le=599, description="The provider's HTTP error.")
    retry_after: float | None = Field(None, ge=0, description="Seconds, beside `status`.")
    finish: Literal["stop", "length", "content_filter", "none"] = Field(
        "stop", description="`none`: the reply breaks off with no finish reason."
    )
    optional: bool = Field(False, description="The reply may be left unused.")

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        keys = self.model_fields_set - {"finish", "times", "optional", "retry_after"}
        if self.gives("retry_after") and not self.gives("status"):
            raise ValueError("retry_after goes with status")
        if len(keys) != 1 and keys not in _COMBINATIONS:
            raise ValueError(
                "give exactly one of output, calls, text, stream, error, malformed, status"
            )
        if self.characters > MAX_REPLY_CHARS or self.pieces > MAX_TIMES:
            raise ValueError(
                f"the reply passes the limit of {MAX_REPLY_CHARS:,} characters "
                f"or {MAX_TIMES:,} pieces"
            )
        return self

    @property
    def characters(self) -> int:
        raw = sum(len(call.raw_args or "") for call in self.calls)
        return raw + len(self.text) + sum(len(piece.text) * piece.times for piece in self.stream)

    @property
    def pieces(self) -> int:
        return len(self.calls) + sum(piece.times for piece in self.stream)

    @property
    def is_raw(self) -> bool:
        """Whether only a backend with the feature `raw-replies` can take it."""
        has_raw_args = any(call.gives("raw_args") for call in self.calls)
        return has_raw_args or self.finish in ("content_filter", "none")

    @property
    def fits_an_envelope(self) -> bool:
        """An envelope holds one call and nothing else."""
        return not self.calls or (len(self.calls) == 1 and not self.text and not self.stream)

    def render(self, *, protocol: str = "native", has_tools: bool = False) -> Answer:
        """The reply as a model gives it under `protocol`, in a stage with or without tools."""
        stream = tuple(expand(self.stream, lambda piece: Delta(piece.text, piece.channel)))
        if self.status:
            message = self.error or f"the provider answered with HTTP {self.status}"
            return Answer(Failure(message, status=self.status, retry_after=self.retry_after))
        if self.gives("error") or self.gives("malformed"):
            return Answer(Failure(self.error or self.malformed, self.gives("malformed")), stream)
        text = self.text + "".join(piece.text for piece in stream if piece.channel == "assistant")
        calls = [ToolCall(c.tool, c.args, c.id or "", c.raw_args) for c in self.calls]
        if self.gives("output"):
            enveloped = protocol == "envelope" and has_tools
            text = _compact({"kind": "final", "output": self.output} if enveloped else self.output)
        elif calls and protocol == "envelope":
            call = calls.pop()
            args = _compact(call.args) if call.raw_args is None else call.raw_args
            text = f'{{"kind":"tool_call","tool":{_compact(call.tool)},"args":{args}}}'
        return Answer(Reply(text, calls, self.finish), stream)


_COMBINATIONS = ({"calls", "text"}, {"calls", "stream"}, {"stream", "error"}, {"status", "error"})


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
