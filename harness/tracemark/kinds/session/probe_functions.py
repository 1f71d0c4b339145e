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


class _Engines(TypedDict):
    workers: int
    loads: int
    alive: int


TAKE_ENGINES = PageFunction[_Engines]("takeEngines")
USED_STORES = PageFunction[list[str]]("usedStores")
FIRE_TIMERS = PageFunction[float | None]("fireTimers")
LEFTOVERS = PageFunction[list[str]]("leftovers")
TAKE_FRAME_SHOWN = PageFunction[bool]("takeFrameShown")
OPEN_DEVICES = PageFunction[int]("openDevices")
READ_ADAPTER = PageFunction[_Adapter]("readAdapter")
REPLY_AS_SEEN = PageFunction[_SeenReply]("replyAsSeen")
TAKE_HEARD = PageFunction[bool]("takeHeard")
IMPORTED_WEBLLM = PageFunction[bool]("importedWebllm")
