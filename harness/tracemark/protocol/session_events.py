"""The events of a session case. Each step reports one, whose `kind` is the step's action."""

from typing import Literal, Required, TypeAlias

from typing_extensions import TypedDict

from tracemark._support.values import Json


class _StepEvent(TypedDict, total=False):
    ok: bool
    message: str


class PlainStep(_StepEvent, total=False):
    """A step that only succeeds or fails."""

    kind: Required[
        Literal["spoil", "heal", "lock", "delete", "reopen", "close", "configure", "pretend"]
    ]


class IdleStep(_StepEvent, total=False):
    """All code has ended, and what else is left in the page."""

    kind: Required[Literal["idle"]]
    left: list[str]
    stores: list[str]


class LoadStep(_StepEvent, total=False):
    """A model was loaded, or where its loading failed."""

    kind: Required[Literal["load", "retry"]]
    phase: str | None
    file: str | None
    corrupt_cache: bool | None
    progress: list[float]
    fetched: list[str]
    fetched_from: list[str]
    new_worker: bool
    workers: int
    engine_loads: int


class DeleteAllStep(_StepEvent, total=False):
    """Every cached model was to be deleted."""

    kind: Required[Literal["delete_all"]]
    deleted: list[str]
    failed: list[str]


class LookStep(_StepEvent, total=False):
    """The model that is loaded, and those in the cache."""

    kind: Required[Literal["look"]]
    loaded: str | None
    current: str | None
    failed: str | None
    cached: list[str]
    workers: int
    stores: list[str]


class CatalogStep(_StepEvent, total=False):
    """The models that the session offers."""

    kind: Required[Literal["catalog"]]
    added: list[str]
    has_published: bool


class ProbeStep(_StepEvent, total=False):
    """Whether the session describes the device as the browser does."""

    kind: Required[Literal["probe"]]
    agrees_on_adapter: bool
    agrees_on_f16: bool
    agrees_on_buffer: bool


class FitStep(_StepEvent, total=False):
    """How well a model fits a device."""

    kind: Required[Literal["fit"]]
    category: str
    warns: bool
    true_sizes: bool


class AskStep(_StepEvent, total=False):
    """A reply, and the request that reached the engine."""

    kind: Required[Literal["ask"]]
    text: str
    streamed: bool
    masked: bool
    interrupted: bool
    finished: bool
    marked_cut: bool
    cancelled: bool
    temperature: float | None
    max_tokens: float | None
    frequency_penalty: float | None
    presence_penalty: float | None


class CodeStep(_StepEvent, total=False):
    """JavaScript ran, and what it could reach."""

    kind: Required[Literal["run", "sandbox"]]
    result: Json
    result_bytes: int
    cancelled: bool
    at_time_limit: bool
    server_saw: bool
    page_heard: Json
    frame_shown: bool
    before_approval: bool
    stopped_after: float


class StorageStep(_StepEvent, total=False):
    """The browser's storage was read or written."""

    kind: Required[Literal["read", "write"]]
    result: Json


class ImportsStep(_StepEvent, total=False):
    """Whether the page has imported WebLLM."""

    kind: Required[Literal["imports"]]
    webllm: bool


class _EstimateStep(_StepEvent, total=False):
    has_estimate: bool
    quota_mb: float | None
    usage_mb: float | None
    free_mb: float | None


class InspectStep(_EstimateStep, total=False):
    """How the session describes the browser."""

    kind: Required[Literal["inspect"]]
    has_api: bool
    available: bool
    failed: bool
    adapter: str | None
    f16: bool | None
    buffer_mb: float | None
    isolated: bool
    open_devices: int


class AdviseStep(_EstimateStep, total=False):
    """Whether there is room for a model."""

    kind: Required[Literal["advise"]]
    cached: bool
    enough: bool
    model_mb: float
    margin_mb: float
    true_sizes: bool


class DiagnoseStep(_StepEvent, total=False):
    """What the session makes of a load's error."""

    kind: Required[Literal["diagnose"]]
    phase: str | None
    url: str | None
    corrupt_cache: bool | None
    shortened: bool


class DownloadStep(_StepEvent, total=False):
    """An archive was handed to the user."""

    kind: Required[Literal["download"]]
    offered: bool
    file: str
    intact: bool
    server_saw: bool


SessionEvent: TypeAlias = (
    PlainStep
    | IdleStep
    | LoadStep
    | DeleteAllStep
    | LookStep
    | CatalogStep
    | ProbeStep
    | FitStep
    | AskStep
    | CodeStep
    | StorageStep
    | ImportsStep
    | InspectStep
    | AdviseStep
    | DiagnoseStep
    | DownloadStep
)
