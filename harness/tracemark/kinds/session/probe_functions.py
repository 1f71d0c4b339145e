"""What the functions of `browser-lab/src/session/probe.ts` return."""

from typing_extensions import TypedDict

from tracemark._support.values import JsonObject
from tracemark.lab.page import PageFunction


class _Adapter(TypedDict):
    vendor: str
    f16: bool
    bufferBytes: int


class _SeenReply(TypedDict):
    request: JsonObject | None
    sampled: int
    maskedAt: int | None
    interrupted: bool


READ_ADAPTER = PageFunction[_Adapter]("readAdapter")
REPLY_AS_SEEN = PageFunction[_SeenReply]("replyAsSeen")
TAKE_HEARD = PageFunction[bool]("takeHeard")
IMPORTED_WEBLLM = PageFunction[bool]("importedWebllm")
