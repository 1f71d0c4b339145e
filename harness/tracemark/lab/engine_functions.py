"""What the functions of `browser-lab/src/session/engine.ts` and `device.ts` return."""

from typing import NotRequired

from typing_extensions import TypedDict

from tracemark.lab.page import PageFunction
from tracemark.lab.records import ModelRecord


class _Device(TypedDict):
    adapter: str | None
    software: bool
    features: list[str]
    max_buffer_bytes: int
    free_storage_bytes: int


class _Progress(TypedDict):
    progress: float | None
    text: str


class _Usage(TypedDict):
    prompt_tokens: int
    completion_tokens: int


class _Delta(TypedDict):
    content: NotRequired[str | None]


class _Choice(TypedDict):
    delta: _Delta
    finish_reason: str | None


class _Chunk(TypedDict):
    choices: list[_Choice]
    usage: NotRequired[_Usage]


PROBE_DEVICE = PageFunction[_Device]("probeDevice")
PUBLISHED_MODELS = PageFunction[list[ModelRecord]]("publishedModels")
NEXT_PROGRESS = PageFunction[_Progress | None]("nextProgress")
NEXT_CHUNK = PageFunction[_Chunk | None]("nextChunk")
WHOLE_REPLY = PageFunction[str]("wholeReply")
