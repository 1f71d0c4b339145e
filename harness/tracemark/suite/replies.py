"""A model's scripted replies, as a suite writes them."""

import json
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from tracemark._support.field_defaults import empty_list
from tracemark._support.values import Json
from tracemark.protocol.exchange import Delivery, Delta, Failure, Reply, ToolCall
from tracemark.protocol.jobs import Answer
from tracemark.suite.model import MAX_TIMES, Count, ScriptEntry, SuiteModel, Text

MAX_REPLY_CHARS = 4 * 2**20


class ScriptedCall(SuiteModel):
    """A tool call in a reply."""

    nullable = ("args",)

    tool: str
    args: Json = Field(default_factory=dict)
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


# Text stays text: a recorded stream has thousands of pieces, and a model for each is slow.
_PieceOrText = Annotated[
    Annotated[Piece, Tag("<piece>")] | Annotated[str, Tag("<text>")],
    Discriminator(lambda piece: "<text>" if isinstance(piece, str) else "<piece>"),
]


class Fragments(SuiteModel):
    """How a provider streams a reply's calls. All but `size` and `interleaved` are Chat's only."""

    size: int | None = Field(None, ge=1, description="Characters of arguments; by default half.")
    whole: bool = Field(False, description="Each call comes in one chunk, arguments and all.")
    interleaved: bool = Field(False, description="The calls take turns, fragment by fragment.")
    shared_index: bool = Field(False, description="All calls come under one index.")
    first_index: Count = Field(0, description="The index of the first call.")
    ids: Literal["first", "every", "none"] = Field(
        "first", description="Which of a call's chunks hold its id."
    )
    repeat_name: bool = Field(False, description="Every chunk of a call holds its name.")

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        if self.whole and (self.size or self.interleaved):
            raise ValueError("a whole call has no fragments to size or interleave")
        if self.interleaved and self.shared_index and self.ids != "every":
            raise ValueError("interleaved calls under one index need `ids: every`")
        return self


