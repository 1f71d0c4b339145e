"""A scripted answer made ready for the wire, in terms that the three APIs share."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import orjson

from tracemark._support.values import Json
from tracemark.protocol.exchange import Delivery, Delta, Failure, Finish, ToolCall
from tracemark.protocol.jobs import Answer
from tracemark.provider.request import History, ProviderRequest

# Usage is an estimate, so that apps which add it up have something to add.
_BYTES_PER_TOKEN = 4


class Call(NamedTuple):
    """A tool call, with its arguments as text."""

    id: str
    name: str
    arguments: str


@dataclass(slots=True)
class Completion:
    """What the provider is to say. `finish` is `none` for all that ends before its time."""

    request: ProviderRequest
    # Counts the replies under one base URL, to make ids of.
    number: int
    pieces: list[Delta]
    calls: list[Call]
    finish: Finish
    delivery: Delivery

    def texts(self, channel: str = "assistant") -> list[str]:
        """The pieces of one channel."""
        return [piece.text for piece in self.pieces if piece.channel == channel]

    @property
    def input_tokens(self) -> int:
        """An estimate from the request's size."""
        return self.request.size // _BYTES_PER_TOKEN

    @property
    def output_tokens(self) -> int:
        """An estimate from the reply's length."""
        texts = [piece.text for piece in self.pieces] + [call.arguments for call in self.calls]
        return sum(map(len, texts)) // _BYTES_PER_TOKEN + 1

    def fragments_of(self, call: Call) -> list[str]:
        """The call's arguments as they are streamed: by default in two halves."""
        text = call.arguments
        size = self.delivery.size or len(text) // 2 + 1
        return [text[start : start + size] for start in range(0, len(text), size)]

    def call_steps(self) -> Iterator[tuple[int, Call, str | None]]:
        """The streamed calls, by index: None opens a call, and text adds to its arguments."""
        steps = [
            [(index, call, text) for text in (None, *self.fragments_of(call))]
            for index, call in enumerate(self.calls)
        ]
        rows = zip_longest(*steps) if self.delivery.interleaved else steps
        return (step for row in rows for step in row if step)


def complete(
    answer: Answer, request: ProviderRequest, history: History, output_tool: str | None
) -> Completion:
    """What to say for `answer`. With an `output_tool`, a scripted output is a call of that."""
    reply, pieces = answer.reply, [piece for piece in answer.stream if piece.text]
    finish: Finish = "none"
    scripted = reply.delivery.calls_before_failure
    if not isinstance(reply, Failure):
        scripted, finish = reply.calls, reply.finish
        if output_tool:
            scripted = [ToolCall(output_tool, None, raw_args=reply.text)]
        elif reply.text and not any(piece.channel == "assistant" for piece in pieces):
            pieces.append(Delta(reply.text))
    history.replies += 1
    prefix = "toolu" if request.api == "messages" else "call"
    calls = [
        Call(
            call.id or f"{prefix}_tm{history.replies}_{index}",
            call.tool,
            dump(call.args).decode() if call.raw_args is None else call.raw_args,
        )
        for index, call in enumerate(scripted)
    ]
    for call in calls:
        history.call_ids[call.id] += 1
    return Completion(request, history.replies, pieces, calls, finish, reply.delivery)


def dump(value: Json) -> bytes:
    """Compact JSON."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        # orjson takes no integer past 64 bits.
        return json.dumps(value, separators=(",", ":")).encode()
