"""What the functions of `browser-lab/src/session/published.ts` return, as far as we read it."""

from typing import NotRequired

from typing_extensions import TypedDict

from tracemark._support.values import Json, JsonObject
from tracemark.lab.page import PageFunction


class _LoadFailure(TypedDict, total=False):
    phase: str
    message: str
    failedUrl: str | None
    suggestsCorruptCache: bool


class _Load(TypedDict):
    error: str | None
    progress: list[float]
    failure: _LoadFailure | None


class _FailedDeletion(TypedDict):
    modelId: str
    message: str


class _Deletions(TypedDict):
    deletedIds: list[str]
    failures: list[_FailedDeletion]


class _Look(TypedDict):
    loaded: str | None
    current: str | None
    failed: str | None
    cached: list[str]


class _Model(TypedDict):
    modelId: str
    vramRequiredMb: NotRequired[float | None]
    estimatedDownloadBytes: NotRequired[int | None]


class _WebGpu(TypedDict):
    available: bool
    probeError: bool
    adapterInfo: str | None
    shaderF16Supported: bool | None
    maxStorageBufferBindingSize: int | None


class Storage(TypedDict):
    """What the browser's estimate says, in bytes."""

    supported: bool
    quota: int | None
    usage: int | None
    available: int | None


class _StorageAdvice(Storage):
    estimatedModelBytes: float
    marginBytes: float
    isCached: bool
    likelySufficient: bool
    message: str


class _Device(TypedDict):
    webgpu: _WebGpu
    storage: Storage
    hasWebGpu: bool
    isolated: bool


class _Fit(TypedDict):
    category: str
    message: str


class _Reply(TypedDict):
    pieces: list[str]
    response: JsonObject


class _ToolResult(TypedDict, total=False):
    result: Json
    cancelled: bool
    refusal: str


LOAD = PageFunction[_Load]("load")
DELETE_ALL = PageFunction[_Deletions]("deleteAll")
LOOK = PageFunction[_Look]("look")
MODELS = PageFunction[list[_Model]]("models")
PROBE = PageFunction[_Device]("probe")
ASSESS_STORAGE = PageFunction[_StorageAdvice]("assessStorage")
CLASSIFY = PageFunction[_LoadFailure]("classify")
CAN_DOWNLOAD = PageFunction[bool]("canDownloadTraceArchive")
ASSESS_FIT = PageFunction[_Fit]("assessModelFit")
ASK = PageFunction[_Reply]("ask")
CALL_TOOL = PageFunction[_ToolResult]("callTool")