class ScriptedReply(ScriptEntry):
    """One answer of the model or of its provider."""

    nullable = ("output",)

    output: Json = Field(None, description="The stage's output, rendered for the protocol in use.")
    calls: list[ScriptedCall] = Field(default_factory=empty_list, min_length=1)
    text: str = Field("", description="The raw reply.")
    stream: list[_PieceOrText] = Field(
        default_factory=empty_list, min_length=1, description="The raw reply, piece by piece."
    )
    refusal: Text | None = Field(None, description="The model refuses, in these words.")
    error: str = Field("", description="The provider fails, after any `stream` and `calls`.")
    hang: Literal[True] | None = Field(None, description="Like `error`, but nothing more comes.")
    disconnect: Literal[True] | None = Field(
        None, description="Like `error`, but the connection drops."
    )
    malformed: str = Field("", description="The adapter cannot read the provider's reply.")
    status: int | None = Field(None, ge=400, le=599, description="The provider's HTTP error.")
    retry_after: float | None = Field(None, ge=0, description="Seconds, beside `status`.")
    finish: Literal["stop", "length", "content_filter", "none"] = Field(
        "stop", description="`none`: the reply breaks off with no finish reason."
    )
    finish_reason: Text | None = Field(
        None, description="The provider's own word, in Chat Completions and Messages."
    )
    fragments: Fragments | None = Field(None, description="How `calls` are streamed.")
    padding: bool = Field(False, description="A stream has comments and chunks with no content.")
    optional: bool = Field(False, description="The reply may be left unused.")

    @model_validator(mode="after")
    def _is_one_reply(self) -> Self:
        keys = self.model_fields_set - _MODIFIERS
        if self.gives("retry_after") and not self.gives("status"):
            raise ValueError("retry_after goes with status")
        if self.fragments and not self.calls:
            raise ValueError("fragments goes with calls")
        if self.finish_reason and self.finish == "none":
            raise ValueError("`finish: none` has no finish_reason")
        if self.refusal and self.gives("finish"):
            raise ValueError("a refusal has its own finish")
        if len(keys) != 1 and keys not in _COMBINATIONS:
            raise ValueError(
                "give exactly one of output, calls, text, stream, error, malformed, status, "
                "refusal, hang, disconnect"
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
        streamed = sum(len(p) if isinstance(p, str) else len(p.text) * p.times for p in self.stream)
        return raw + len(self.text) + len(self.refusal or "") + streamed

    @property
    def pieces(self) -> int:
        return len(self.calls) + sum(1 if isinstance(p, str) else p.times for p in self.stream)

    @property
    def is_raw(self) -> bool:
        """Whether only a backend with the feature `raw-replies` can take it."""
        has_raw_args = any(call.gives("raw_args") for call in self.calls)
        return (
            has_raw_args
            or self.finish in ("content_filter", "none")
            or not _RAW_KEYS.isdisjoint(self.model_fields_set)
            or (bool(self.calls) and self.gives("error"))
        )

    @property
    def fits_an_envelope(self) -> bool:
        """An envelope holds one call and nothing else."""
        return not self.calls or (len(self.calls) == 1 and not self.text and not self.stream)

    def render(self, *, protocol: str = "native", has_tools: bool = False) -> Answer:
        """The reply as a model gives it under `protocol`, in a stage with or without tools."""
        stream = self._deltas()
        if self.status:
            message = self.error or f"the provider answered with HTTP {self.status}"
            return Answer(Failure(message, status=self.status, retry_after=self.retry_after))
        calls = [ToolCall(c.tool, c.args, c.id or "", c.raw_args) for c in self.calls]
        delivery = self._delivery()
        if self.gives("error") or self.gives("malformed") or delivery.ending:
            message = _ENDINGS[delivery.ending] if delivery.ending else self.error or self.malformed
            delivery = replace(delivery, calls_before_failure=calls)
            return Answer(Failure(message, self.gives("malformed"), delivery=delivery), stream)
        if self.refusal:
            return Answer(Reply(self.refusal, finish="content_filter", delivery=delivery))
        text = self.text + "".join(piece.text for piece in stream if piece.channel == "assistant")
        if self.gives("output"):
            enveloped = protocol == "envelope" and has_tools
            text = _compact({"kind": "final", "output": self.output} if enveloped else self.output)
        elif calls and protocol == "envelope":
            call = calls.pop()
            args = _compact(call.args) if call.raw_args is None else call.raw_args
            text = f'{{"kind":"tool_call","tool":{_compact(call.tool)},"args":{args}}}'
        return Answer(Reply(text, calls, self.finish, delivery), stream)

    def _deltas(self) -> tuple[Delta, ...]:
        deltas = []
        for piece in self.stream:
            if isinstance(piece, str):
                deltas.append(Delta(piece))
            else:
                deltas += [Delta(piece.text, piece.channel)] * piece.times
        return tuple(deltas)

    def _delivery(self) -> Delivery:
        if _RAW_KEYS.isdisjoint(self.model_fields_set):
            return _OUTPUT if self.gives("output") else _PLAIN
        return Delivery(
            is_output=self.gives("output"),
            is_refusal=self.gives("refusal"),
            finish_reason=self.finish_reason or "",
            ending="hang" if self.hang else "disconnect" if self.disconnect else None,
            padding=self.padding,
            **dict(self.fragments or {}),
        )


_PLAIN, _OUTPUT = Delivery(), Delivery(is_output=True)
_ENDINGS = {"hang": "the provider stopped answering", "disconnect": "the connection dropped"}
_RAW_KEYS = {"refusal", "hang", "disconnect", "finish_reason", "fragments", "padding"}
_MODIFIERS = {"finish", "finish_reason", "fragments", "padding", "times", "optional", "retry_after"}
_COMBINATIONS = [{"calls", "text"}, {"calls", "stream"}, {"status", "error"}] + [
    {*said, ending}
    for said in (["stream"], ["calls"], ["stream", "calls"])
    for ending in ("error", *_ENDINGS)
]
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
